import type { CallOptions, Table } from "deckle";
import { useId } from "preact/hooks";
import { readCells } from "../grid/cells";
import { Lanes } from "../state/lanes";
import { useStore } from "../state/store";
import { borrow, readRowNumbers } from "../state/tables";
import { formatType } from "../text/dtypes";
import { Button, onSubmit, TextField } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { MessageText } from "../ui/Messages";
import { useAsync } from "../ui/useAsync";
import { useFields } from "../ui/useFields";

const PREVIEW_ROWS = 5;
const PREVIEW_LANES = 6;
const LONGEST_TEXT = 200;
/** Half an expression is no fault, so the preview waits for a pause in the typing. */
const PAUSE_MS = 250;

const FUNCTIONS = {
  Operators: "+ - * / // % ** == != < > in and or not",
  "Any value": "where(test, a, b), isnull(x), notnull(x), isin(x, list), row",
  Numbers: "abs, round(x, digits), floor, sqrt, log",
  Text: "len, lower, upper, strip, replace(text, old, new), contains(text, part), startswith, endswith, matches(text, pattern)",
  "Lists and tensors":
    "len, min, max, mean, sum, any, all, argmax, norm, pos[2], messages[-1].content",
};

function unusedName({ columns }: Table): string {
  let name = "new";
  for (let copy = 2; columns.some((own) => own.name === name); copy++) name = `new_${copy}`;
  return name;
}

/** The type of an expression, and its values in the first rows. */
async function readPreview(table: Table, expression: string, call: CallOptions) {
  if (!expression) return null;
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  const name = unusedName(table);
  const first = borrow(table.select({ stop: PREVIEW_ROWS }, call), (rows) =>
    rows.withColumns({ [name]: expression }, call),
  );
  return borrow(first, async (rows) => {
    const band = new Lanes(rows).bands.find(({ column }) => column.name === name);
    if (!band) return null;
    const lanes = { start: 0, stop: PREVIEW_LANES };
    const texts: string[] = [];
    for (let row = 0; row < rows.length; row++) {
      const [cells = []] = await borrow(rows.select(row, call), (one) =>
        readCells(one, band, lanes, { preview: true, ...call }),
      );
      const more = band.count > PREVIEW_LANES ? ["…"] : [];
      texts.push([...cells.map(({ text }) => text.slice(0, LONGEST_TEXT)), ...more].join(", "));
    }
    return { type: formatType(band.column), texts, numbers: await readRowNumbers(rows, 0, call) };
  });
}

function Preview({ table, expression }: { table: Table; expression: string }) {
  const { latest, error, pending } = useAsync(
    (call) => readPreview(table, expression, call),
    [table, expression],
  );
  return (
    <section class="column-preview" aria-label="Preview" aria-busy={pending}>
      {error ? (
        <div class="failed" role="alert">
          <MessageText message={error} />
        </div>
      ) : latest ? (
        <>
          <span class="tag">{latest.type}</span>
          <dl class="mono">
            {latest.texts.map((text, k) => (
              <div key={k}>
                <dt>row {latest.numbers[k]}</dt>
                <dd class="clip">{text}</dd>
              </div>
            ))}
          </dl>
        </>
      ) : (
        <p class="muted">The first values and their type will show here.</p>
      )}
    </section>
  );
}

/** Adds a column from an expression, or replaces one. */
export function ColumnDialog({ table }: { table: Table }) {
  const { addSteps, revealColumn, lanes, cursor } = useStore();
  const list = useId();
  const [fields, change] = useFields({ name: "", expression: "" });
  const isTaken = (name: string) => table.columns.some((own) => own.name === name);
  const name = isTaken(fields.name) ? fields.name : fields.name.trim() || unusedName(table);
  const expression = fields.expression.trim();
  const under = lanes.value?.at(cursor.value.lane)?.expression ?? "x";

  async function apply(): Promise<void> {
    if (await addSteps({ op: "withColumns", columns: { [name]: expression } })) revealColumn(name);
  }

  return (
    <Dialog title="New column">
      <form onSubmit={onSubmit(() => expression && apply())}>
        <div class="fields formula">
          <TextField
            label="Name"
            list={list}
            placeholder={name}
            value={fields.name}
            onChange={(name) => change({ name })}
          />
          <TextField
            label="Expression"
            placeholder={`notnull(${under})`}
            value={fields.expression}
            onChange={(expression) => change({ expression })}
          />
        </div>
        <datalist id={list}>
          {table.columns.map((column) => (
            <option key={column.name} value={column.name} />
          ))}
        </datalist>
        <Preview table={table} expression={expression} />
        <dl class="functions" aria-label="Functions">
          {Object.entries(FUNCTIONS).map(([kind, calls]) => (
            <div key={kind}>
              <dt>{kind}</dt>
              <dd class="mono">{calls}</dd>
            </div>
          ))}
        </dl>
        <div class="actions">
          <Button type="submit" look="primary" disabled={!expression}>
            {isTaken(name) ? "Replace the column" : "Add the column"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
