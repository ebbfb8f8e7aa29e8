// Which of a dataset's tables a command works on.
import type { CallOptions, Column, DeckleFile, Finding, Path, Table } from "deckle";
import { toFinding } from "./failure.js";
import { isWithin, readRowNumbers, segmentsOf } from "./from-page.js";
import type { Session } from "./session.js";
import { listed, pathText } from "./terminal.js";

export const isRoot = (path: Path) => segmentsOf(path).length === 0;

/** The path that `--table` names. One with a `/` in a segment is spelled as `info` prints it. */
export function namedPath(file: DeckleFile, text: string): Path {
  return file.tables.find(({ path }) => pathText(path) === text)?.path ?? text;
}

export function tableAt(
  file: DeckleFile,
  path: Path | undefined,
  session: Session,
): Promise<Table> {
  return file.table(path, session.doing(`Opening ${path ? pathText(path) : "the table"}`));
}

/** The table that `--table` names, or else the main one, with a warning if there are others. */
export async function oneTable(file: DeckleFile, flag: string | undefined, session: Session) {
  if (flag !== undefined) return tableAt(file, namedPath(file, flag), session);
  const table = await tableAt(file, undefined, session);
  const taken = pathText(table.path);
  const others = file.tables.map(({ path }) => pathText(path)).filter((path) => path !== taken);
  if (others.length > 0) {
    const message = `Only the table ${taken} is taken, and not ${listed(others)}. Choose with --table.`;
    session.warn({ code: "other-tables", path: "", message });
  }
  return table;
}

/**
 * What keeps a command from seeing all of a dataset, or all of one table: splits and columns that
 * cannot be read, and subsets that are not open.
 */
export async function blindSpots(file: DeckleFile, only: Path | undefined, session: Session) {
  const findings = await file.check(session.doing("Checking for damage"));
  const unreadable = findings.filter(({ code }) => code === "unreadable");
  if (only !== undefined) return unreadable.filter(({ path }) => isWithin(path, only));
  const message = "Some of its files or subsets are not open. Choose with --subset or --table.";
  const unopened = file.notes.filter(({ code }) => code === "unopened-files");
  return [...unreadable, ...unopened.map(({ code, path }): Finding => ({ code, path, message }))];
}

/** The splits or other parts that `file.tables` lacks. A table's own damage is told by its export. */
export async function missingParts(file: DeckleFile, session: Session): Promise<Finding[]> {
  if (file.tables.some(({ path }) => isRoot(path))) return [];
  const spots = await blindSpots(file, undefined, session);
  return spots.filter((spot) => !file.tables.some(({ path }) => isWithin(spot.path, path)));
}

/** Reads column after column. One of a type that deckle lacks is left out with a warning, and hides no other. */
export async function eachColumn<T>(
  columns: readonly Column[],
  session: Session,
  read: (column: Column, call: CallOptions) => Promise<T>,
): Promise<Map<Column, T>> {
  const results = new Map<Column, T>();
  for (const [position, column] of columns.entries()) {
    const call = session.doing(`Column ${position + 1} of ${columns.length}: ${column.name}`);
    try {
      results.set(column, await read(column, call));
    } catch (error) {
      const { code, path, message } = toFinding(error);
      if (code !== "unsupported") throw error;
      session.warn({ code: "unreadable", path, message });
    }
  }
  return results;
}

/** The numbers in the file of a table's first rows, or their positions if they are groups. */
export async function rowNumbers(table: Table, count: number): Promise<number[]> {
  return [...(await readRowNumbers(await table.select({ stop: count }), 0, {}))];
}
