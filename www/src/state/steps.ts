import type { CallOptions, Table } from "deckle";
import { formatRough } from "../text/format";
import { findRows, parseRows } from "./rows";
import type { Step } from "./view";

/** `isWhole` tells that the table is the file's own, whose row numbers are its positions. */
export async function applyStep(
  table: Table,
  step: Step,
  call: CallOptions,
  isWhole = false,
): Promise<Table> {
  switch (step.op) {
    case "select":
    case "pick": {
      const byPosition = step.op === "pick" || isWhole || table.layout === "groups";
      const index = byPosition
        ? parseRows(step.rows, table.length)
        : findRows(step.rows, await table.indices(call));
      return table.select(index, call);
    }
    case "filter":
      return table.filter(step.expression, call);
    case "sort":
      return table.sort(step.column, { descending: step.descending, ...call });
    case "groupBy":
      return table.groupBy(step.column, call);
    case "items":
      return table.items(undefined, call);
    case "children":
      return table.children(call);
    case "parents":
      return table.parents(call);
    case "sample": {
      const { op: _, column, ...options } = step;
      return table.sampleByLabel(column, { ...options, ...call });
    }
    case "split": {
      const { op: _, side, ...options } = step;
      const [train, validation] = await table.split({ ...options, ...call });
      await (side === "train" ? validation : train).close();
      return side === "train" ? train : validation;
    }
  }
}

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
    case "groupBy":
      return ["Group by", step.column];
    case "items":
      return ["Items", ""];
    case "children":
      return ["Children", ""];
    case "parents":
      return ["Parents", ""];
    case "sample":
      return ["Sample", `${step.samplesPerLabel} per ${step.column}, seed ${step.seed}`];
    case "split": {
      const share = step.side === "train" ? 1 - step.validation : step.validation;
      const seed = step.shuffle ? `, seed ${step.seed}` : "";
      return ["Split", `${step.side} ${formatRough(100 * share)}%${seed}`];
    }
  }
}

/** Where the steps on today's kind of row begin: after the last one that changed what a row is. */
export const stageStart = (steps: readonly Step[]) =>
  steps.findLastIndex(({ op }) => ["groupBy", "items", "children", "parents"].includes(op)) + 1;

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

/** The sort that orders the rows shown, if one does. */
export function currentSort(steps: readonly Step[]) {
  const step = steps.findLast(({ op }) => op !== "filter");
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
