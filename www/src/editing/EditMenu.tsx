import type { Table } from "deckle";
import { Pencil } from "lucide-preact";
import { useStore } from "../state/store";
import { Popover } from "../ui/Popover";
import { ColumnDialog } from "./ColumnDialog";
import { canEdit, editCell } from "./cell";
import { RelabelDialog } from "./RelabelDialog";

function Entries({ table, close }: { table: Table; close(): void }) {
  const store = useStore();
  const { openDialog, lanes, cursor } = store;
  const { row, lane: index } = cursor.value;
  const lane = lanes.value?.at(index);
  const choose = (action: () => unknown) => () => {
    close();
    action();
  };
  return (
    <div class="menu">
      {lane && row < table.length && canEdit(table, lane) && (
        <button type="button" onClick={choose(() => editCell(store, table, lane, row))}>
          Edit the cell… <span class="muted">F2</span>
        </button>
      )}
      <button type="button" onClick={choose(() => openDialog(<RelabelDialog table={table} />))}>
        Relabel rows…
      </button>
      <button type="button" onClick={choose(() => openDialog(<ColumnDialog table={table} />))}>
        New column…
      </button>
    </div>
  );
}

export const EditMenu = ({ table }: { table: Table }) => (
  <Popover icon={Pencil} text="Edit" look="quiet">
    {(close) => <Entries table={table} close={close} />}
  </Popover>
);
