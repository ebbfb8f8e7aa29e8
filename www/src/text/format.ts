/** Counts and derived figures. values.ts spells the values of a file. */
import { formatFloat } from "./values.js";

export const formatCount = (count: number) => count.toLocaleString("en-US");

export const plural = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Such as `a, b and c`. */
export const formatAll = (names: readonly string[]) => new Intl.ListFormat("en-GB").format(names);

/** As `formatAll`, or `a, b and 40 more` past `most` names. */
export function formatList(names: readonly string[], most = 6): string {
  if (names.length <= most + 1) return formatAll(names);
  return formatAll([...names.slice(0, most), `${formatCount(names.length - most)} more`]);
}

/** A derived figure, such as a mean or the end of an axis, where a few digits serve. */
export function formatRough(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return formatFloat(value, "float64");
  const size = Math.abs(value);
  if (size >= 1e15 || (size && size < 1e-4)) return value.toExponential(digits - 1);
  return `${size >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits))}`;
}

/** How many digits it takes to spell ascending values each unlike the next. */
export function digitsToTellApart(values: readonly number[]): number {
  const tells = (digits: number) =>
    new Set(values.map((value) => formatRough(value, digits))).size === new Set(values).size;
  let digits = 3;
  while (digits < 17 && !tells(digits)) digits++;
  return digits;
}

export const formatShare = (part: number, whole: number) =>
  `${(whole ? (100 * part) / whole : 0).toFixed(1)}%`;

export function formatBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(bytes || 1) / 3));
  return `${formatRough(bytes / 1000 ** power, 3)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}
