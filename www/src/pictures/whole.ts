/** The table before any row was left out. Scales are based on it, so that no filter moves them. */
import type { CallOptions, DeckleFile, Step, Table } from "deckle";
import { useCallback } from "preact/hooks";
import { isEdit, listsValues } from "../state/changes";
import { formatRuns } from "../state/rows";
import { choosesRows, stageStart } from "../state/steps";
import { useStore } from "../state/store";
import { borrow } from "../state/tables";

/** Whoever opens it closes it. The function stays the same for as long as its table would. */
export function useWhole(file: DeckleFile, table: Table): (call: CallOptions) => Promise<Table> {
  const { shown, editedRows } = useStore();
  const current = shown.value;
  const { declaration, steps = [] } = current?.view ?? {};
  const start = stageStart(steps);
  const columnSteps = steps
    .slice(start)
    .filter((step) => !choosesRows(step) && step.op !== "withMeaning");
  // Items, groups and labels are made from whichever rows were shown, and have no other whole.
  const isStored =
    ((start === 0 && table.layout !== "inventory") || table.layout === "superpoint") &&
    !columnSteps.some(listsValues);

  async function openStored(call: CallOptions): Promise<Table> {
    const onWhole: Step[] = [];
    for (const step of columnSteps) {
      // In the stored table, a row's position is its number.
      const rows = isEdit(step) && current && (await editedRows(current, step, call));
      onWhole.push(rows ? { ...step, rows: formatRuns(rows) } : step);
    }
    const stored = file.table(table.path, { ...declaration, ...call });
    return borrow(stored, (own) => own.apply(onWhole, call));
  }
  // An edit's positions alone do not tell its rows.
  const isKnownBySteps = isStored && !columnSteps.some(isEdit);
  return useCallback(
    (call) => (isStored ? openStored(call) : table.select({}, call)),
    [file, isKnownBySteps ? JSON.stringify([table.path, declaration, columnSteps]) : table],
  );
}
