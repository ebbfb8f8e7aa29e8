/** What steps do to rows, and where a new one goes among the others. */
import type { Meaning, Step } from "deckle";
import { same } from "../text/data";
import { changedColumns, isChange, listsValues } from "./changes";

type Op = Step["op"];

/** A step begins a stage with another kind of row, chooses among rows, or changes columns or values. */
export type Effect = "stage" | "rows" | "columns" | "values" | "nothing";

const EFFECTS: Record<Op, Effect> = {
  groupBy: "stage",
  aggregate: "stage",
  items: "stage",
  labels: "stage",
  children: "stage",
  parents: "stage",
  select: "rows",
  pick: "rows",
  filter: "rows",
  sort: "rows",
  split: "rows",
  sample: "rows",
  distinct: "rows",
  duplicates: "rows",
  within: "rows",
  without: "rows",
  extract: "columns",
  keepLabels: "columns",
  withColumns: "values",
  edit: "values",
  withMeaning: "nothing",
};

/** These keep each row or not by its own values, and leave the order alone. */
const FILTERING: Op[] = ["filter", "within", "without"];
/** Whether these keep a row depends on the other rows. */
const DRAWING: Op[] = ["split", "sample", "distinct", "duplicates"];

export const effectOf = ({ op }: Step) => EFFECTS[op];

export const startsStage = (step: Step) => effectOf(step) === "stage";

/** Whether a step leaves rows out or orders them, and does nothing else. */
export const choosesRows = (step: Step) => effectOf(step) === "rows";

/** Where the steps on today's kind of row begin: after the last one that changed what a row is. */
export const stageStart = (steps: readonly Step[]) => steps.findLastIndex(startsStage) + 1;

/** Whether the rows were made from several others, and so have no number but their position. */
export const areGroups = (steps: readonly Step[]) =>
  ["groupBy", "aggregate"].includes(steps.findLast(startsStage)?.op ?? "");

/** The changes among some steps that are made to the kind of row that the steps begin with. */
export function firstChanges(steps: readonly Step[]): Step[] {
  const end = steps.findIndex(startsStage);
  return steps.slice(0, end < 0 ? undefined : end).filter(isChange);
}

/** Which step keeps some labels of a column of today's rows, or -1. */
export function keptLabelsAt(steps: readonly Step[], column: string): number {
  const at = steps.findLastIndex((step) => step.op === "keepLabels" && step.column === column);
  return at < stageStart(steps) ? -1 : at;
}

/** Typed rows never go before a step that would then draw other rows, or not fit them. */
const typingStart = (steps: readonly Step[]) =>
  steps.findLastIndex(
    (step) => startsStage(step) || DRAWING.includes(step.op) || listsValues(step),
  ) + 1;

/** The text of the "Select rows" box. */
export const typedRows = (steps: readonly Step[]) =>
  steps.slice(typingStart(steps)).find((step) => step.op === "select")?.rows ?? "";

/** Typed rows go before any filter or sort; groups, being numbered as they stand, come after. */
export function withTypedRows(steps: readonly Step[], rows: string): Step[] {
  const start = typingStart(steps);
  const later = steps.slice(start).filter(({ op }) => op !== "select" && op !== "pick");
  const typed: Step[] = rows.trim() ? [{ op: "select", rows: rows.trim() }] : [];
  const first = later.findIndex((step) => !isChange(step));
  const at = first < 0 || areGroups(steps) ? later.length : first;
  return [...steps.slice(0, start), ...later.toSpliced(at, 0, ...typed)];
}

/** A meaning takes the place of one that the last step gave to the same column. */
export function withMeaning(steps: readonly Step[], column: string, meaning?: Meaning): Step[] {
  const last = steps.at(-1);
  const isAgain = last?.op === "withMeaning" && last.column === column;
  return [...(isAgain ? steps.slice(0, -1) : steps), { op: "withMeaning", column, meaning }];
}

const keepsOrder = (step: Step) =>
  [...FILTERING, "extract", "keepLabels", "withMeaning"].includes(step.op) ||
  (isChange(step) && !listsValues(step));

/** Whether two lists of steps differ only in the changes at their ends, and so give the same rows. */
export function giveSameRows(a: readonly Step[], b: readonly Step[]): boolean {
  const choosing = (steps: readonly Step[]) =>
    steps.slice(0, steps.findLastIndex((step) => !isChange(step)) + 1);
  return same(choosing(a), choosing(b));
}

/** The sort that orders the rows shown, if one does. It no longer does once its column is changed. */
export function currentSort(steps: readonly Step[]) {
  const at = steps.findLastIndex((step) => !keepsOrder(step));
  const step = steps[at];
  if (step?.op !== "sort") return undefined;
  const changed = steps.slice(at).filter(isChange).flatMap(changedColumns);
  const isKey = (name: string) => step.column === name || step.column.startsWith(`${name}[`);
  return changed.some(isKey) ? undefined : step;
}

function unsorted(steps: readonly Step[]): Step[] {
  const sort = currentSort(steps);
  return steps.filter((step) => step !== sort);
}

export function withSort(steps: readonly Step[], column: string, descending: boolean): Step[] {
  return [...unsorted(steps), { op: "sort", column, descending }];
}

/** Each press goes on from ascending to descending to unsorted. */
export function withNextSort(steps: readonly Step[], column: string): Step[] {
  const current = currentSort(steps);
  const again = current?.column === column;
  return again && current.descending ? unsorted(steps) : withSort(steps, column, again);
}
