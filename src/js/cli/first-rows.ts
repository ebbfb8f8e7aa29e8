// The start of a large text, which spares `head` the scan that opening it takes.
import { stat } from "node:fs/promises";
import { DeckleError, formats, type Table } from "deckle";
import { isTextSuffix, plural, suffixOf } from "./from-page.js";
import { columnNames } from "./selection.js";
import type { Session } from "./session.js";
import { isRoot } from "./tables.js";

/** A smaller file is scanned in a moment, which gives its length and its true types. */
const LARGE_BYTES = 4e6;
/** Fewer rows would be a poor guide to the types. */
const LEAST_ROWS = 100;

/** A table, or its start if `isPartial`. */
export interface Start {
  table: Table;
  isPartial: boolean;
}

interface Wanted {
  count: number;
  path?: string;
  columns?: string[];
}

/**
 * At least `count` rows of a large text, or nothing if the input has to be opened whole. Other
 * formats are, since `peek` would hide their length and their other tables, and may omit columns.
 */
export async function startOfText(
  input: string,
  { count, path, columns }: Wanted,
  session: Session,
): Promise<Start | undefined> {
  if (!(await mayBeLargeText(input))) return undefined;
  // One more row tells whether the file goes on.
  const rows = Math.max(count, LEAST_ROWS) + 1;
  try {
    const first = await session.peek(input, { rows, path });
    const isLoneText =
      formats[first.format].isText && isRoot(first.path) && first.shards.length === 0;
    if (!isLoneText) return undefined;
    const table = columns ? await first.extract(columnNames(columns, first)) : first;
    const isPartial = first.length === rows;
    session.note(input, isPartial ? [...first.notes, unscanned(rows)] : first.notes);
    return { table, isPartial };
  } catch (error) {
    // A column may first occur in a later row. If the fault is real, opening the file reports it.
    if (error instanceof DeckleError) return undefined;
    throw error;
  }
}

/** Goes by the name, so that other formats are not opened twice. A URL's size is not known yet. */
async function mayBeLargeText(input: string): Promise<boolean> {
  const url = /^\w+:\/\/[^?#]*/.exec(input)?.[0];
  const isText = isTextSuffix(suffixOf(url ?? input));
  if (!isText || url) return isText;
  // Opening it whole says what is wrong with a path.
  return stat(input).then(
    (own) => own.isFile() && own.size >= LARGE_BYTES,
    () => false,
  );
}

function unscanned(rows: number) {
  const message = `Only the first ${plural(rows, "row")} were read, so the columns and their types are those of these rows. Add --scan to read them all.`;
  return { code: "first-rows", path: "/", message };
}
