/** Values as Python spells them. Whatever comes from a file enters a script through `literal`. */
import type { DType, Label, Scalar } from "deckle";
import { isFloat, isTime } from "../text/dtypes";
import { formatFloat, formatScalar } from "../text/values";

/** What is invisible, or turns the text around it, could make a script read as another. */
const UNPRINTABLE = /[\p{C}\p{Zl}\p{Zp}]/gu;
const WIDTH = 72;

function escaped(character: string): string {
  const code = (character.codePointAt(0) ?? 0).toString(16);
  return code.length > 4 ? `\\U${code.padStart(8, "0")}` : `\\u${code.padStart(4, "0")}`;
}

export const literal = (value: Label) =>
  typeof value === "string" ? JSON.stringify(value).replace(UNPRINTABLE, escaped) : `${value}`;

export function scalarCode(value: Scalar): string {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string") return literal(value);
  if (value instanceof Uint8Array)
    return `bytes.fromhex("${formatScalar(value, "bytes").slice(2)}")`;
  if (typeof value === "bigint" || Number.isSafeInteger(value)) {
    return Object.is(value, -0) ? "-0.0" : `${value}`;
  }
  return formatFloat(value, "float64").replace("NaN", "np.nan").replace("inf", "np.inf");
}

/** The pandas type that holds a dtype's values and missing ones. */
export function pandasType(dtype: DType): string {
  if (dtype === "str") return "string";
  if (dtype === "bool") return "boolean";
  if (isTime(dtype)) return /\[[mun]s\]/.test(dtype) ? dtype : "datetime64[s]";
  if (isFloat(dtype)) return /^float(16|32)$/.test(dtype) ? "float32" : "float64";
  return dtype.replace(/^u?i/, (start) => start.toUpperCase());
}

export const indented = (lines: readonly string[]) =>
  lines.map((line) => line.replace(/^/gm, "    "));

/** Expressions between brackets, on as few lines as they fit. */
export function packed(open: string, parts: readonly string[], close: string): string {
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last && last.length + part.length < WIDTH) lines[lines.length - 1] += `, ${part}`;
    else lines.push(part);
  }
  if (lines.length < 2) return `${open}${lines.join("")}${close}`;
  return [open, ...indented(lines).map((line) => `${line},`), close].join("\n");
}

export const listOf = (values: readonly Label[]) => packed("[", values.map(literal), "]");

/** A name, and the expression for its value. */
export type Field = readonly [name: string, code: string];

export const dictionaryOf = (fields: readonly Field[]) =>
  ["{", ...indented(fields.map(([name, code]) => `${literal(name)}: ${code},`)), "}"].join("\n");

/** Whole numbers as a NumPy array, or `undefined` if that takes more than `most` parts. */
export function arrayOf(numbers: ArrayLike<number>, most: number): string | undefined {
  const parts: string[] = [];
  for (let start = 0; start < numbers.length; ) {
    const first = numbers[start] ?? 0;
    let count = 1;
    while (numbers[start + count] === first + count) count++;
    if (count < 3) count = 1;
    if (parts.push(count > 1 ? `${first}:${first + count}` : `${first}`) > most) return undefined;
    start += count;
  }
  return parts.length ? packed("np.r_[", parts, "]") : "np.arange(0)";
}
