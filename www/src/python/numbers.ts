/** Which rows a table has, as numbers that mean the same in every table of its stage. */
import { bisectLeft } from "d3-array";
import type { CallOptions, Column, DenseValues, Table, Values } from "deckle";
import { borrow } from "../state/tables";
import { NoScript } from "./script";

export interface Rows {
  /** A source row's or an item's number is its index, and a group's is its first position. */
  numbers: Float64Array;
  /** Of items, the rows that own them. Only these tell apart the items of rows that overlap. */
  owners?: Float64Array;
  /** Where they are in the stage's last table, if that is known. Only these tell a row's copies apart. */
  positions?: Float64Array;
}

export const at = (numbers: Float64Array, positions: ArrayLike<number>) =>
  Float64Array.from(positions, (position) => numbers[position] ?? 0);

/** Whether some positions are all of `count`, in order. */
export const isRange = (positions: Float64Array, count: number) =>
  positions.length === count && positions.every((position, k) => position === k);

/** The running sums, from 0. */
export function pointersOf(sizes: Float64Array): Float64Array {
  const pointers = new Float64Array(sizes.length + 1);
  sizes.forEach((size, row) => {
    pointers[row + 1] = (pointers[row] ?? 0) + (size || 0);
  });
  return pointers;
}

/** The first column of a table of items, as it was made. */
export const ownerColumn = (items: Table) => items.columns[0]?.name ?? "";

export const toNumbers = (values: Values) =>
  Float64Array.from((values as DenseValues).data as BigInt64Array, Number);

export const readOwners = async (items: Table, column: string, call: CallOptions) =>
  toNumbers(await items.read(column, call));

/** Lends a table with a column for an expression. */
export function evaluated<T>(
  table: Table,
  expression: string,
  call: CallOptions,
  use: (table: Table, column: Column) => Promise<T>,
): Promise<T> {
  let name = "value";
  while (table.columns.some((own) => own.name.endsWith(name))) name += "_";
  return borrow(table.withColumns({ [name]: expression }, call), (wider) =>
    use(wider, wider.columns.at(-1) as Column),
  );
}

export const evaluate = (table: Table, expression: string, call: CallOptions) =>
  evaluated(table, expression, call, (wider, { name }) => wider.read(name, call));

/** Where some items are in a table of items as it was made, and the owner of each. */
export async function locate(items: Table, wanted: Rows, needsOwners: boolean, call: CallOptions) {
  const numbers = await items.indices(call);
  const owners = await readOwners(items, ownerColumn(items), call);
  const order = Uint32Array.from(numbers.keys());
  if (numbers.some((number, k) => number < (numbers[k - 1] ?? 0))) {
    order.sort((a, b) => (numbers[a] ?? 0) - (numbers[b] ?? 0));
  }
  const [ascending, theirOwners] = [at(numbers, order), at(owners, order)];
  const positions = wanted.numbers.map((number, row) => {
    const first = bisectLeft(ascending, number);
    const rivals = theirOwners.subarray(first, bisectLeft(ascending, number + 1));
    const owner = wanted.owners?.[row];
    if (owner === undefined && needsOwners && rivals.some((other) => other !== rivals[0])) {
      throw new NoScript("Some of these items belong to several rows, and were grouped again.");
    }
    return order[first + (owner === undefined ? 0 : rivals.indexOf(owner))] ?? 0;
  });
  return { positions, owners: at(owners, positions) };
}
