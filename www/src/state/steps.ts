/** Words for steps, and where a new one goes among the others. */
import type { Meaning, Step } from "deckle";
import { formatRough } from "../text/format";
import { describeMeaning } from "../text/meanings";

const MOST_NAMED = 20;

/** A verb and its argument, for a chip. */
export function describeStep(step: Step): [string, string] {
  switch (step.op) {
    case "select":
      return ["Rows", step.rows];
    case "pick":
      return ["Positions", step.rows];
    case "filter":
      return ["Filter", step.expression];
    case "sort":
      return ["Sort", `${step.column} ${step.descending ? "↓" : "↑"}`];
    case "extract":
      return ["Columns", step.columns.join(", ")];
    case "keepLabels":
      return [
        "Keep",
        `${step.labels.slice(0, MOST_NAMED).join(", ")}${step.labels.length > MOST_NAMED ? ", …" : ""} of ${step.column}`,
      ];
    case "labels":
      return ["Labels", step.column];
    case "withMeaning":
      return ["Show", `${step.column} as ${describeMeaning(step.meaning)}`];
    case "groupBy":
      return ["Group by", step.column];
    case "items":
      return ["Items", step.column ?? ""];
    case "children":
      return ["Children", ""];
    case "parents":
      return ["Parents", ""];
    case "sample": {
      const amount = step.size === undefined ? `${step.samplesPerLabel} per` : `${step.size} by`;
      return ["Sample", `${amount} ${step.column}, seed ${step.seed}`];
    }
    case "split": {
      const { validation, test = 0 } = step;
      const share = { train: 1 - validation - test, validation, test }[step.side];
      const seed = step.shuffle ? `, seed ${step.seed}` : "";
      return ["Split", `${step.side} ${formatRough(100 * share)}%${seed}`];
    }
  }
}

/** Where the steps on today's kind of row begin: after the last one that changed what a row is. */
export const stageStart = (steps: readonly Step[]) =>
  steps.findLastIndex(({ op }) =>
    ["groupBy", "items", "labels", "children", "parents"].includes(op),
  ) + 1;

/** Which step keeps some labels of a column of today's rows, or -1. */
export function keptLabelsAt(steps: readonly Step[], column: string): number {
  const at = steps.findLastIndex((step) => step.op === "keepLabels" && step.column === column);
  return at < stageStart(steps) ? -1 : at;
}

/** Typed rows never go before a split or a sample, which would then draw other rows. */
const typingStart = (steps: readonly Step[]) =>
  Math.max(
    stageStart(steps),
    steps.findLastIndex(({ op }) => op === "split" || op === "sample") + 1,
  );

/** The text of the "Select rows" box. */
export const typedRows = (steps: readonly Step[]) =>
  steps.slice(typingStart(steps)).find((step) => step.op === "select")?.rows ?? "";

/** Typed rows go before any filter or sort; groups, being numbered as they stand, come after. */
export function withTypedRows(steps: readonly Step[], rows: string): Step[] {
  const start = typingStart(steps);
  const later = steps.slice(start).filter(({ op }) => op !== "select" && op !== "pick");
  const typed: Step[] = rows.trim() ? [{ op: "select", rows: rows.trim() }] : [];
  const areGroups = steps[stageStart(steps) - 1]?.op === "groupBy";
  return [...steps.slice(0, start), ...(areGroups ? [...later, ...typed] : [...typed, ...later])];
}

/** A meaning takes the place of one that the last step gave to the same column. */
export function withMeaning(steps: readonly Step[], column: string, meaning?: Meaning): Step[] {
  const last = steps.at(-1);
  const isAgain = last?.op === "withMeaning" && last.column === column;
  return [...(isAgain ? steps.slice(0, -1) : steps), { op: "withMeaning", column, meaning }];
}

/** The sort that orders the rows shown, if one does. */
export function currentSort(steps: readonly Step[]) {
  const keepOrder = ["filter", "extract", "keepLabels", "withMeaning"];
  const step = steps.findLast(({ op }) => !keepOrder.includes(op));
  return step?.op === "sort" ? step : undefined;
}

const unsorted = (steps: readonly Step[]) => steps.filter((step) => step !== currentSort(steps));

export function withSort(steps: readonly Step[], column: string, descending: boolean): Step[] {
  return [...unsorted(steps), { op: "sort", column, descending }];
}

/** Each press goes on from ascending to descending to unsorted. */
export function withNextSort(steps: readonly Step[], column: string): Step[] {
  const current = currentSort(steps);
  const again = current?.column === column;
  return again && current.descending ? unsorted(steps) : withSort(steps, column, again);
}
