/** Statistics as bars, each with the filter that picks its rows. */
import type { Form, Histogram, Scalar, Stats, Summary } from "deckle";
import type { Lane } from "../state/lanes";
import { innermost, isInteger, isNumber, isTime } from "../text/dtypes";
import { digitsToTellApart, formatRough, plural } from "../text/format";
import { filterLiteral } from "../text/names";
import { ticksPerSecond } from "../text/times";
import { formatElement, formatScalar } from "../text/values";

export interface Bars {
  kind: "values" | "ranges" | "lengths";
  bars: { label: string; count: number }[];
  /** What stands under the left and right ends. */
  ends: [string, string];
  /** The filter for some of the bars, given by their ascending positions. */
  filter(picked: readonly number[]): string;
}

const LENGTH: Form = { kind: "dense", dtype: "int64", shape: [] };

export const elementForm = (lane: Lane) => innermost(lane.band.column);

const byValue = (a: { value: Scalar }, b: { value: Scalar }) => Number(a.value) - Number(b.value);

/** A value as a filter reads it. Years and months have no one length, and so are counted. */
function spell(value: Scalar, { dtype, zone }: Form): string {
  if (!isTime(dtype) || /^timedelta64\[[YM]\]/.test(dtype)) return filterLiteral(value);
  const text = formatScalar(value, dtype, zone);
  const toFirstDay = { "datetime64[Y]": "-01-01", "datetime64[M]": "-01" }[dtype as string];
  return filterLiteral(text + (toFirstDay ?? ""));
}

function valueBars(stats: Stats, form: Form, name: string, most: number): Bars {
  const { top = [], distinct } = stats;
  const values = isNumber(form.dtype) ? top.toSorted(byValue) : top.slice(0, most);
  const bars = values.map(({ value, count }) => ({ label: formatElement(value, form), count }));
  return {
    kind: "values",
    bars,
    ends: isNumber(form.dtype)
      ? [bars[0]?.label ?? "", bars.at(-1)?.label ?? ""]
      : [distinct === undefined ? "many values" : plural(distinct, "value"), ""],
    filter(picked) {
      const list = picked.map((k) => spell(values[k]?.value ?? null, form));
      return list.length === 1 ? `${name} == ${list}` : `${name} in [${list.join(", ")}]`;
    },
  };
}

/** The edges of bins as values of their type: for a whole type, each bin's least value. */
function edgesOf({ edges }: Histogram, { dtype }: Form): (number | bigint)[] {
  const isWhole = isInteger(dtype) || isTime(dtype);
  return edges.map((edge) => (isWhole ? BigInt(Math.ceil(edge)) : edge));
}

/** Spells values only as finely as it takes to tell the bins apart. */
function roughSpeller({ edges }: Histogram, form: Form) {
  const [first = 0, second = 0] = edges;
  const digits = digitsToTellApart(edges);
  const tick = isTime(form.dtype) ? ticksPerSecond(form.dtype) : 1n;
  const grain = second - first >= 10 * Number(tick) ? tick : 1n;
  return (value: number | bigint | null) => {
    if (value === null) return "";
    if (isInteger(form.dtype)) return `${value}`;
    if (!isTime(form.dtype)) return formatRough(Number(value), digits);
    return formatElement(BigInt(value) - (BigInt(value) % grain), form);
  };
}

function rangeBars({ min, max }: Summary, histogram: Histogram, form: Form, name: string): Bars {
  const edges = edgesOf(histogram, form);
  const rough = roughSpeller(histogram, form);
  const edge = (k: number) => edges[k] ?? null;
  return {
    kind: "ranges",
    bars: histogram.counts.map((count, k) => ({
      label: `[${rough(edge(k))}, ${rough(edge(k + 1))})`,
      count,
    })),
    ends: [rough(min), rough(max)],
    filter(picked) {
      const starts = picked.filter((k) => !picked.includes(k - 1));
      const stops = picked.filter((k) => !picked.includes(k + 1)).map((k) => k + 1);
      const tests = starts.map((start, run) => {
        const [low, high] = [edge(start), edge(stops[run] ?? start)];
        return `${name} >= ${spell(low, form)} and ${name} < ${spell(high, form)}`;
      });
      return tests.join(" or ");
    },
  };
}

function barsOfElements(stats: Stats, lane: Lane, most: number): Bars | undefined {
  const { top, distinct, histogram, lengths, min, max, count } = stats;
  const [form, name] = [elementForm(lane), lane.expression];
  // Bars are there to be clicked, and a filter cannot spell bytes.
  if (form.dtype === "bytes") return undefined;
  const isMostlyUnique = distinct === undefined || (distinct > 20 && distinct > 0.9 * count);
  // In a filter, the length of a ragged row is its count of items.
  if (lengths?.histogram && isMostlyUnique && !lane.band.column.items) {
    const bars = rangeBars(lengths, lengths.histogram, LENGTH, `len(${name})`);
    const [shortest, longest] = bars.ends;
    const range = shortest === longest ? shortest : `${shortest} to ${longest}`;
    return { ...bars, kind: "lengths", ends: [`length ${range}`, ""] };
  }
  const isFew = distinct === top?.length && Number(max) - Number(min) < most;
  if (top?.length && (!histogram || isFew)) return valueBars(stats, form, name, most);
  return histogram?.counts.length ? rangeBars(stats, histogram, form, name) : undefined;
}

/** The bars of a lane, with at `most` so many single values, or `undefined` if it has none. */
export function barsOf(stats: Stats, lane: Lane, most = Infinity): Bars | undefined {
  const bars = barsOfElements(stats, lane, most);
  if (!bars || !lane.band.column.items) return bars;
  return { ...bars, filter: (picked) => `any(${bars.filter(picked)})` };
}
