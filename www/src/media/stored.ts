/** What a cell of a picture or a sound holds. */
import { type CallOptions, type NumberArray, type Plain, type Table, toList } from "deckle";

/** A cell as `toList` gives it, or its numbers in C order. */
export type Stored = Plain | NumberArray;

export const isRecord = (value: Stored | undefined): value is Record<string, Plain> =>
  typeof value === "object" && !!value && !Array.isArray(value) && !ArrayBuffer.isView(value);

/** The cell of a table with one row. Numbers stay in their typed array, since they may be millions. */
export async function readStored(one: Table, column: string, call: CallOptions): Promise<Stored> {
  const values = await one.read(column, call);
  const isMissing = "valid" in values && values.valid?.every((flag) => !flag);
  if (isMissing) return null;
  const items = values.kind === "ragged" ? values.values : values;
  if (items.kind === "dense" && !items.valid && !Array.isArray(items.data)) return items.data;
  return (toList(values) as Plain[])[0] ?? null;
}

/** The numbers of a cell, however they are nested. A missing one is NaN. */
export function numbersOf(value: Stored): ArrayLike<number> {
  const isWide = value instanceof BigInt64Array || value instanceof BigUint64Array;
  if (ArrayBuffer.isView(value) && !isWide) return value;
  const flat: ArrayLike<unknown> = isWide ? value : ([value] as unknown[]).flat(Infinity);
  return Float64Array.from(flat, (number) => Number(number ?? NaN));
}

/** The file in a cell: bytes, a list of them, or a record with `bytes`. `noun` is for errors. */
export function fileOf(value: Stored, noun: string): Uint8Array<ArrayBuffer> {
  const { bytes = null, path } = isRecord(value) ? value : { bytes: value, path: null };
  if (bytes instanceof Uint8Array && bytes.length) return bytes as Uint8Array<ArrayBuffer>;
  if (Array.isArray(bytes) && bytes.length) return Uint8Array.from(numbersOf(bytes));
  if (typeof path === "string" && path) {
    throw new Error(`The ${noun} is not in this file, which has only its path: ${path}`);
  }
  throw new Error(`The cell holds no ${noun}.`);
}

/** Whether the bytes have this ASCII text at a position. */
export const spells = (bytes: Uint8Array, at: number, text: string) =>
  [...text].every((letter, k) => bytes[at + k] === letter.charCodeAt(0));
