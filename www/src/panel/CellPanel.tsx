import { type CallOptions, type Plain, type Table, toList } from "deckle";
import { Copy, Pencil } from "lucide-preact";
import { canEdit, editCell } from "../editing/cell";
import { readCell } from "../grid/cells";
import { Conversation } from "../media/Conversation";
import { type Lane, laneAxes } from "../state/lanes";
import { useStore } from "../state/store";
import { borrowRow } from "../state/tables";
import { elementsPerRow, isFloat } from "../text/dtypes";
import { formatCount } from "../text/format";
import { type Turn, turnOf } from "../text/turns";
import { fieldHints, formatValue, rowHint } from "../text/values";
import { Button } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";

const MOST_VALUES = 20_000;

interface Whole {
  text: string;
  note?: string;
  turns?: Turn[];
}

async function readWhole(one: Table, lane: Lane, call: CallOptions): Promise<Whole> {
  const { column } = lane.band;
  if (!column.items) {
    const { text = "", missing } = (await readCell(one, lane, call)) ?? {};
    if (!isFloat(column.dtype) || column.dtype === "float64" || missing) return { text };
    const stored = toList(await one.read(column.name, { axes: laneAxes(lane), ...call }));
    return { text, note: `As a float64: ${[stored as unknown].flat(column.shape.length)}` };
  }
  const [size = 0] = await one.sizes(column.name, call);
  const stop = Math.ceil(MOST_VALUES / (elementsPerRow(column.items) || 1));
  const values = await one.read(column.name, { axes: [{ stop }], ...call });
  const [items = null] = toList(values) as Plain[];
  const hint = { ...rowHint(column.items), fields: fieldHints(values) };
  const isFlat = column.items.shape.length === 1 && column.items.dtype !== "object";
  const text = Array.isArray(items)
    ? `[${items.map((item) => formatValue(item, hint, true)).join(isFlat ? ", " : ",\n ")}]`
    : formatValue(items);
  const cut = `The first ${formatCount(stop)} of ${formatCount(size)} items. Open the row for all.`;
  const isChat = column.meaning?.kind === "chat" && Array.isArray(items) && size > 0;
  return {
    text,
    note: size > stop ? cut : undefined,
    turns: isChat ? items.map(turnOf) : undefined,
  };
}

/** The whole value under the cursor. */
export function CellPanel({ table, lane, row }: { table: Table; lane: Lane; row: number }) {
  const store = useStore();
  const result = useAsync(
    (call) =>
      borrowRow(table, row, call, async (one, number) => ({
        title: lane.title,
        number,
        ...(await readWhole(one, lane, call)),
      })),
    [table, lane.name, row],
  );
  return (
    <div class="panel-body">
      <Await result={result} keep>
        {({ title, number, text, note, turns }) => (
          <>
            <h2>
              {title} <span class="muted">row {number}</span>
            </h2>
            {turns ? (
              <Conversation turns={turns} />
            ) : (
              <pre class="code wrapped" tabIndex={0}>
                {text}
              </pre>
            )}
            {note && <p class="muted">{note}</p>}
            <div class="row">
              <Button icon={Copy} onClick={() => store.copyText(text, "the value")}>
                Copy the value
              </Button>
              {canEdit(table, lane) && (
                <Button icon={Pencil} onClick={() => editCell(store, table, lane, row)}>
                  Edit the value
                </Button>
              )}
            </div>
          </>
        )}
      </Await>
    </div>
  );
}
