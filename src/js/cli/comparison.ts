// The diff of one pair of tables, as data and as lines.
import type { ColumnChange, Table } from "deckle";
import { describeChange, firstChanges } from "./changes.js";
import { formatCount, plural } from "./from-page.js";
import type { Session } from "./session.js";
import { isRoot, rowNumbers } from "./tables.js";
import { aligned, listed, pathText } from "./terminal.js";

/** How many changed cells are shown, and how many numbers of added, removed or changed rows. */
const SHOWN = 10;

export async function compareTables(
  before: Table,
  after: Table,
  key: string[] | undefined,
  session: Session,
) {
  const path = isRoot(after.path) ? before.path : after.path;
  const diff = await before.diff(after, { key, ...session.doing(`Comparing ${pathText(path)}`) });
  const { columns } = diff;
  const [added, removed, changed] = [
    await rowsOf(diff.added),
    await rowsOf(diff.removed),
    await rowsOf(diff.changed),
  ];
  const cells = await firstChanges(diff, key ?? [], SHOWN);
  const differs = columns.length + added.count + removed.count + changed.count > 0;

  const kinds = Object.entries({ added, removed, ...(key && { changed }) });
  const lengths = `${formatCount(before.length)} -> ${plural(after.length, "row")}`;
  const counts = kinds.map(([kind, { count }]) => `${formatCount(count)} ${kind}`);
  const rowFacts = kinds
    .filter(([, { count }]) => count > 0)
    .map(([kind, { count, rows }]) => [`rows ${kind}`, listed(rows.map(String), count, SHOWN)]);
  const lines = [
    `${isRoot(path) ? "" : `${pathText(path)}: `}${lengths}: ${counts.join(", ")}`,
    ...aligned([...rowFacts, ...columns.map(columnFact)]),
  ];
  if (key && cells.length > 0) {
    const described = aligned(cells.map((cell) => describeChange(cell, diff, key)));
    lines.push("  first changed cells:", ...described.map((line) => `  ${line}`));
  }
  if (!key && added.count > 0 && removed.count > 0) {
    lines.push("  Without --key, a row that changed counts as removed and added.");
  }

  const change = differs ? "values" : "none";
  const sizes = { oldLength: before.length, length: after.length };
  return { report: { path, change, ...sizes, added, removed, changed, columns, cells }, lines };
}

async function rowsOf(table: Table) {
  return { count: table.length, rows: await rowNumbers(table, SHOWN) };
}

function columnFact({ name, change, rows }: ColumnChange): string[] {
  if (change === "values") return ["column changed", `${name}, in ${plural(rows, "row")}`];
  return [`column ${change}`, name];
}
