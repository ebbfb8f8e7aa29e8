// The format in which a table is written, and the name that goes with it.
import { type Format, formats, type Table } from "deckle";
import { UsageError } from "./failure.js";
import { suffixOf } from "./from-page.js";

/** A format, and the suffix that asked for it, if one did. */
export interface Choice {
  format: Format;
  suffix?: string;
}

const NAMES = Object.keys(formats) as Format[];
/** `folder` stands for unlike files, and cannot be written. */
const WRITABLE = NAMES.filter((format) => format !== "folder");

export const FORMAT_USAGE =
  "      --format NAME    a format or its suffix, such as parquet, csv, jsonl, h5, npz or zarr";

/** The format that alone has this suffix, such as `parquet` or `hdf5`. */
export function choiceBySuffix(suffix: string): Choice | undefined {
  const usual = WRITABLE.find((format) => formats[format].suffixes.includes(suffix));
  const keeping = WRITABLE.filter((format) => formats[format].keptSuffixes.includes(suffix));
  const format = usual ?? (keeping.length === 1 ? keeping[0] : undefined);
  return format && { format, suffix };
}

export function choiceByFlag(text: string | undefined): Choice | undefined {
  if (text === undefined) return undefined;
  const word = text.replace(/^\./, "").toLowerCase();
  const format = WRITABLE.find((name) => name === word);
  const choice = format ? { format } : choiceBySuffix(word);
  if (choice) return choice;
  throw new UsageError(`--format takes one of ${WRITABLE.join(", ")}, not "${text}".`);
}

/** The format that a table was opened in, with the source's suffix if that tells more than the format. */
export function sourceChoice(table: Table, input: string): Choice {
  const { format } = table.formats[0] as Choice;
  const [{ keptSuffixes, isText }, suffix] = [formats[format], suffixOf(input)];
  return !isText && keptSuffixes.includes(suffix) ? { format, suffix } : { format };
}

/** Such as `train.h5ad`. Shards are a folder without a suffix, as are formats that have none. */
export function fileName(stem: string, table: Table, choice: Choice, hasShards = false): string {
  const { suffixes, isFolder } = formats[choice.format];
  const own = table.formats.find(({ format }) => format === choice.format && !isFolder);
  const suffix = choice.suffix ?? own?.suffix ?? suffixes[0];
  return suffix === undefined || hasShards ? stem : `${stem}.${suffix}`;
}
