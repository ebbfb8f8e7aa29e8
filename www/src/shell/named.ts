/** What the search finds by reading the file: labels by their other names, and rows by theirs. */
import { type CallOptions, type DeckleFile, type Table, toList } from "deckle";
import { labelsOf, nameColumns, readAliases } from "../state/genes";
import type { Store } from "../state/store";
import { borrow } from "../state/tables";
import { filterLiteral, quoteName } from "../text/names";

const MOST_ROWS = 20;

export interface Target {
  text: string;
  detail: string;
  go(): void;
}

export async function aliasTargets(store: Store, table: Table, call: CallOptions) {
  const targets: Target[] = [];
  for (const column of table.columns.filter(({ shape }) => shape.length === 2)) {
    const labels = labelsOf(column);
    if (!labels) continue;
    for (const [offset, aliases] of (await readAliases(table, column.name, call)).entries()) {
      const detail = `${labels[offset]} in ${column.name}`;
      const go = () => store.revealColumn(column.name, offset);
      for (const text of aliases) if (text !== labels[offset]) targets.push({ text, detail, go });
    }
  }
  return targets;
}

/** The numbers and names of the first rows for which a filter holds. */
function firstRows(table: Table, column: string, filter: string, call: CallOptions) {
  return borrow(table.filter(filter, call), (all) =>
    borrow(all.select({ stop: MOST_ROWS }, call), async (first) => {
      const names = toList(await first.read(column, call));
      const numbers = await first.indices(call);
      return Array.from(numbers, (number, k) => [number, `${(names as string[])[k]}`] as const);
    }),
  );
}

/** Filters heed letter case, so a query is also tried in capitals, as barcodes and symbols are. */
export async function rowTargets(
  store: Store,
  file: DeckleFile,
  table: Table,
  query: string,
  call: CallOptions,
) {
  const { runTask, positionOf, cursor, revealColumn } = store;
  const spellings = [...new Set([query, query.toUpperCase()])].map(filterLiteral);
  const targets: Target[] = [];
  for (const column of query ? nameColumns(file, table) : []) {
    const name = quoteName(column);
    const isWhole = spellings.map((text) => `${name} == ${text}`).join(" or ");
    const isPart = spellings.map((text) => `contains(${name}, ${text})`).join(" or ");
    const rows = new Map([
      ...(await firstRows(table, column, isWhole, call)),
      ...(await firstRows(table, column, isPart, call)),
    ]);
    for (const [number, text] of rows) {
      const go = () =>
        runTask("Finding the row", async (call) => {
          const row = await positionOf(number, call);
          cursor.value = { ...cursor.value, row };
          revealColumn(column);
        });
      targets.push({ text, detail: `row ${number}`, go });
    }
  }
  return targets;
}
