// `--steps`, `--filter` and `--columns`, which are applied in that order.
import type { Table } from "deckle";
import type { FlagValues } from "./arguments.js";
import type { Session } from "./session.js";
import { readSteps, type SavedSteps } from "./steps-file.js";

export const SELECTION_FLAGS = {
  steps: { type: "string" },
  filter: { type: "string", multiple: true },
  columns: { type: "string", multiple: true },
} as const;

export const SELECTION_USAGE = `      --steps FILE     first take the steps in a JSON file, as \`table.steps\` gives them
      --filter EXPR    then keep the rows for which this holds, as in "size > 100"
      --columns A,B    then keep these columns; also --columns A B, after the files`;

interface Selection {
  saved?: SavedSteps;
  filters: string[];
  columns?: string[];
}

export async function readSelection(
  { steps, filter = [], columns }: FlagValues<typeof SELECTION_FLAGS>,
  session: Session,
): Promise<Selection> {
  const saved = steps === undefined ? undefined : await readSteps(steps, session);
  return { saved, filters: filter, columns };
}

export async function select(
  whole: Table,
  { saved, filters, columns }: Selection,
  session: Session,
) {
  let table = whole;
  if (saved) {
    const call = session.doing("Taking the steps");
    table = await table.apply(saved.steps, { ...call, files: saved.files });
  }
  for (const filter of filters) table = await table.filter(filter, session.doing("Filtering"));
  return columns ? table.extract(columnNames(columns, table)) : table;
}

/** The names in words such as `a,b`. A word that is a column's name stays whole, and `\,` is a comma. */
export function columnNames(words: readonly string[], table: Table): string[] {
  const known = new Set(table.columns.map(({ name }) => name));
  const names = (word: string) =>
    word
      .split(/(?<!\\),/)
      .map((name) => name.replaceAll("\\,", ","))
      .map((name) => (known.has(name) ? name : name.trim()))
      .filter((name) => name !== "" || !word.includes(","));
  return words.flatMap((word) => (known.has(word) ? [word] : names(word)));
}
