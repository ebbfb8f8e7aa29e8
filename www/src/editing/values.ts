/** Which cells can be edited, as what text, and the values that are offered for them. */
import { type CallOptions, type Plain, type Scalar, type Table, toList } from "deckle";
import { type Lane, laneAxes } from "../state/lanes";
import type { Store } from "../state/store";
import { borrow, goesByPosition } from "../state/tables";
import { elementForm } from "../stats/bars";
import { elementsPerRow, isInteger } from "../text/dtypes";
import { formatCount } from "../text/format";
import { namedValues, parseElement, parseJson, spellElement, spellJson } from "../text/typed";

const MOST_ELEMENTS = 2000;
/** So few different texts are labels, even if none repeats. */
const FEW = 12;

/** Why a table's rows cannot be edited, if they cannot. */
export const refusalOfRows = (table: Table) =>
  goesByPosition(table)
    ? "Groups are made from other rows. Edit those, and group again."
    : undefined;

/** Why a lane's cells cannot be edited, if they cannot. */
export function refusalOfLane(lane: Lane): string | undefined {
  if (lane.band.isSize) return "A size is the count of a row's items, and cannot be set.";
  const isBinary = lane.band.media || elementForm(lane).dtype === "bytes";
  return isBinary ? "Pictures, sounds and bytes cannot be edited here." : undefined;
}

/** Whether a cell is more than one element, and so is typed as JSON. */
export const isNested = ({ band: { column } }: Lane) =>
  Boolean(column.items) || /^(object|complex)/.test(column.dtype);

export const parseCell = (text: string, lane: Lane) =>
  isNested(lane) ? parseJson(text, elementForm(lane).dtype) : parseElement(text, lane.band.column);

/** The cell of a table with one row, as it would be typed, or `null` if it is missing. */
export async function readTyped(one: Table, lane: Lane, call: CallOptions): Promise<string | null> {
  const { column } = lane.band;
  const [size = 0] = column.items ? await one.sizes(column.name, call) : [];
  if (size * elementsPerRow(column.items ?? column) > MOST_ELEMENTS) {
    throw new Error(
      `This list has more than ${formatCount(MOST_ELEMENTS)} values. Press “Items” to edit them one by one.`,
    );
  }
  const rows = toList(await one.read(column.name, { axes: laneAxes(lane), ...call }));
  const [value = null] = (rows as unknown[]).flat(column.shape.length - 1) as Plain[];
  if (value === null) return null;
  return isNested(lane)
    ? spellJson(value, elementForm(lane))
    : spellElement(value as Scalar, column);
}

async function knownValues(store: Store, table: Table, lane: Lane, call: CallOptions) {
  const { column } = lane.band;
  if (isNested(lane)) return [];
  if (column.dtype === "bool") return [true, false];
  const named = isInteger(column.dtype) ? namedValues(column) : [];
  if (named.length) return named.map(({ value }) => value);
  if (column.kind === "categorical") {
    const values = await borrow(table.select(0, call), (one) => one.read(column.name, call));
    return values.kind === "categorical" ? (toList(values.categories) as Scalar[]) : [];
  }
  if (column.dtype !== "str") return [];
  // The rows shown may all have one label, which is the very one to be changed.
  const whole = store.shown.value?.chain.find(
    (own) => own.layout === table.layout && own.columns.some(({ name }) => name === column.name),
  );
  const sources = new Set([whole ?? table, table].filter(store.scansUnasked));
  const labels: Scalar[] = [];
  for (const source of sources) {
    const { top = [], distinct = Infinity, count } = await store.statsOf(source, lane.name, call);
    if (distinct <= count / 2 || distinct <= FEW) labels.push(...top.map(({ value }) => value));
  }
  return labels;
}

/** A lane's categories, classes or common labels, as they would be typed. */
export async function readOffers(store: Store, table: Table, lane: Lane, call: CallOptions) {
  const values = await knownValues(store, table, lane, call);
  return [...new Set(values.map((value) => spellElement(value, lane.band.column)))];
}
