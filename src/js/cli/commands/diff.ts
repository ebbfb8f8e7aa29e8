import type { DeckleFile, Finding, Path, Table } from "deckle";
import type { Command } from "../command.js";
import { compareTables } from "../comparison.js";
import { InputError, UsageError } from "../failure.js";
import { isWithin, plural } from "../from-page.js";
import { columnNames } from "../selection.js";
import type { Session } from "../session.js";
import { blindSpots, isRoot, namedPath, tableAt } from "../tables.js";
import { listed, pathText } from "../terminal.js";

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

    const unread: Finding[] = [];
    for (const [position, { input, file }] of [old, now].entries()) {
      const only = table === undefined ? undefined : pairs[0]?.[position];
      for (const spot of await blindSpots(file, only, session)) {
        session.warn({ ...spot, message: `${input}: ${spot.message}` });
        unread.push(spot);
      }
    }

    const results = [];
    for (const pair of pairs) {
      // A split that is damaged on one side was neither added nor removed.
      const path = (pair[0] ?? pair[1]) as Path;
      const isDamaged =
        pair.includes(undefined) && unread.some((spot) => isWithin(path, spot.path));
      if (!isDamaged) results.push(await compare(old, now, pair, flags.key, session));
    }
    const differs = results.some(({ report }) => report.change !== "none");
    const isComplete = unread.length === 0;
    const verdict = differs ? "They differ." : "No differences.";
    return {
      report: { differs, isComplete, tables: results.map(({ report }) => report) },
      lines: [
        ...results.flatMap(({ lines }) => [...lines, ""]),
        isComplete ? verdict : "Not everything could be compared.",
      ],
      status: isComplete ? Number(differs) : 2,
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
  if (before && after) {
    const place = isRoot(after.path) ? "" : `, in ${pathText(after.path)}`;
    const subject = `${old.input} against ${now.input}${place}`;
    return compareTables(before, after, key && columnNames(key, before), session).catch((cause) =>
      Promise.reject(new InputError(subject, cause)),
    );
  }
  const { path, length } = (before ?? after) as Table;
  return {
    report: { path, change: before ? "removed" : "added", length },
    lines: [
      `${pathText(path)}: only in ${(before ? old : now).input}, with ${plural(length, "row")}`,
    ],
  };
}
