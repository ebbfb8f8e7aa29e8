import { type CallOptions, type Plain, type Table, toList } from "deckle";
import { Copy } from "lucide-preact";
import { readCells, readRowNumbers } from "../grid/cells";
import { copyText } from "../grid/copy";
import type { Lane } from "../grid/lanes";
import { borrow } from "../state/tasks";
import { fieldHints, formatCount, formatValue, isFloat, rowHint } from "../text/format";
import { Button } from "../ui/controls";
import { Await } from "../ui/Pane";
import { useAsync } from "../ui/useAsync";

const MOST_VALUES = 20_000;

async function readWhole(one: Table, { band, offset }: Lane, call: CallOptions) {
  const { column } = band;
  if (!column.items) {
    const [cells] = await readCells(one, band, { start: offset, stop: offset + 1 }, call);
    const text = cells?.[0]?.text ?? "";
    if (!isFloat(column.dtype) || column.dtype === "float64" || cells?.[0]?.missing)
      return { text };
    const axes = band.plane?.at.map((at, axis) => (axis === band.plane?.across ? offset : at));
    const stored = toList(await one.read(column.name, { axes: axes?.slice(1), ...call }));
    return { text, note: `As a float64: ${[stored as unknown].flat(column.shape.length)}` };
  }
  const [size = 0] = await one.sizes(column.name, call);
  const width = column.items.shape.slice(1).reduce((a, b) => a * b, 1);
  const stop = Math.ceil(MOST_VALUES / (width || 1));
  const values = await one.read(column.name, { axes: [{ stop }], ...call });
  const [items = null] = toList(values) as Plain[];
  const hint = { ...rowHint(column.items), fields: fieldHints(values) };
  const isFlat = column.items.shape.length === 1 && column.items.dtype !== "object";
  const text = Array.isArray(items)
    ? `[${items.map((item) => formatValue(item, hint, true)).join(isFlat ? ", " : ",\n ")}]`
    : formatValue(items);
  const cut = `The first ${formatCount(stop)} of ${formatCount(size)} items. Open the row for all.`;
  return { text, note: size > stop ? cut : undefined };
}

/** The whole value under the cursor. */
export function CellPanel({ table, lane, row }: { table: Table; lane: Lane; row: number }) {
  const result = useAsync(
    (call) =>
      borrow(table.select(row, call), async (one) => ({
        title: lane.title,
        number: (await readRowNumbers(one, row, call))[0],
        ...(await readWhole(one, lane, call)),
      })),
    [table, lane.name, row],
  );
  return (
    <div class="panel-body">
      <Await result={result} keep>
        {({ title, number, text, note }) => (
          <>
            <h2>
              {title} <span class="muted">row {number}</span>
            </h2>
            <pre class="code wrapped" tabIndex={0}>
              {text}
            </pre>
            {note && <p class="muted">{note}</p>}
            <div class="row">
              <Button icon={Copy} onClick={() => copyText(text, "the value")}>
                Copy the value
              </Button>
            </div>
          </>
        )}
      </Await>
    </div>
  );
}
