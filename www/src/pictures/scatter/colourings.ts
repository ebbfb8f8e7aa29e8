/** The ways to colour points, and what the colours then mean. */
import type { CallOptions, Column, Meaning, Scalar, Table } from "deckle";
import { looksLikeLabel } from "../../state/labels";
import type { Lane } from "../../state/lanes";
import { isFloat, isNumber, isTime } from "../../text/dtypes";
import { formatElement } from "../../text/values";
import { type Colour, channelRange, colourOf, distinctColour, MISSING, toByte } from "../colours";
import { type Elements, listed, readElements, spell } from "../elements";
import { MOST_SWATCHES, type Swatch } from "../plot/Legend";
import { extent, type Range } from "../plot/range";
import { type Ramp, rampOver } from "../ramp";
import type { Points } from "./points";
import type { Option, Series, SeriesList } from "./series";

/** Integers with more values than this are amounts, unless their column is named as labels are. */
const MOST_LABELS = 30;

export interface Paint {
  colours: Uint32Array;
  /** The value that gave a point its colour. */
  spell?(point: number): string;
  ramp?: Ramp;
  /** How many points the ramp has no colour for. */
  missing?: number;
  labels?: Map<Scalar, Swatch>;
  channels?: Range;
}

interface Painting {
  points: Points;
  /** A legend counts only the points that are drawn. */
  isDrawn(point: number): boolean;
  /** Other points, whose colours' meanings these are to keep to. */
  like?: Paint;
}

export interface Colouring extends Option {
  paint(painting: Painting, call: CallOptions): Promise<Paint>;
}

function coloursOf(length: number, colourAt: (point: number) => Colour): Uint32Array {
  const colours = new Uint32Array(length);
  for (let k = 0; k < length; k++) colours[k] = colourAt(k);
  return colours;
}

function byRamp(elements: Elements, { isDrawn, like }: Painting): Paint {
  const { numbers, at } = elements;
  const ramp = like?.ramp ?? rampOver(elements);
  const colours = coloursOf(numbers.length, (k) => ramp.colour(at(k)));
  const missing = colours.reduce(
    (count, colour, k) => count + Number(colour === MISSING && isDrawn(k)),
    0,
  );
  return { colours, ramp, missing, spell: (k) => spell(elements, k) };
}

function byLabels(elements: Elements, { isDrawn, like }: Painting, meaning?: Meaning): Paint {
  const { dtype, numbers, at } = elements;
  // A map would tell equal bytes apart.
  const labelAt = dtype === "bytes" ? (k: number) => at(k) && spell(elements, k) : at;
  const counts = new Map<Scalar, number>();
  for (let k = 0; k < numbers.length; k++) {
    const label = labelAt(k);
    if (isDrawn(k)) counts.set(label, (counts.get(label) ?? 0) + 1);
  }

  const { compare } = new Intl.Collator("en", { numeric: true });
  const order = (a: Scalar, b: Scalar) =>
    typeof a === "string" ? compare(a, `${b}`) : Number(a) - Number(b);
  const labels = new Map(like?.labels);
  const values = [...counts.keys()].filter((value) => value !== null);
  for (const value of values.length > MOST_SWATCHES ? values : values.sort(order)) {
    if (labels.has(value)) continue;
    const label = formatElement(value, { dtype, meaning });
    labels.set(value, { label, colour: distinctColour(labels.size), count: counts.get(value) });
  }
  if (counts.has(null))
    labels.set(null, { label: "missing", colour: MISSING, count: counts.get(null) });
  const colours = coloursOf(numbers.length, (k) => labels.get(labelAt(k))?.colour ?? MISSING);
  return { colours, labels, spell: (k) => spell(elements, k, meaning) };
}

function isAmount(lane: Lane, { numbers }: Elements): boolean {
  const { dtype, kind, meaning } = lane.band.column;
  if (meaning?.kind === "class") return false;
  if (kind === "categorical" || !(isNumber(dtype) || isTime(dtype))) return false;
  // Counts of a gene are amounts, however few values they have.
  if (isFloat(dtype) || kind === "sparse" || lane.band.count > MOST_LABELS) return true;
  const most = looksLikeLabel(lane) ? 10 * MOST_LABELS : MOST_LABELS;
  const seen = new Set<number>();
  return numbers.some((value) => seen.add(value).size > most);
}

export const bySeries = (series: Series): Colouring => ({
  key: series.key,
  caption: series.caption,
  async paint(painting, call) {
    const { points, like } = painting;
    const elements = await readElements(points.table, series.name, [], call);
    const hasRamp = like ? like.ramp : isAmount(series, elements);
    return hasRamp
      ? byRamp(elements, painting)
      : byLabels(elements, painting, series.band.column.meaning);
  },
});

const byOwner = (owner: string): Colouring => ({
  key: owner,
  caption: owner,
  paint: async ({ points: { owners } }) => ({
    colours: coloursOf(owners.length, (k) => distinctColour(owners[k] ?? -1)),
  }),
});

const byRgb = ({ name, dtype }: Column): Colouring => ({
  key: name,
  caption: name,
  detail: "as colours",
  async paint({ points: { table }, like }, call) {
    const elements = await readElements(table, name, [], call);
    const channels = like?.channels ?? channelRange(dtype, extent(elements.numbers));
    const byte = (at: number) => toByte(elements.numbers[at] as number, channels);
    return {
      channels,
      colours: coloursOf(table.length, (k) =>
        colourOf(byte(3 * k), byte(3 * k + 1), byte(3 * k + 2)),
      ),
      spell: (k) => `[${[0, 1, 2].map((channel) => spell(elements, 3 * k + channel)).join(", ")}]`,
    };
  },
});

/** For a histogram of classes, as a hierarchy's `y` is. */
const byCommonest = ({ name, shape: [, classes = 0] }: Column): Colouring => ({
  key: name,
  caption: `label ${name}`,
  detail: "the commonest",
  async paint(painting, call) {
    const { table } = painting.points;
    const { numbers } = await readElements(table, name, [], call);
    const commonest = Int32Array.from({ length: table.length }, (_, k) => {
      const counts = numbers.subarray(k * classes, (k + 1) * classes);
      return counts.indexOf(Math.max(...counts));
    });
    return byLabels(
      listed("int32", table.length, (k) => commonest[k] ?? null),
      painting,
    );
  },
});

const NOTHING: Colouring = {
  key: "",
  caption: "nothing",
  paint: async ({ points: { table } }) => ({
    colours: new Uint32Array(table.length).fill(distinctColour(0)),
  }),
};

/** The colourings that are not by one series, the most telling first. */
export function otherColourings(
  { columns, layout }: Table,
  owner: string | undefined,
): Colouring[] {
  const matrices = columns.filter(({ shape }) => shape.length === 2);
  return [
    ...(owner ? [byOwner(owner)] : []),
    ...matrices.filter(({ name, shape }) => /rgb|colou?r/i.test(name) && shape[1] === 3).map(byRgb),
    ...matrices.filter(({ name }) => name === "y" && layout === "superpoint").map(byCommonest),
    NOTHING,
  ];
}

/** The series most worth a colour. A table's last column is more often its target than its first. */
export function usualSeries(list: SeriesList, axes: readonly Series[]): Series | undefined {
  const unused = list.narrow.filter(({ name }) => axes.every((axis) => axis.name !== name));
  const isQuantity = ({ band: { column, plane } }: Lane) =>
    isNumber(column.dtype) && (!plane || column.axes?.[plane.across]?.labels);
  return unused.findLast(looksLikeLabel) ?? unused.findLast(isQuantity);
}
