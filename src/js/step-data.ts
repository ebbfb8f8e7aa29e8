// The data of a step in a form that JSON gives back unchanged. The wasm reads it.
import type { StepData } from "./types.js";

const DTYPES: Record<string, string> = { Uint8ClampedArray: "uint8" };

/** `btoa` takes this many bytes at once, a multiple of the three that make four characters. */
const BYTES_AT_ONCE = 3 * 4096;

type Numbers = ArrayBufferView & ArrayLike<number | bigint>;

/** New columns, where a `Uint8Array` is a column of numbers and not one string of bytes. */
export function spellColumns(columns: object): Record<string, StepData> {
  return mapFields(columns, (column) => (isNumbers(column) ? dense(column) : spell(column)));
}

export function spellCells(cells: object): Record<string, StepData> {
  return mapFields(cells, spell);
}

function spell(value: unknown): StepData {
  if (typeof value === "number" || typeof value === "bigint") return spellNumber(value);
  if (typeof value !== "object" || value === null) return (value ?? null) as StepData;
  // They have no fields, and are left for the wasm to refuse.
  if (value instanceof Date || value instanceof Map || value instanceof Set) return value as never;
  if (Array.isArray(value)) return Object.freeze(Array.from(value, spell));
  if (isNumbers(value)) return tagOf(value) === "Uint8Array" ? bytes(value) : dense(value);
  return isValues(value) ? spellValues(value) : mapFields(value, spell);
}

/** Their dtype is stated, so their typed arrays are plain lists. Labels of axes are not used. */
function spellValues({ axes: _, ...values }: Record<string, unknown>): StepData {
  return mapFields(values, (part) => (isNumbers(part) ? list(part) : spell(part)));
}

function spellNumber(value: number | bigint): StepData {
  const number = Number(value);
  if (Object.is(number, -0)) return Object.freeze({ $number: "-0" });
  const isExact =
    typeof value === "bigint" ? Number.isSafeInteger(number) : Number.isFinite(number);
  return isExact ? number : Object.freeze({ $number: `${value}` });
}

function list(numbers: Numbers): StepData {
  return Object.freeze(Array.from(numbers, spellNumber));
}

function dense(numbers: Numbers): StepData {
  const tag = tagOf(numbers);
  const dtype = DTYPES[tag] ?? tag.replace(/^Big|Array$/g, "").toLowerCase();
  const shape = Object.freeze([numbers.length]);
  return Object.freeze({ kind: "dense", dtype, shape, data: list(numbers) });
}

function bytes({ buffer, byteOffset, byteLength }: Numbers): StepData {
  let text = "";
  for (let at = 0; at < byteLength; at += BYTES_AT_ONCE) {
    const piece = new Uint8Array(buffer, byteOffset + at, Math.min(BYTES_AT_ONCE, byteLength - at));
    text += btoa(String.fromCharCode(...piece));
  }
  return Object.freeze({ $bytes: text });
}

function mapFields(object: object, change: (value: unknown) => StepData) {
  const fields = Object.entries(object).map(([name, value]) => [name, change(value)] as const);
  return Object.freeze(Object.fromEntries(fields));
}

function isNumbers(value: unknown): value is Numbers {
  return ArrayBuffer.isView(value) && "length" in value;
}

function isValues(value: object): value is Record<string, unknown> {
  const { dtype, shape, kind, data } = value as Record<string, unknown>;
  return typeof dtype === "string" && Array.isArray(shape) && (kind ?? data) !== undefined;
}

function tagOf(numbers: Numbers): string {
  return Reflect.get(numbers, Symbol.toStringTag);
}
