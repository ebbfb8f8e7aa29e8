/** The keys and one figure of an aggregate, ready to draw. */
import type { CallOptions, Column, Table } from "deckle";
import { borrow, wholeColumn } from "../../state/tables";
import { isFloat, isNumber, isTime } from "../../text/dtypes";
import { formatCount, plural } from "../../text/format";
import { millisecondsOf } from "../../text/times";
import { formatElement } from "../../text/values";
import { type Elements, readElements } from "../elements";
import type { Lines } from "../line/lines";
import type { Sample } from "../line/samples";
import { extent, padded } from "../plot/range";

const MOST_GROUPS = 200_000;

export interface Groups {
  keys: { column: Column; values: Elements }[];
  figure: { column: Column; values: Elements };
  /** How many groups there are, of which only the first may have been read. */
  total: number;
}

const isSingle = ({ kind, shape }: Column) => kind !== "ragged" && shape.length === 1;

/** Whether its values lie along a scale. Classes and categories are only named by their numbers. */
export const isOrdered = (column: Column) =>
  isSingle(column) &&
  column.kind === "dense" &&
  (isNumber(column.dtype) || isTime(column.dtype)) &&
  !column.members &&
  column.meaning?.kind !== "class";

/** An aggregate's keys, and the other columns that can be drawn. */
export function partsOf(table: Table) {
  const { steps, columns } = table;
  const step = steps.findLast(({ op }) => op === "aggregate");
  const names = step?.op === "aggregate" ? step.by : [];
  const keys = names.flatMap((key) => wholeColumn(table, key) ?? []);
  const isFigure = (column: Column) =>
    isSingle(column) && column.kind === "dense" && isNumber(column.dtype) && !keys.includes(column);
  return {
    keys: keys.filter((key) => isSingle(key) && key.kind !== "record"),
    figures: columns.filter(isFigure),
  };
}

export function readGroups(
  table: Table,
  keys: readonly Column[],
  figure: Column,
  call: CallOptions,
) {
  return borrow(table.select({ stop: MOST_GROUPS }, call), async (rows): Promise<Groups> => {
    const read = async (column: Column) => ({
      column,
      values: await readElements(rows, column.name, [], call),
    });
    return {
      keys: await Promise.all(keys.map(read)),
      figure: await read(figure),
      total: table.length,
    };
  });
}

export const spellAt = ({ column, values }: Groups["figure"], row: number) =>
  formatElement(values.at(row), column);

export function noteOnCut({ figure, total }: Groups): string {
  const drawn = figure.values.numbers.length;
  return drawn < total
    ? `The first ${formatCount(drawn)} of ${plural(total, "group")} are drawn.`
    : "";
}

/** A figure along its one key, in the key's order, and the row at each place on that axis. */
export function toLines(groups: Groups, key: Groups["figure"]) {
  const { figure } = groups;
  const { name, dtype, zone } = key.column;
  const isDates = dtype.startsWith("datetime");
  const places = key.values.numbers.map((value) =>
    isDates ? millisecondsOf(value, dtype) : value,
  );
  const placeOf = (row: number) => places[row] ?? Number.NaN;
  const rows = [...places.keys()].filter((row) => Number.isFinite(placeOf(row)));
  rows.sort((a, b) => placeOf(a) - placeOf(b));

  const samples: Sample[] = [];
  const rowAt = new Map<number, number>();
  let gaps = 0;
  for (const row of rows) {
    const value = figure.values.numbers[row] ?? Number.NaN;
    if (Number.isFinite(value)) {
      samples.push({ position: placeOf(row), value, exact: figure.values.at(row), gaps });
      // Of keys that floats cannot tell apart, the readout finds the first.
      if (!rowAt.has(placeOf(row))) rowAt.set(placeOf(row), row);
    } else gaps++;
  }
  const keyless = places.length - rows.length;
  const unit = isDates ? zone && "UTC" : /\[(.*)\]/.exec(dtype)?.[1];
  const along = unit ? `${name} (${unit})` : name;
  const lines: Lines = {
    title: figure.column.name,
    along,
    length: rows.length,
    axis: {
      title: along,
      range: padded(extent(places)),
      isDates,
      isWhole: !isFloat(dtype),
    },
    lines: [{ title: figure.column.name, dtype: figure.column.dtype, samples, missing: gaps }],
    place: (position) => [name, spellAt(key, rowAt.get(position) ?? 0)],
    notes: [
      noteOnCut(groups),
      keyless ? `Left out: ${plural(keyless, "group")} whose key is missing or infinite.` : "",
    ],
  };
  return { lines, rowAt };
}
