/** What a cell of a picture or a sound holds. */
import {
  type CallOptions,
  type Meaning,
  type NumberArray,
  type Plain,
  type Table,
  toList,
  type Values,
} from "deckle";
import type { Media } from "../state/media";
import { isRecord } from "../text/values";

/** A cell as `toList` gives it, or its numbers in C order. */
export type Stored = Plain | NumberArray;

/** Numbers may be millions, so they stay in their typed array unless nesting has to tell channels. */
function onlyRow(values: Values, { kind }: Meaning): Stored {
  const isMissing = "valid" in values && values.valid?.every((flag) => !flag);
  if (isMissing || !values.shape[0]) return null;
  const items = values.kind === "ragged" ? values.values : values;
  const hasChannels = kind === "audio" && items.shape.length > (items === values ? 2 : 1);
  const isWhole = items.kind === "dense" && !items.valid && !hasChannels;
  if (isWhole && !Array.isArray(items.data)) return items.data;
  return (toList(values) as Plain[])[0] ?? null;
}

/** The cell of a table with one row or, of a list, its first item. */
export async function readStored(one: Table, media: Media, call: CallOptions) {
  const { column, meaning, isList } = media;
  const values = await one.read(column.name, { axes: isList ? [{ stop: 1 }] : undefined, ...call });
  return onlyRow(isList && values.kind === "ragged" ? values.values : values, meaning);
}

/** The numbers of a cell, however they are nested. A missing one is NaN. */
export function numbersOf(value: Stored): ArrayLike<number> {
  const isWide = value instanceof BigInt64Array || value instanceof BigUint64Array;
  if (ArrayBuffer.isView(value) && !isWide) return value;
  const flat: ArrayLike<unknown> = isWide ? value : ([value] as unknown[]).flat(Infinity);
  return Float64Array.from(flat, (number) => Number(number ?? NaN));
}

/** The file in a cell: bytes, a list of them, text, or a record with `bytes`. It may be empty. */
export function fileOf(value: Stored): Uint8Array<ArrayBuffer> {
  const bytes = isRecord(value) ? value.bytes : value;
  if (bytes instanceof Uint8Array) return bytes as Uint8Array<ArrayBuffer>;
  if (typeof bytes === "string") return new TextEncoder().encode(bytes);
  return Uint8Array.from(Array.isArray(bytes) ? numbersOf(bytes) : []);
}

/** The path of a record that names its file and does not hold it. */
export function pathAlone(value: Stored): string | undefined {
  if (!isRecord(value) || value.array || fileOf(value).length) return undefined;
  return typeof value.path === "string" ? value.path : undefined;
}

/** Like `fileOf`, but says why there is no picture or sound, whichever `noun` is. */
export function requireFile(value: Stored, noun: string): Uint8Array<ArrayBuffer> {
  const path = pathAlone(value);
  if (path) throw new Error(`The ${noun} is not in this file, which has only its path: ${path}`);
  const bytes = fileOf(value);
  if (!bytes.length) throw new Error(`The cell holds no ${noun}.`);
  return bytes;
}

export const viewOf = (bytes: Uint8Array) =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** What `read` finds in a header, or `undefined` if the bytes end before it does. */
export function unlessCutShort<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Whether the bytes have this ASCII text at a position. */
export const spells = (bytes: Uint8Array, at: number, text: string) =>
  [...text].every((letter, k) => bytes[at + k] === letter.charCodeAt(0));
