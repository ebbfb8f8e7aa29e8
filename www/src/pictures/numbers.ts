import { type CallOptions, type Index, type Table, toList, type Values } from "deckle";
import { formatCount } from "../text/format";

/** The elements in C order, as numbers to draw: NaN where one is missing. */
function toNumbers(values: Values): Float64Array {
  if (values.kind === "ragged") return toNumbers(values.values);
  const elements: ArrayLike<unknown> =
    values.kind === "dense" && !values.valid
      ? values.data
      : [toList(values) as unknown].flat(values.shape.length);
  const numbers = new Float64Array(elements.length);
  for (let k = 0; k < numbers.length; k++) numbers[k] = Number(elements[k] ?? Number.NaN);
  return numbers;
}

export const readNumbers = async (table: Table, column: string, axes: Index[], call: CallOptions) =>
  toNumbers(await table.read(column, { axes, ...call }));

/** The least and greatest finite number, or 0 and 1 if there is none. */
export function extent(numbers: Iterable<number>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const value of numbers) {
    if (!Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return low <= high ? [low, high] : [0, 1];
}

/** The step that leaves at most `most` of `length` positions. */
export const strideFor = (length: number, most: number) => Math.max(1, Math.ceil(length / most));

export const strideNote = (step: number, noun: string) =>
  step > 1 ? `One ${noun} in ${formatCount(step)}. ` : "";
