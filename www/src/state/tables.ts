/** Small ways with a table that several parts of the page share. */
import type { CallOptions, Column, Table } from "deckle";

/** Lends a table to `use`, and closes it afterwards. */
export async function borrow<T>(
  pending: Promise<Table>,
  use: (table: Table) => Promise<T>,
): Promise<T> {
  const table = await pending;
  try {
    return await use(table);
  } finally {
    await table.close();
  }
}

/** Keeps a table or a file until the call is cancelled, as `useAsync` does when it starts anew. */
export function keepDuring<T extends Pick<Table, "close">>({ signal }: CallOptions, held: T): T {
  if (signal?.aborted) void held.close();
  else signal?.addEventListener("abort", () => held.close());
  return held;
}

export const columnOf = ({ columns }: Table, name?: string | null) =>
  columns.find((column) => column.name === name);

/** The column that a name stands for, which may be a short one: `cell_type` for `obs/cell_type`. */
export function wholeColumn(table: Table, name: string): Column | undefined {
  const endings = table.columns.filter((column) => column.name.split("/").at(-1) === name);
  const only = endings.length === 1 ? endings[0] : undefined;
  return columnOf(table, name) ?? only;
}

/** Whether its rows were made from several others, and so have no number in the file. */
export const goesByPosition = ({ layout }: Table) => ["groups", "aggregate"].includes(layout);

/** The number in the file of each row; rows made by grouping are numbered from `first`. */
export async function readRowNumbers(rows: Table, first: number, call: CallOptions) {
  if (!goesByPosition(rows)) return rows.indices(call);
  return Float64Array.from({ length: rows.length }, (_, row) => first + row);
}

/** Lends one row to `use`, with its number in the file. */
export function borrowRow<T>(
  table: Table,
  row: number,
  call: CallOptions,
  use: (one: Table, number: number) => Promise<T>,
): Promise<T> {
  return borrow(table.select(row, call), async (one) => {
    const [number = row] = await readRowNumbers(one, row, call);
    return use(one, number);
  });
}

/** The numbers of items and of empty rows, in a table that has a main ragged column. */
export async function countItems(table: Table, call: CallOptions) {
  const counts = { items: 0, empty: 0 };
  for (const size of await table.sizes(undefined, call)) {
    counts.items += size;
    if (!size) counts.empty++;
  }
  return counts;
}
