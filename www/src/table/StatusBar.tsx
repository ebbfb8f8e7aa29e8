import type { Table } from "deckle";
import { Copy, ListFilter, Tags } from "lucide-preact";
import { useState } from "preact/hooks";
import { RelabelDialog } from "../editing/RelabelDialog";
import { readCell } from "../grid/cells";
import { copyRows } from "../grid/copy";
import type { Lanes } from "../state/lanes";
import { countRuns } from "../state/rows";
import { useStore } from "../state/store";
import { borrowRow, goesByPosition } from "../state/tables";
import { formatCount, plural } from "../text/format";
import { Button, onSubmit } from "../ui/controls";
import { useAsync } from "../ui/useAsync";

const ROW_NUMBER = /^-?\d[\d,_]*$/;

interface Props {
  table: Table;
  lanes: Lanes;
}

function CursorValue({ table, lanes }: Props) {
  const { cursor } = useStore();
  const { row, lane: index } = cursor.value;
  const { latest } = useAsync(
    async (call) => {
      const lane = lanes.at(index);
      if (!lane || row >= table.length) return null;
      return borrowRow(table, row, call, async (one, number) => {
        const cell = await readCell(one, lane, { preview: true, ...call });
        return { number, title: lane.title, text: cell?.text };
      });
    },
    [table, lanes, row, index],
  );
  return (
    <span class="cursor-value clip">
      {latest && (
        <>
          <span class="muted">
            Row {formatCount(latest.number)} · {latest.title}
          </span>{" "}
          <span class="mono">{latest.text?.slice(0, 400)}</span>
        </>
      )}
    </span>
  );
}

/** Takes a row number, a column, or both, as in `4999999 GENE17`. */
function GoTo({ table, lanes }: Props) {
  const { focusGrid, runTask, cursor, positionOf, setPlane } = useStore();
  const [text, setText] = useState("");

  const go = () =>
    runTask("Finding the row", async (call) => {
      const typed = text.trim();
      // A title may start with a number, as "2024 sales" does. A number alone is a row, if any.
      const isTitle = !ROW_NUMBER.test(typed) && lanes.find(typed) !== undefined;
      const [first = "", ...rest] = typed.split(" ");
      const digits = !isTitle && ROW_NUMBER.test(first) ? first : "";
      const name = digits ? rest.join(" ").trim() : typed;
      const number = Number(digits.replace(/[,_]/g, ""));
      let { row } = cursor.value;
      if (digits) row = number < 0 ? table.length + number : await positionOf(number, call);
      const found = lanes.find(row < 0 && !name ? digits : name);
      if (row < 0 && (name || !found)) {
        throw new Error(`Row ${digits} is not among the ${plural(table.length, "row")} shown.`);
      }
      if (name && !found) {
        throw new Error(`No column or label shown is named “${name}”. Try the search.`);
      }
      if (found?.plane) setPlane(found.plane);
      cursor.value = {
        row: row < 0 ? cursor.value.row : row,
        lane: found?.lane ?? cursor.value.lane,
      };
      setText("");
      focusGrid();
    });

  return (
    <form onSubmit={onSubmit(go)}>
      <input
        type="text"
        aria-label="Go to row or column"
        placeholder="Go to row or column"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </form>
  );
}

export function StatusBar({ table, lanes }: Props) {
  const store = useStore();
  const { marked, markedSteps, addSteps } = store;
  const runs = marked.value;
  return (
    <div class="status-bar">
      <CursorValue table={table} lanes={lanes} />
      {runs.length > 0 && (
        <div class="row tight">
          <strong>{plural(countRuns(runs), "row")} selected</strong>
          <Button icon={ListFilter} look="quiet" onClick={() => addSteps(...markedSteps())}>
            Keep only
          </Button>
          {!goesByPosition(table) && (
            <Button
              icon={Tags}
              look="quiet"
              onClick={() => store.openDialog(<RelabelDialog table={table} />)}
            >
              Relabel
            </Button>
          )}
          <Button icon={Copy} look="quiet" onClick={() => copyRows(store, table, lanes, runs)}>
            Copy as TSV
          </Button>
          <Button
            look="quiet"
            onClick={() => {
              marked.value = [];
            }}
          >
            Clear
          </Button>
        </div>
      )}
      <GoTo table={table} lanes={lanes} />
    </div>
  );
}
