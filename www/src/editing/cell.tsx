/** Editing the cell under the cursor. */
import type { Table } from "deckle";
import type { Lane } from "../state/lanes";
import { runBetween } from "../state/rows";
import type { Store } from "../state/store";
import { borrowRow } from "../state/tables";
import { Dialog } from "../ui/Dialog";
import { ValueForm } from "./ValueForm";
import { readTyped, refusalOfLane, refusalOfRows } from "./values";

const refusalOf = (table: Table, lane: Lane) => refusalOfRows(table) ?? refusalOfLane(lane);

export const canEdit = (table: Table, lane: Lane) => !refusalOf(table, lane);

/** The value is read first, so that the editor opens ready for the next key. */
export async function editCell(store: Store, table: Table, lane: Lane, row: number): Promise<void> {
  const cell = await store.runTask("Reading the cell", async (call) => {
    const refusal = refusalOf(table, lane);
    if (refusal) throw new Error(refusal);
    return borrowRow(table, row, call, async (one, number) => ({
      number,
      text: await readTyped(one, lane, call),
    }));
  });
  if (!cell || store.shown.value?.table !== table) return;
  const near = store.root.current?.querySelector(".cell.cursor")?.getBoundingClientRect();
  store.openDialog(
    <Dialog key={cell} title={`Edit ${lane.title} in row ${cell.number}`} near={near}>
      <ValueForm table={table} lane={lane} rows={[runBetween(row, row)]} present={cell.text} />
    </Dialog>,
  );
}
