import type { TableInfo } from "./engine/engine.js";
import { DeckleError } from "./error.js";
import { openConnection } from "./open.js";
import { splitOptions } from "./options.js";
import type { Input } from "./source/origin.js";
import { Trail } from "./steps.js";
import { Table } from "./table.js";
import type * as api from "./types.js";

/**
 * A table of a file's first rows alone. A text file is not scanned, so its dtypes are those of these rows.
 *
 * @example
 * const first = await peek(input, { rows: 10 });
 * console.table(await first.rows());
 * await first.close();
 */
export async function peek(input: Input, options?: api.PeekOptions): Promise<api.FirstRows> {
  const [hooks, { rows = 100, path, ...rest }] = splitOptions(options);
  if (!Number.isSafeInteger(rows) || rows < 0) {
    throw new DeckleError("argument", "The option `rows` must be a whole number from 0.");
  }
  // Without a row, a text would not show its types, nor JSON its columns.
  const hints = { ...rest, ...hooks, peekRows: Math.max(rows, 1) };
  const { connection, info } = await openConnection(input, hints);
  try {
    const [whole] = (await connection.derive({ method: "table", args: [path, {}] }, hooks)) as [
      TableInfo,
    ];
    const call = { method: "select" as const, table: whole.id, args: [{ stop: rows }] };
    const [first] = (await connection.derive(call, hooks)) as [TableInfo];
    const trail = new Trail({ path: whole.path }).followedBy({ ...call, position: 0 });
    // The shards of a text were not read to their ends, so their lengths are not known.
    const table = new Table(connection, { ...first, columns: whole.columns }, trail, info);
    return table as Table & api.FirstRows;
  } catch (error) {
    connection.close();
    throw error;
  }
}
