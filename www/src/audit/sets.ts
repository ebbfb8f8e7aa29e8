/** One page of a finding's sets of equal rows, read for showing side by side. */
import { range } from "d3-array";
import {
  type AuditFinding,
  type CallOptions,
  type Column,
  type Path,
  type Plain,
  type Table,
  toList,
} from "deckle";
import type { Cell } from "../grid/cells";
import { readPreviews } from "../grid/previews";
import { mediaOf } from "../state/media";
import { borrow, columnOf } from "../state/tables";
import { sameValue } from "../text/differences";
import { samePath } from "../text/names";

const MOST_MEMBERS = 4;
const MOST_COLUMNS = 6;

/** A row of one of the audited tables, by its number there. */
interface Row {
  table: Table;
  number: number;
}

export interface Member extends Row {
  cells: Map<string, Cell | undefined>;
  /** Left out where the table has no such column. */
  label?: Plain;
  /** Whether its label is not that of the first member. */
  differs: boolean;
}

export interface EqualSet {
  members: Member[];
  /** The number of its rows, which may be more than are shown. */
  size: number;
}

export const countSets = ({ sets, count }: AuditFinding) => (sets ? sets.length - 1 : count);

/** Pictures first, then the label, what only names the rows, and the rest that was compared. */
export function columnsToShow({ rows, columns }: AuditFinding, label?: string): Column[] {
  const compared = new Set(columns);
  const rank = (column: Column) => {
    if (mediaOf(column)) return 0;
    if (column.name === label || column.name === "split") return 1;
    return compared.has(column.name) ? 3 : 2;
  };
  const ranked = rows.columns.toSorted((a, b) => rank(a) - rank(b));
  // However many columns only name the rows, some of those that were compared are shown.
  const naming = ranked.filter((column) => rank(column) === 2).slice(2);
  return ranked.filter((column) => !naming.includes(column)).slice(0, MOST_COLUMNS);
}

const firstNumbers = (rows: Table, call: CallOptions) =>
  borrow(rows.select({ stop: MOST_MEMBERS }, call), (first) => first.indices(call));

/** The rows that stand for a set. Of a large one, those with different labels go first. */
async function pickMembers(set: Table, label: string | undefined, call: CallOptions) {
  const first = await firstNumbers(set, call);
  if (set.length <= MOST_MEMBERS || !columnOf(set, label)) return [...first];
  const varied = await borrow(set.distinct(label, call), (some) => firstNumbers(some, call));
  return [...new Set([...varied, ...first])].slice(0, MOST_MEMBERS);
}

export interface Audited {
  finding: AuditFinding;
  /** The audited tables, with all their rows. */
  tables: readonly Table[];
  label?: string;
}

/** The rows of set `k`. A leaked row comes after its equals in the earlier splits. */
async function rowsOf({ finding, tables, label }: Audited, k: number, call: CallOptions) {
  const { rows, sets, sources = [] } = finding;
  const rowAt = (path: Path, number: number): Row => {
    const table = tables.find((one) => samePath(one.path, path));
    if (!table) throw new Error(`The audit names the table ${path}, which it was not asked about.`);
    return { table, number };
  };
  const [start = k, stop = k + 1] = sets?.subarray(k, k + 2) ?? [];
  const own = await borrow(rows.select({ start, stop }, call), (set) =>
    pickMembers(set, label, call),
  );
  const earlier = sources.flatMap(({ path, positions, indices }) => {
    const number = indices[positions.indexOf(k)];
    return number === undefined ? [] : [rowAt(path, number)];
  });
  return {
    rows: [...earlier, ...own.map((number) => rowAt(rows.path, number))],
    size: earlier.length + stop - start,
  };
}

/** Fills in the members that are rows of one table, with one read for each column. */
function readMembers(
  table: Table,
  members: Member[],
  { finding, label }: Audited,
  call: CallOptions,
) {
  const numbers = members.map(({ number }) => number);
  return borrow(table.select(numbers, call), async (rows) => {
    for (const { name } of columnsToShow(finding, label)) {
      const column = columnOf(rows, name);
      const cells = column ? await readPreviews(rows, column, call) : [];
      for (const [k, member] of members.entries()) member.cells.set(name, cells[k]);
    }
    if (label === undefined || !columnOf(rows, label)) return;
    const labels = toList(await rows.read(label, call)) as Plain[];
    for (const [k, member] of members.entries()) member.label = labels[k];
  });
}

export async function readSets(audited: Audited, start: number, stop: number, call: CallOptions) {
  const found = await Promise.all(range(start, stop).map((k) => rowsOf(audited, k, call)));
  const sets = found.map(
    ({ rows, size }): EqualSet => ({
      members: rows.map((row) => ({ ...row, cells: new Map(), differs: false })),
      size,
    }),
  );
  const all = sets.flatMap(({ members }) => members);
  for (const table of new Set(all.map((member) => member.table))) {
    await readMembers(
      table,
      all.filter((member) => member.table === table),
      audited,
      call,
    );
  }
  for (const { members } of sets) {
    const [first, ...rest] = members.filter(({ label }) => label !== undefined);
    for (const member of rest)
      member.differs = !sameValue(first?.label ?? null, member.label ?? null);
  }
  return sets;
}
