/** Points as positions and colours, ready to draw. */
import { type CallOptions, type Column, type Plain, type Table, toList } from "deckle";
import { looksLikeLabel } from "../state/labels";
import { type Lane, Lanes, laneAxes } from "../state/lanes";
import { isFloat, isNumber } from "../text/dtypes";
import { formatValue } from "../text/values";
import { distinctColour, MISSING, type Rgb, rampColour } from "./colours";
import { extent, readNumbers } from "./numbers";
import type { Points } from "./points";

export interface Layer {
  /** The x, y and perhaps z of every point. */
  coordinates: Float64Array[];
  colours: Uint8ClampedArray;
  owners: Float64Array;
}

/** What the colours mean. The first layer fills it in, and later ones keep to it. */
export interface Scale {
  range?: [number, number];
  labels?: Map<string, number>;
}

type Colouring = (
  points: Points,
  scale: Scale,
  call: CallOptions,
) => Promise<(point: number) => Rgb>;

const MOST_COMPONENTS = 16;
const MOST_LABELS = 30;

/** The lanes with one value for each point. */
export function seriesOf(points: Table): Lane[] {
  const lanes = new Lanes(points);
  return lanes.bands
    .filter(
      ({ column, isSize }) => !isSize && column.dtype !== "object" && column.kind !== "sparse",
    )
    .flatMap((band) => lanes.of(band, MOST_COMPONENTS));
}

function byLabels(labels: readonly string[], scale: Scale) {
  const order = new Intl.Collator("en", { numeric: true }).compare;
  scale.labels ??= new Map([...new Set(labels)].sort(order).map((label, k) => [label, k]));
  return (point: number) => distinctColour(scale.labels?.get(labels[point] ?? "") ?? -1);
}

const byGroup: Colouring =
  async ({ owners }) =>
  (point) =>
    distinctColour(owners[point] ?? -1);

const byRgb =
  ({ name, dtype }: Column): Colouring =>
  async ({ table }, _, call) => {
    const values = await readNumbers(table, name, [], call);
    const factor = isFloat(dtype) && extent(values)[1] <= 1 ? 255 : 1;
    const channel = (at: number) => (values[at] ?? 0) * factor;
    return (point) => [channel(3 * point), channel(3 * point + 1), channel(3 * point + 2)];
  };

/** For a histogram of classes, as a hierarchy's `y` is. */
const byCommonest =
  ({ name }: Column): Colouring =>
  async ({ table }, scale, call) => {
    const rows = toList(await table.read(name, call)) as number[][];
    return byLabels(
      rows.map((counts) => `${counts.indexOf(Math.max(...counts))}`),
      scale,
    );
  };

const bySeries =
  (lane: Lane): Colouring =>
  async ({ table }, scale, call) => {
    const { name, dtype, kind } = lane.band.column;
    if (isNumber(dtype) && kind !== "categorical" && !scale.labels) {
      const values = await readNumbers(table, name, laneAxes(lane), call);
      if (scale.range || isFloat(dtype) || new Set(values).size > MOST_LABELS) {
        const range = scale.range ?? extent(values);
        scale.range = range;
        return (point) => rampColour(values[point] ?? Number.NaN, range);
      }
    }
    const values = toList(await table.read(name, { axes: laneAxes(lane), ...call })) as Plain[];
    return byLabels(
      (values as unknown[]).flat(8).map((value) => formatValue(value as Plain, { dtype })),
      scale,
    );
  };

/** The ways to colour these points by name, the most telling first. */
export function colouringsOf(points: Table, group: string | undefined, used: readonly Lane[]) {
  const colourings = new Map<string, Colouring>(group ? [[group, byGroup]] : []);
  for (const column of points.columns) {
    const { name, shape } = column;
    if (/rgb|colou?r/i.test(name) && shape.length === 2 && shape[1] === 3)
      colourings.set(name, byRgb(column));
    if (name === "y" && shape.length === 2 && points.layout === "superpoint") {
      colourings.set("label y", byCommonest(column));
    }
  }
  const merit = (lane: Lane) =>
    (looksLikeLabel(lane) ? 2 : 0) + (used.some(({ name }) => name === lane.name) ? -1 : 0);
  const series = seriesOf(points).filter(({ name }) => !(group && name === "group"));
  // Reversed, as a table's last column is more often its target than its first.
  for (const lane of series.reverse().sort((a, b) => merit(b) - merit(a))) {
    if (!colourings.has(lane.title)) colourings.set(lane.title, bySeries(lane));
  }
  return colourings.set("nothing", async () => () => distinctColour(0));
}

export async function readLayer(
  points: Points,
  axes: readonly Lane[],
  colouring: Colouring | undefined,
  scale: Scale,
  call: CallOptions,
): Promise<Layer> {
  const coordinates = [];
  for (const lane of axes) {
    coordinates.push(await readNumbers(points.table, lane.band.column.name, laneAxes(lane), call));
  }
  const colourOf = await colouring?.(points, scale, call);
  const colours = new Uint8ClampedArray(3 * points.table.length);
  for (let k = 0; k < points.table.length; k++) colours.set(colourOf?.(k) ?? MISSING, 3 * k);
  return { coordinates, colours, owners: points.owners };
}
