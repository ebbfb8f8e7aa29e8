// The options of `open` as flags, in both directions.
import type { DType, TextOptions } from "deckle";
import { shellWord } from "./terminal.js";

/** For `parseArgs`. */
export const TEXT_FLAGS = {
  separator: { type: "string" },
  header: { type: "string" },
  decimal: { type: "string" },
  encoding: { type: "string" },
  quote: { type: "string" },
  escape: { type: "string" },
  thousands: { type: "string" },
  dtype: { type: "string", multiple: true },
  dates: { type: "string" },
  missing: { type: "string", multiple: true },
  "no-missing": { type: "boolean" },
  "blank-rows": { type: "string" },
  orient: { type: "string" },
  "rows-key": { type: "string" },
  shards: { type: "string" },
  subset: { type: "string" },
} as const;

const ORIENTS = ["records", "values", "columns", "index", "split", "table"] as const;

export const TEXT_USAGE = `How a folder is read:
      --shards true|false     whether its files are the shards of a table, or each a dataset
      --subset NAME           the one subset to open, of a dataset that has several

How text is read (whatever is left out is told from the content):
      --separator C           the character between cells; \\t is a tab
      --header true|false|N   whether a row names the columns, or the number of that line, from 0
      --decimal .|,           the character before the decimals
      --thousands C           the character between groups of three digits
      --encoding NAME         such as windows-1252 (default: utf-8)
      --quote C|false         the character around a cell, or false for none
      --escape C              the character before a quote within a quoted cell
      --dtype COLUMN=DTYPE    a column's dtype; repeat it for more columns
      --dates true|dmy|mdy    read dates as datetimes, with the day or the month first
      --missing WORD          a word that means a missing value; repeat it for more words
      --no-missing            no word means a missing value
      --blank-rows skip|keep  what becomes of rows that hold nothing but separators
      --orient NAME           how JSON holds its table: ${ORIENTS.join(", ")}
      --rows-key KEY          the key under which a JSON object holds the rows`;

type Flags = {
  [Name in keyof typeof TEXT_FLAGS]?: (typeof TEXT_FLAGS)[Name] extends { multiple: true }
    ? string[]
    : (typeof TEXT_FLAGS)[Name]["type"] extends "boolean"
      ? boolean
      : string;
};

/** A tab is hard to type in a shell, and to see. */
const TAB = "\\t";

/** Throws if a flag's value is wrong. */
export function fromFlags(flags: Flags): TextOptions {
  if (flags.missing && flags["no-missing"]) {
    throw new Error("--missing and --no-missing do not go together.");
  }
  const options: TextOptions = {
    separator: flags.separator === TAB ? "\t" : character("separator", flags.separator),
    header: /^\d+$/.test(flags.header ?? "")
      ? Number(flags.header)
      : choice("header", flags.header, [true, false], "a line's number"),
    decimal: choice("decimal", flags.decimal, [".", ","]),
    encoding: flags.encoding,
    quote: flags.quote === "false" ? false : character("quote", flags.quote),
    escape: character("escape", flags.escape),
    thousands: character("thousands", flags.thousands),
    dtypes: flags.dtype && Object.fromEntries(flags.dtype.map(columnDtype)),
    dates: choice("dates", flags.dates, [true, false, "dmy", "mdy"]),
    missing: flags["no-missing"] ? [] : flags.missing,
    blankRows: choice("blank-rows", flags["blank-rows"], ["skip", "keep"]),
    orient: choice("orient", flags.orient, ORIENTS),
    rowsKey: flags["rows-key"],
    shards: choice("shards", flags.shards, [true, false]),
    subset: flags.subset,
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/** The option of `open` that `--memory` gives. Throws if its value is wrong. */
export function memoryOption(megabytes: string | undefined): { memory?: number } {
  if (megabytes === undefined) return {};
  if (Number(megabytes) >= 64) return { memory: Number(megabytes) * 1e6 };
  throw new Error(`--memory takes a number of megabytes, from 64, not "${megabytes}".`);
}

/** The flags that give these options, as they are typed in a shell. */
export function toFlags({ dtypes = {}, missing, ...single }: TextOptions): string {
  const flags = Object.entries(single).map(([name, value]) =>
    flag(name, name === "separator" && value === "\t" ? TAB : `${value}`),
  );
  for (const [column, dtype] of Object.entries(dtypes))
    flags.push(flag("dtype", `${column}=${dtype}`));
  for (const word of missing ?? []) flags.push(flag("missing", word));
  if (missing?.length === 0) flags.push("--no-missing");
  return flags.join(" ");
}

/** With `=`, a value may start with a dash. */
function flag(option: string, value: string): string {
  return `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}=${shellWord(value)}`;
}

function character(flag: string, text: string | undefined): string | undefined {
  if (text === undefined || [...text].length === 1) return text;
  throw new Error(`--${flag} takes one character, not "${text}".`);
}

function choice<const T>(
  flag: string,
  text: string | undefined,
  choices: readonly T[],
  ...others: string[]
) {
  const chosen = choices.find((choice) => `${choice}` === text);
  if (text === undefined || chosen !== undefined) return chosen;
  const names = [...choices.map((choice) => `"${choice}"`), ...others];
  throw new Error(`--${flag} takes ${names.join(" or ")}, not "${text}".`);
}

function columnDtype(text: string): [string, DType] {
  // A column's name may hold `=`, and a dtype's does not. `open` checks the dtype.
  const at = text.lastIndexOf("=");
  if (at < 0) throw new Error(`--dtype takes COLUMN=DTYPE, such as zip=str, not "${text}".`);
  return [text.slice(0, at), text.slice(at + 1) as DType];
}
