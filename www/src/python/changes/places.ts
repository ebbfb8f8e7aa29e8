/** Where the rows of `subset` are in the table of a step, which may have changed each by its place. */
import { type CallOptions, type Column, type Plain, type Table, toList, type Values } from "deckle";
import { borrow } from "../../state/tables";
import { at } from "../numbers";
import { NoScript } from "../script";
import { cellCode, readValues } from "./values";

export interface Places {
  /** The number of each row, and its position in the table. */
  numbers: Float64Array;
  positions: Float64Array;
  /** Pairs of positions whose rows have one number. Either may be the one that is wanted. */
  twins: [number, number][];
}

/** `all` are the numbers of the table's rows. */
export function placesAmong(all: Float64Array, numbers: Float64Array): Places {
  const firsts = new Map<number, number | undefined>();
  for (const number of numbers) firsts.set(number, undefined);
  const twins: Places["twins"] = [];
  all.forEach((number, position) => {
    if (!firsts.has(number)) return;
    const first = firsts.get(number);
    if (first === undefined) firsts.set(number, position);
    else twins.push([first, position]);
  });
  return { numbers, positions: numbers.map((number) => firsts.get(number) ?? 0), twins };
}

const spelled = (values: Values) =>
  values.kind === "sparse"
    ? `${values.pointers} ${values.indices} ${values.data}`
    : `${(toList(values) as Plain[]).map((cell) => cellCode(cell, values))}`;

/** A column's values in the rows of `subset`, or in `some` of them. */
export async function valuesAt(
  table: Table,
  column: Column,
  { positions, twins }: Places,
  call: CallOptions,
  some?: ArrayLike<number>,
): Promise<Values> {
  const read = (own: Float64Array | number[]) =>
    borrow(table.select(own, call), (rows) => readValues(rows, column, call));
  const side = async (k: 0 | 1) => spelled(await read(twins.map((pair) => pair[k])));
  if (twins.length && (await side(0)) !== (await side(1))) {
    throw new NoScript(
      `Copies of one row were given different values of “${column.name}”, and then rows were chosen again.`,
    );
  }
  return read(some ? at(positions, some) : positions);
}
