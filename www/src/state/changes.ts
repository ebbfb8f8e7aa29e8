/** The steps that change values: edits of cells, and new columns. */
import type { Step, StepData } from "deckle";
import { same } from "../text/data";
import { formatRuns, parseRuns, type Run, subtracted, united } from "./rows";

export type Edit = Extract<Step, { op: "edit" }>;
export type Change = Extract<Step, { op: "edit" | "withColumns" }>;

export const isEdit = (step: Step): step is Edit => step.op === "edit";

export const isChange = (step: Step): step is Change => isEdit(step) || step.op === "withColumns";

/** What it sets, by column. This object is a change's identity: it stays when the rows are renumbered. */
export const contentOf = (change: Change) => (isEdit(change) ? change.values : change.columns);

export const changedColumns = (change: Change) => Object.keys(contentOf(change));

/** Whether a step has a value for each row, and so fits only the rows that it was made for. */
export const listsValues = (step: Step) =>
  step.op === "withColumns" && Object.values(step.columns).some((own) => typeof own !== "string");

/** Whether a step would change other rows if those before it were chosen or ordered otherwise. */
export const namesPositions = (step: Step): step is Change => isEdit(step) || listsValues(step);

/** Whether `later` has every change that `earlier` has. */
export function keepsChanges(earlier: readonly Step[], later: readonly Step[]): boolean {
  const kept = new Set(later.filter(isChange).map(contentOf));
  return earlier.filter(isChange).every((change) => kept.has(contentOf(change)));
}

/**
 * Sets a column in some of the rows shown. The edit comes last, so that no row moves or vanishes
 * and no split is drawn again. The edits just before it are merged with it: one step for each value.
 */
export function withEdit(
  steps: readonly Step[],
  rows: readonly Run[],
  column: string,
  value: StepData,
): Step[] {
  const values = { [column]: value };
  const start = steps.findLastIndex((step) => !isEdit(step) || !parseRuns(step.rows)) + 1;
  const own = united(rows);
  let all = own;
  const kept: Edit[] = [];
  for (const edit of steps.slice(start).filter(isEdit)) {
    const earlier = parseRuns(edit.rows) ?? [];
    const columns = changedColumns(edit);
    // Rows that were merged in must not overrule an edit that came after theirs.
    if (columns.includes(column)) all = united([...own, ...subtracted(all, earlier)]);
    if (columns.length > 1 || columns[0] !== column) kept.push(edit);
    else if (same(edit.values, values)) {
      all = united([...all, ...earlier]);
    } else {
      const left = formatRuns(subtracted(earlier, own));
      if (left) kept.push(left === edit.rows ? edit : { ...edit, rows: left });
    }
  }
  return [...steps.slice(0, start), ...kept, { op: "edit", rows: formatRuns(all), values }];
}
