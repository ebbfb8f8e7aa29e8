/** What the loaders of CSV and JSON share: encodings, missing words, and cells that need parsing. */
import type { Column, Plain, TextOptions } from "deckle";
import { isTime } from "../../text/dtypes";
import { listOf, literal } from "../spelling";

/** Python's names for the WHATWG encodings that it names otherwise, or maps more narrowly. */
const CODECS: Record<string, string> = {
  big5: "big5hkscs",
  "euc-kr": "cp949",
  gbk: "gb18030",
  "iso-8859-8-i": "iso-8859-8",
  shift_jis: "cp932",
  "windows-874": "cp874",
  "x-mac-cyrillic": "mac-cyrillic",
};

const USUAL_MISSING = ["NA", "N/A", "n/a", "#N/A", "<NA>", "null", "NULL", "None", "\\N"];
const NANS = ["nan", "NaN", "NAN"].flatMap((word) => [word, `-${word}`, `+${word}`]);

export const codecOf = (encoding: Plain | undefined) => CODECS[`${encoding}`] ?? `${encoding}`;

/** Python that makes `text` of the whole file, with its own line ends. */
export const readingText = (encoding: Plain | undefined) => [
  `with open(path, encoding=${literal(codecOf(encoding))}, newline="") as file:`,
  '    text = file.read().removeprefix("\\ufeff")',
];

export const saidMissing = ({ missing }: TextOptions) => missing?.map((word) => word.trim());

/** Python that makes `missing`: the words that are no value among numbers, booleans and dates. */
export const definingMissing = (text: TextOptions) =>
  `missing = ${listOf(["", ...(saidMissing(text) ?? USUAL_MISSING), ...NANS])}`;

/** deckle tells the order of day and month in each shard, and `parsing` in all of them at once. */
export function checkingDates(
  { dtype }: Column,
  all: string,
  part: string,
  { dates }: TextOptions,
) {
  if (!isTime(dtype) || typeof dates === "string") return false;
  return `assert len({is_day_first(${all}) for ${part} in parts}) == 1, "the shards' dates differ"`;
}

/** The Python for the values of some cells of a column. Dates take their order from `all` of it. */
export function parsing({ dtype }: Column, cells: string, all: string, text: TextOptions): string {
  const { dates, thousands, decimal } = text;
  if (isTime(dtype)) {
    const isSaid = typeof dates === "string";
    const dayFirst = isSaid ? (dates === "dmy" ? "True" : "False") : `is_day_first(${all})`;
    return `parsed(${cells}, missing, moment, ${dayFirst})`;
  }
  // NumPy has no narrower floats than float16, so those are as exact as the text.
  const type = /^(bfloat|float8)/.test(dtype) ? "float64" : dtype;
  const marks = thousands || decimal === "," ? [thousands ?? "", decimal ?? "."] : [];
  return `parsed(${cells}, missing, number, ${[type, ...marks].map(literal).join(", ")})`;
}
