/** An axis, and the ticks that fit along it. */
import { least, tickStep, ticks } from "d3-array";
import { type ScaleLinear, scaleUtc } from "d3-scale";
import type { Range } from "./range";

export type Scale = ScaleLinear<number, number>;

export interface Axis {
  title: string;
  range: Range;
  /** For a vertical axis whose values grow downwards, as an image's do. */
  runsDown?: boolean;
  /** For an axis of positions, which has no tick between two of them. */
  isWhole?: boolean;
  /** For an axis of milliseconds since 1970, which has its ticks at round dates in UTC. */
  isDates?: boolean;
  /** What the positions from 0 are called, in place of their numbers. */
  names?: readonly string[];
}

export interface Ticks {
  /** The axis's title, and whatever was taken out of the labels to keep them short. */
  title: string;
  marks: { place: number; label: string }[];
}

/** The characters in a number's label, and in a name's. */
const NUMBER_ROOM = 6;
const NAME_ROOM = 18;
const DATE_ROOM = 12;

const DAY = 86_400_000;
/** For ticks that are at least so far apart, the part of an ISO time that tells them apart. */
const DATE_PARTS = [
  [365 * DAY, 0, 4],
  [28 * DAY, 0, 7],
  [DAY, 0, 10],
  [60_000, 5, 16],
  [1000, 11, 19],
  [0, 11, 23],
] as const;

/** An axis of cells, each a unit wide and centred on its position. */
export const cellAxis = (title: string, names: readonly string[]): Axis => ({
  title,
  names,
  range: [-0.5, Math.max(1, names.length) - 0.5],
});

const longest = (labels: readonly string[]) =>
  labels.reduce((most, { length }) => Math.max(most, length), 0);

/** How many characters a label may have. It does not change with the zoom, so no margin does. */
export const labelRoom = ({ names, isDates }: Axis) =>
  names ? Math.min(NAME_ROOM, longest(names)) : isDates ? DATE_ROOM : NUMBER_ROOM;

const magnitude = (value: number) => Math.floor(Math.log10(Math.abs(value)));

const power = (exponent: number) => Number(`1e${exponent}`);

/** Evenly spaced values, each with as many decimals as their spacing needs. */
function spell(values: readonly number[], step: number): string[] {
  const decimals = Math.min(100, Math.max(0, -magnitude(step * 1.01)));
  return values.map((value) => value.toFixed(decimals).replace("-", "−"));
}

/** Labels that are too long lose their common leading digits, and then a power of ten. */
function shorten(values: readonly number[], step: number): { labels: string[]; note: string } {
  const inmost = least(values, (value) => Math.abs(value)) ?? 0;
  const reach = (numbers: readonly number[]) => Math.max(0, ...numbers.map(Math.abs));
  const fits = (numbers: readonly number[]) =>
    reach(numbers) < 1e21 && longest(spell(numbers, step)) <= NUMBER_ROOM;
  if (fits(values)) return { labels: spell(values, step), note: "" };

  const unit = power(magnitude(step * values.length) + 1);
  const isFarOut = Math.abs(inmost) > 1000 * step;
  const offset = isFarOut ? Number((Math.trunc(inmost / unit) * unit).toPrecision(15)) : 0;
  const rest = values.map((value) => Math.round((value - offset) / step) * step);
  const exponent = fits(rest) ? 0 : magnitude(reach(rest));
  const scaled = rest.map((value) => value / power(exponent));
  const notes = [
    exponent && `× 1e${exponent}`,
    offset && `${offset < 0 ? "−" : "+"} ${Math.abs(offset)}`,
  ];
  return { labels: spell(scaled, step / power(exponent)), note: notes.filter(Boolean).join(" ") };
}

/** What the labels leave out of the first tick's date goes into the title. */
function dateTicks(title: string, scale: Scale, count: number): Ticks {
  const dates = scaleUtc(scale.domain(), scale.range()).ticks(count);
  const [first, second] = dates;
  const step = first && second ? Number(second) - Number(first) : DAY;
  const [, start, stop] = DATE_PARTS.find(([least]) => step >= least) ?? [];
  const marks = dates.map((date) => ({
    place: scale(Number(date)),
    label: date.toISOString().slice(start, stop).replace("T", " "),
  }));
  return {
    title: first && start ? `${title}, from ${first.toISOString().slice(0, 10)}` : title,
    marks,
  };
}

/** About `count` ticks at round values, among those that the scale has in view. */
export function ticksOf(
  { title, names, isWhole, isDates }: Axis,
  scale: Scale,
  count: number,
): Ticks {
  if (isDates) return dateTicks(title, scale, count);
  const [low = 0, high = 1] = scale.domain().toSorted((a, b) => a - b);
  const arePositions = names || isWhole;
  const values = ticks(low, high, count).filter(
    (value) => !arePositions || Number.isInteger(value),
  );
  const step = Math.max(tickStep(low, high, count), arePositions ? 1 : 0);
  const { labels, note } = names
    ? { labels: values.map((position) => names[position]), note: "" }
    : shorten(values, step);
  const marks = values.flatMap((value, k) => {
    const label = labels[k];
    return label === undefined ? [] : { place: scale(value), label };
  });
  return { title: note ? `${title} (${note})` : title, marks };
}
