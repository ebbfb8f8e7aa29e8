// The first changed cells of a diff, each with its old and its new value.
import type { Column, Diff, Plain, Table } from "deckle";
import { shortText } from "./cells.js";
import { exactCells } from "./exact-cells.js";
import { differences, fromFirstChange, innermost } from "./from-page.js";
import { cut } from "./grid.js";
import { rowNumbers } from "./tables.js";

/** The width of a value, which leaves room past the start that two texts share. */
const SHOWN = 64;

export interface Change {
  column: string;
  /** The values of the row's key. */
  key: Plain[];
  oldRow: number;
  newRow: number;
  /** Within a list, a tensor or a record: the first element that differs, such as `[3].content`. */
  at: string;
  old: Plain;
  new: Plain;
}

/** Takes the first cell of each changed column before the second of any, so that none hides another. */
export async function firstChanges(diff: Diff, key: string[], most: number): Promise<Change[]> {
  const cells = Object.entries(diff.cells).flatMap(([column, positions]) =>
    Array.from(positions.subarray(0, most), (position, rank) => ({ column, position, rank })),
  );
  const chosen = cells.sort((one, other) => one.rank - other.rank).slice(0, most);
  const changes: Change[] = [];
  for (const { column, position } of chosen.sort((one, other) => one.position - other.position)) {
    const [before, after] = [
      await diff.before.select(position),
      await diff.changed.select(position),
    ];
    const keys: Plain[] = [];
    for (const name of key) keys.push(await cellOf(after, name));
    const [[oldRow = 0], [newRow = 0]] = [await rowNumbers(before, 1), await rowNumbers(after, 1)];
    const [old, now] = [await cellOf(before, column), await cellOf(after, column)];
    const [first = { place: "", before: old, after: now }] = differences(old, now);
    changes.push({
      column,
      key: keys,
      oldRow,
      newRow,
      at: first.place,
      old: first.before,
      new: first.after,
    });
  }
  return changes;
}

/** The row's key, the place in the row, and the two values. */
export function describeChange(change: Change, diff: Diff, key: string[]): string[] {
  const [before, after] = [diff.before, diff.changed].map(({ columns }) =>
    columns.find(({ name }) => name === change.column),
  );
  const [old, now] =
    typeof change.old === "string" && typeof change.new === "string"
      ? fromFirstChange(change.old, change.new)
      : [change.old, change.new];
  // A float32's 0.1 is not a float64's, and only all their digits show that.
  const looksAlike = spell(old, before) === spell(now, after);
  return [
    key.map((name, k) => `${name}=${spell(change.key[k] as Plain)}`).join(" "),
    change.column + labelled(change.at, after),
    looksAlike ? `${spell(old)} -> ${spell(now)}` : `${spell(old, before)} -> ${spell(now, after)}`,
  ];
}

/** A key may also be named by a label or by the end of its name, which `extract` makes a column of. */
async function cellOf(row: Table, name: string): Promise<Plain> {
  const table = await row.extract([name]);
  const [cell = null] = await exactCells(table, table.columns[0] as Column);
  return cell;
}

/** With a label for the first position where there is one, as in `[CD3E]`. */
function labelled(at: string, column: Column | undefined): string {
  const labels = column?.axes?.[1]?.labels;
  return at.replace(/^\[(\d+)\]/, (_, position) => `[${labels?.[position] ?? position}]`);
}

function spell(value: Plain, column?: Column): string {
  if (typeof value === "string") return cut(JSON.stringify(value), SHOWN);
  if (Array.isArray(value)) return cut(`(${value.length}) ${shortText(value)}`, SHOWN);
  return cut(shortText(value, column && { ...innermost(column), shape: [] }), SHOWN);
}
