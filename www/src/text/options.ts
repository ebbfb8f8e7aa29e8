/** Text options in words. */
import type { TextOptions } from "deckle";
import { same } from "./data";
import { formatAll } from "./format";

const CHARACTERS: Record<string, string> = {
  ",": "commas",
  ";": "semicolons",
  ".": "points",
  "|": "bars",
  " ": "spaces",
  "\t": "tabs",
  "\\": "backslashes",
  '"': "double quotes",
  "'": "single quotes",
};

const ORIENTS = {
  records: "each JSON value as a row",
  values: "each list as a row of cells",
  columns: "each entry as a column",
  index: "each entry as a row",
  split: "names in “columns” and rows in “data”",
  table: "a schema, and rows in “data”",
};

const named = (character: string) => CHARACTERS[character] ?? `“${character}”`;

/** Each completes “Read with …”. */
const PHRASES: {
  [Name in keyof TextOptions]-?: (value: NonNullable<TextOptions[Name]>) => string;
} = {
  separator: (separator) => `${named(separator)} between cells`,
  header(header) {
    if (typeof header === "number") return `the header on line ${header + 1}`;
    return header ? "a header" : "no header";
  },
  decimal: (mark) => `decimal ${named(mark)}`,
  encoding: (encoding) => `the encoding ${encoding}`,
  quote: (quote) => (quote ? `${named(quote)} around cells` : "quotes as plain text"),
  escape: (mark) => `${named(mark)} before quotes`,
  thousands: (mark) => `${named(mark)} between thousands`,
  dtypes: (dtypes) =>
    Object.entries(dtypes)
      .map(([column, dtype]) => `“${column}” as ${dtype}`)
      .join(", "),
  dates(dates) {
    if (typeof dates === "string") return `the ${dates === "dmy" ? "day" : "month"} first`;
    return dates ? "dates as times" : "dates as text";
  },
  missing: (words) =>
    `${words.map((word) => `“${word}”`).join(", ") || "only empty cells"} as missing`,
  blankRows: (rows) => `blank rows ${rows === "keep" ? "kept" : "skipped"}`,
  orient: (orient) => ORIENTS[orient],
  rowsKey: (key) => `the rows under “${key}”`,
  shards: (shards) => (shards ? "the files as one table" : "each file by itself"),
  subset: (name) => `only “${name}”`,
};

const NAMES = Object.keys(PHRASES) as (keyof TextOptions)[];

const differences = (a: TextOptions, b: TextOptions) =>
  NAMES.filter((name) => !same(a[name], b[name]));

export const sameText = (a: TextOptions, b: TextOptions) => differences(a, b).length === 0;

/** What is new in `after`, such as “semicolons between cells and decimal commas”. */
export function describeChange(before: TextOptions, after: TextOptions): string {
  const phrases = differences(before, after)
    .filter((name) => after[name] !== undefined)
    .map((name) => PHRASES[name](after[name] as never));
  return formatAll(phrases.filter(Boolean)) || "these options";
}
