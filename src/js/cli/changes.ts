// The first changed cells of a diff, each with its old and its new value.
import type { Column, Diff, Label, Plain, Table } from "deckle";
import { exactCells, innermost, isFields, shortText } from "./cells.js";
import { cut } from "./grid.js";
import { rowNumbers } from "./tables.js";

/** How much of a text is shown before its first difference, and how much in all. */
const [LEAD, SHOWN] = [12, 40];

export interface Change {
  column: string;
  /** The values of the row's key. */
  key: Plain[];
  oldRow: number;
  newRow: number;
  /** Within a list, a tensor or a record: the way to the first element that differs. */
  at: (number | string)[];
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
    const difference = firstDifference(await cellOf(before, column), await cellOf(after, column));
    changes.push({ column, key: keys, oldRow, newRow, ...difference });
  }
  return changes;
}

/** The row's key, the place in the row, and the two values. */
export function describeChange(change: Change, diff: Diff, key: string[]): string[] {
  const [before, after] = [diff.before, diff.changed].map(({ columns }) =>
    columns.find(({ name }) => name === change.column),
  );
  const place = change.at.map((step, depth) =>
    typeof step === "string" ? `.${step}` : `[${labelAt(after, depth, step)}]`,
  );
  const [old, now] = fromFirstDifference(change.old, change.new);
  // A float32's 0.1 is not a float64's, and only all their digits show that.
  const looksAlike = spell(old, before) === spell(now, after);
  return [
    key.map((name, k) => `${name}=${spell(change.key[k] as Plain)}`).join(" "),
    change.column + place.join(""),
    looksAlike ? `${spell(old)} -> ${spell(now)}` : `${spell(old, before)} -> ${spell(now, after)}`,
  ];
}

/** A key may also be named by a label or by the end of its name, which `extract` makes a column of. */
async function cellOf(row: Table, name: string): Promise<Plain> {
  const table = await row.extract([name]);
  const [cell = null] = await exactCells(table, table.columns[0] as Column);
  return cell;
}

function labelAt(column: Column | undefined, depth: number, position: number): Label {
  return column?.axes?.[depth + 1]?.labels?.[position] ?? position;
}

function spell(value: Plain, column?: Column): string {
  if (typeof value === "string") return cut(JSON.stringify(value), SHOWN);
  if (Array.isArray(value)) return cut(`(${value.length}) ${shortText(value)}`, SHOWN);
  return cut(shortText(value, column && { ...innermost(column), shape: [] }), SHOWN);
}

/** Two long texts that start alike would look the same once they are cut. */
function fromFirstDifference(old: Plain, now: Plain): [Plain, Plain] {
  if (typeof old !== "string" || typeof now !== "string") return [old, now];
  const [before, after] = [[...old], [...now]];
  const differing = before.findIndex((character, at) => character !== after[at]);
  const start = (differing < 0 ? before.length : differing) - LEAD;
  if (start <= LEAD) return [old, now];
  return [`…${before.slice(start).join("")}`, `…${after.slice(start).join("")}`];
}

type Difference = Pick<Change, "at" | "old" | "new">;

/** Only says where to look: whether the cell differs is the diff's word. */
function firstDifference(old: Plain, now: Plain): Difference {
  return within(old, now) ?? { at: [], old, new: now };
}

function within(old: Plain, now: Plain): Difference | undefined {
  const isLikeLists = Array.isArray(old) && Array.isArray(now) && old.length === now.length;
  if (!isLikeLists && !(isFields(old) && isFields(now))) {
    return isSame(old, now) ? undefined : { at: [], old, new: now };
  }
  const steps = isLikeLists ? old.keys() : Object.keys(Object.assign({}, old, now));
  for (const step of steps) {
    const inner = within(Object(old)[step] ?? null, Object(now)[step] ?? null);
    if (inner) return { ...inner, at: [step, ...inner.at] };
  }
  return undefined;
}

function isSame(old: Plain, now: Plain): boolean {
  if (old instanceof Uint8Array && now instanceof Uint8Array) return Buffer.compare(old, now) === 0;
  const isMissing = (value: Plain) => value === null || Number.isNaN(value);
  return old === now || (isMissing(old) && isMissing(now));
}
