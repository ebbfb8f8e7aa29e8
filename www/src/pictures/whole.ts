/** The table before any row was left out. Scales are based on it, so that no filter moves them. */
import type { CallOptions, DeckleFile, Table } from "deckle";
import { useCallback } from "preact/hooks";
import { stageStart } from "../state/steps";
import { useStore } from "../state/store";
import { borrow } from "../state/tables";

/** Whoever opens it closes it. The function stays the same for as long as its table would. */
export function useWhole(file: DeckleFile, table: Table): (call: CallOptions) => Promise<Table> {
  const declaration = useStore().shown.value?.view.declaration;
  const start = stageStart(table.steps);
  // Items, groups and labels are made from whichever rows were shown, and have no other whole.
  const isStored = (start === 0 && table.layout !== "inventory") || table.layout === "superpoint";
  const columnSteps = table.steps
    .slice(start)
    .filter(({ op }) => op === "extract" || op === "keepLabels");
  return useCallback(
    (call) =>
      isStored
        ? borrow(file.table(table.path, { ...declaration, ...call }), (stored) =>
            stored.apply(columnSteps, call),
          )
        : table.select({}, call),
    [file, isStored ? JSON.stringify([table.path, declaration, columnSteps]) : table],
  );
}
