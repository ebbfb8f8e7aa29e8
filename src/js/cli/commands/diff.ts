import type { DeckleFile, Finding, Path, Table } from "deckle";
import { describeChange, firstChanges } from "../changes.js";
import type { Command } from "../command.js";
import { InputError, UsageError } from "../failure.js";
import { columnNames } from "../selection.js";
import type { Session } from "../session.js";
import { formatCount, plural } from "../spelling.js";
import { blindSpots, isRoot, namedPath, rowNumbers, tableAt } from "../tables.js";
import { aligned, listed, pathText } from "../terminal.js";

/** How many changed cells are shown for each table, and how many numbers of added or removed rows. */
const SHOWN = 10;

const FLAGS = { key: { type: "string", multiple: true } } as const;

interface Side {
  input: string;
  file: DeckleFile;
}

/** The paths of a table in the old and the new dataset, one of which may lack it. */
type Pair = [Path | undefined, Path | undefined];

export const diff: Command<typeof FLAGS> = {
  synopsis: "diff A B",
  summary: "print what changed from A to B",
  help: `Rows are compared by value, so the formats may differ. Splits are compared by their paths.

Options:
      --key COL        the column that names a row, so that changed cells are found; repeatable`,
  operands: [2, 2],
  flags: FLAGS,
  isGuard: true,

  async run({ operands: [one, other = ""], flags }, session) {
    const old = { input: one, file: await session.open(one) };
    const now = { input: other, file: await session.open(other) };
    const { table } = flags;
    const pairs = table === undefined ? allPairs(old, now) : [namedPair(old, now, table)];

    const unread: (Finding & { input: string })[] = [];
    for (const [position, { input, file }] of [old, now].entries()) {
      const only = table === undefined ? undefined : pairs[0]?.[position];
      unread.push(...(await blindSpots(file, only, session)).map((spot) => ({ input, ...spot })));
    }
    for (const { input, ...spot } of unread)
      session.warn({ ...spot, message: `${input}: ${spot.message}` });

    const results = [];
    for (const pair of pairs) {
      // A split that is damaged on one side was neither added nor removed.
      const isDamaged = pair.includes(undefined) && unread.some(({ path }) => pair.includes(path));
      if (!isDamaged) results.push(await compare(old, now, pair, flags.key, session));
    }
    const differs = results.some(({ report }) => report.change !== "none");
    const verdict =
      unread.length > 0
        ? "Not everything could be compared."
        : differs
          ? "They differ."
          : "No differences.";
    return {
      report: {
        differs,
        isComplete: unread.length === 0,
        tables: results.map(({ report }) => report),
      },
      lines: [...results.flatMap(({ lines }) => [...lines, ""]), verdict],
      status: unread.length > 0 ? 2 : Number(differs),
    };
  },
};

const isOneTable = ({ file }: Side) =>
  file.tables.length === 1 && file.tables.every(({ path }) => isRoot(path));

function allPairs(old: Side, now: Side): Pair[] {
  const [before = [], after = []] = [old, now].map(({ file }) =>
    file.tables.map(({ path }) => path),
  );
  // Asking for the main table of a file that has none gives the error that says so.
  if (before.length === 0 || after.length === 0) return [[before[0] ?? "/", after[0] ?? "/"]];
  if (isOneTable(old) || isOneTable(now)) {
    const several = [before, after].find((paths) => paths.length > 1);
    if (!several) return [[before[0], after[0]]];
    const tables = listed(several.map(pathText));
    throw new UsageError(
      `One side is one table, and the other has ${tables}. Choose with --table.`,
    );
  }
  const pairs = new Map<string, Pair>(before.map((path) => [pathText(path), [path, undefined]]));
  for (const path of after) pairs.set(pathText(path), [pairs.get(pathText(path))?.[0], path]);
  return [...pairs.values()];
}

/** A file that is one table is compared with whichever table of the other side is named. */
function namedPair(old: Side, now: Side, flag: string): Pair {
  const pathIn = (side: Side, other: Side) =>
    isOneTable(side) && !isOneTable(other) ? "/" : namedPath(side.file, flag);
  return [pathIn(old, now), pathIn(now, old)];
}

async function compare(
  old: Side,
  now: Side,
  pair: Pair,
  key: string[] | undefined,
  session: Session,
) {
  const tableOf = ({ input, file }: Side, path: Path | undefined) =>
    path === undefined
      ? undefined
      : tableAt(file, path, session).catch((cause) => Promise.reject(new InputError(input, cause)));
  const [before, after] = [await tableOf(old, pair[0]), await tableOf(now, pair[1])];
  if (before && after) return compareRows(before, after, key && columnNames(key, before), session);
  const { path, length } = (before ?? after) as Table;
  return {
    report: { path, change: before ? "removed" : "added", length },
    lines: [
      `${pathText(path)}: only in ${(before ? old : now).input}, with ${plural(length, "row")}`,
    ],
  };
}

async function compareRows(
  before: Table,
  after: Table,
  key: string[] | undefined,
  session: Session,
) {
  const path = isRoot(after.path) ? before.path : after.path;
  const found = await before.diff(after, { key, ...session.doing(`Comparing ${pathText(path)}`) });
  const { columns } = found;
  const rowsOf = async (table: Table) => ({
    count: table.length,
    rows: await rowNumbers(table, SHOWN),
  });
  const kinds = {
    added: await rowsOf(found.added),
    removed: await rowsOf(found.removed),
    changed: await rowsOf(found.changed),
  };
  const cells = await firstChanges(found, key ?? [], SHOWN);
  const differs = columns.length > 0 || Object.values(kinds).some(({ count }) => count > 0);

  const counts = Object.entries(kinds).filter(([kind]) => key || kind !== "changed");
  const summary = counts.map(([kind, { count }]) => `${formatCount(count)} ${kind}`).join(", ");
  const lines = [
    `${isRoot(path) ? "" : `${pathText(path)}: `}${formatCount(before.length)} -> ${plural(after.length, "row")}: ${summary}`,
    ...aligned([
      ...counts.flatMap(([kind, { count, rows }]) =>
        count > 0 ? [[`rows ${kind}`, listed(rows.map(String), count, SHOWN)]] : [],
      ),
      ...columns.map(({ name, change, rows }) =>
        change === "values"
          ? ["column changed", `${name}, in ${plural(rows, "row")}`]
          : [`column ${change}`, name],
      ),
    ]),
    ...(cells.length > 0 ? ["  first changed cells:"] : []),
    ...aligned(cells.map((cell) => describeChange(cell, found, key ?? []))).map(
      (line) => `  ${line}`,
    ),
  ];
  if (!key && kinds.added.count > 0 && kinds.removed.count > 0) {
    lines.push("  Without --key, a row that changed counts as removed and added.");
  }
  const lengths = { oldLength: before.length, length: after.length };
  return {
    report: { path, change: differs ? "values" : "none", ...lengths, ...kinds, columns, cells },
    lines,
  };
}
