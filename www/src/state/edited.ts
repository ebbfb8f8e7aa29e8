/** Which rows the edits are on. An edit names positions, but a row keeps its number through a stage. */
import type { CallOptions, Table } from "deckle";
import type { Shown } from "./chain";
import { changedColumns, type Edit, isChange, isEdit } from "./changes";
import { type Run, runsOf, united } from "./rows";
import { areGroups, stageStart } from "./steps";
import { borrow } from "./tables";

export type Edited = ReturnType<typeof createEdited>;

/** The numbers of the rows that an edit would change in a table. */
export const numbersUnder = (table: Table, { rows }: Edit, call: CallOptions) =>
  borrow(table.apply([{ op: "pick", rows }], call), async (own) => runsOf(await own.indices(call)));

export function createEdited() {
  /** By the table that each edit gave. */
  const known = new WeakMap<Table, readonly Run[]>();

  /** The numbers of the rows that one of a view's edits changes. */
  async function editedRows({ view, chain, base }: Shown, edit: Edit, call: CallOptions) {
    const table = chain[view.steps.indexOf(edit) + 1] ?? base;
    const runs = known.get(table) ?? (await numbersUnder(table, edit, call));
    known.set(table, runs);
    return runs;
  }

  /** For each column on show, the numbers of the rows in which it was edited. */
  async function editedCells(shown: Shown, call: CallOptions) {
    const { steps } = shown.view;
    const cells = new Map<string, readonly Run[]>();
    for (const change of areGroups(steps) ? [] : steps.slice(stageStart(steps)).filter(isChange)) {
      const rows = isEdit(change) && (await editedRows(shown, change, call));
      for (const name of changedColumns(change)) {
        cells.set(name, rows ? united([...(cells.get(name) ?? []), ...rows]) : []);
      }
    }
    return cells;
  }

  return { editedRows, editedCells };
}
