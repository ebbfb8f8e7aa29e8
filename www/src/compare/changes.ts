/** The old and the new value of the cells that changed, for one page of rows. */
import { bisectLeft } from "d3-array";
import { type CallOptions, type Column, type Diff, type Plain, type Table, toList } from "deckle";
import { readPreviews } from "../grid/previews";
import { mediaOf } from "../state/media";
import { borrow, columnOf, readRowNumbers } from "../state/tables";
import { differences, fromFirstChange } from "../text/differences";
import { elementsPerRow, formatType } from "../text/dtypes";
import { plural } from "../text/format";
import { formatValue } from "../text/values";

const MOST_COLUMNS = 20;
/** A larger value is not searched for the place of its change. */
const MOST_ELEMENTS = 250_000;

interface CellChange {
  before: string;
  after: string;
  /** In a list, an array or a record: the first place that differs, and how many others do. */
  place?: string;
  others?: number;
}

export interface ChangedColumn {
  before: Column;
  after: Column;
  /** For each row, its change, or the text that stayed. */
  cells: (CellChange | string)[];
}

/** The two versions of a column, in the same rows. */
type Versions = readonly [rows: Table, column: Column][];

function readValue(rows: Table, column: Column, row: number, call: CallOptions) {
  return borrow(rows.select(row, call), async (one) => {
    const [size = 1] = column.items ? await one.sizes(column.name, call) : [];
    if (size * elementsPerRow(column.items ?? column) > MOST_ELEMENTS) return undefined;
    return (toList(await one.read(column.name, call)) as Plain[])[0];
  });
}

/** A preview has only a value's first elements, among which the change may not be. */
async function changeWithin(versions: Versions, row: number, call: CallOptions) {
  const [old, now] = await Promise.all(versions.map((own) => readValue(...own, row, call)));
  if (old === undefined || now === undefined) return undefined;
  const [first, ...rest] = differences(old, now);
  if (!first?.place) return undefined;
  const [before = "", after = ""] = versions.map(([, column], k) =>
    formatValue(k ? first.after : first.before, { ...(column.items ?? column), shape: [] }),
  );
  return { before, after, place: first.place, others: rest.length };
}

async function readColumn(versions: Versions, isChanged: boolean[], call: CallOptions) {
  const previews = await Promise.all(versions.map((own) => readPreviews(...own, call)));
  const isNested = versions.every(
    ([, column]) =>
      !mediaOf(column) && (column.shape.length > 1 || column.items || column.kind === "record"),
  );
  const cells: ChangedColumn["cells"] = [];
  for (const [row, changed] of isChanged.entries()) {
    const [old = "", now = ""] = previews.map((own) => {
      const { text = "", size } = own[row] ?? {};
      return changed && size !== undefined ? `${text} (${plural(size, "item")})` : text;
    });
    if (!changed) {
      cells.push(now);
      continue;
    }
    const change = (isNested && (await changeWithin(versions, row, call))) || {
      before: old,
      after: now,
    };
    // 0.1 as a float32 is not 0.1 as a float64, though both are spelled alike.
    const types = versions.map(([, column]) =>
      change.before === change.after ? ` (${formatType(column)})` : "",
    );
    const [before, after] = fromFirstChange(change.before + types[0], change.after + types[1]);
    cells.push({ ...change, before, after });
  }
  return cells;
}

/** The rows at some positions of `diff.changed`, in the columns in which any of them changed. */
export function readChanges(
  diff: Diff,
  positions: number[],
  keys: readonly string[],
  only: string | undefined,
  call: CallOptions,
) {
  const changedIn = (name: string) => {
    const all = diff.cells[name] ?? [];
    return positions.map((position) => all[bisectLeft(all, position)] === position);
  };
  const names = diff.columns
    .filter(({ name, change }) => change === "values" && (only ?? name) === name)
    .map(({ name }) => name)
    .filter((name) => changedIn(name).includes(true));

  return borrow(diff.before.select(positions, call), (old) =>
    borrow(diff.changed.select(positions, call), async (now) => {
      const columns: ChangedColumn[] = [];
      for (const name of [...keys, ...names.slice(0, MOST_COLUMNS)]) {
        const [before, after] = [columnOf(old, name), columnOf(now, name)];
        if (!before || !after) continue;
        const versions: Versions = [
          [old, before],
          [now, after],
        ];
        const isChanged = keys.includes(name) ? positions.map(() => false) : changedIn(name);
        columns.push({ before, after, cells: await readColumn(versions, isChanged, call) });
      }
      const numbers = await readRowNumbers(now, positions[0] ?? 0, call);
      return { positions, numbers, columns, unshown: Math.max(0, names.length - MOST_COLUMNS) };
    }),
  );
}
