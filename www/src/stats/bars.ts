/** Statistics as bars, each with the filter that picks its rows. */
import type { Scalar, Stats } from "deckle";
import type { Lane } from "../state/lanes";
import { isInteger, isNumber, isTime } from "../text/dtypes";
import { formatRough, plural } from "../text/format";
import { literal } from "../text/names";
import { formatScalar } from "../text/values";

export interface Bars {
  kind: "values" | "ranges";
  bars: { label: string; count: number }[];
  /** What stands under the left and right ends. */
  ends: [string, string];
  /** The filter for bars `first` to `last`, both included. */
  filter(first: number, last: number): string;
}

export const elementType = ({ band: { column } }: Lane) =>
  (column.items?.items ?? column.items ?? column).dtype;

const byValue = (a: { value: Scalar }, b: { value: Scalar }) => Number(a.value) - Number(b.value);

/** The bars of a lane's values, with at `most` so many single values, or `undefined` if it has none to show. */
export function barsOf(stats: Stats, lane: Lane, most = Infinity): Bars | undefined {
  const { top, distinct, histogram, min, max } = stats;
  const dtype = elementType(lane);
  // Bars are there to be clicked, and a filter cannot spell bytes.
  if (dtype === "bytes") return undefined;
  const name = lane.expression;
  const onRows = (test: string) => (lane.band.column.items ? `any(${test})` : test);
  const spell = (value: Scalar) =>
    isTime(dtype) ? literal(formatScalar(value, dtype)) : literal(value);
  const rough = (value: number | bigint | null) => {
    if (value === null) return "";
    if (isTime(dtype)) return formatScalar(BigInt(Math.round(Number(value))), dtype);
    return isInteger(dtype) ? `${value}` : formatRough(Number(value), 3);
  };

  if (
    top?.length &&
    (!histogram || (distinct === top.length && Number(max) - Number(min) < most))
  ) {
    const values = isNumber(dtype) ? top.toSorted(byValue) : top.slice(0, most);
    return {
      kind: "values",
      bars: values.map(({ value, count }) => ({ label: formatScalar(value, dtype), count })),
      ends: isNumber(dtype)
        ? [rough(min), rough(max)]
        : [distinct === undefined ? "many values" : plural(distinct, "value"), ""],
      filter(first, last) {
        const list = values.slice(first, last + 1).map(({ value }) => spell(value));
        return onRows(first === last ? `${name} == ${list}` : `${name} in [${list.join(", ")}]`);
      },
    };
  }
  if (!histogram?.counts.length) return undefined;
  const whole = isInteger(dtype) || isTime(dtype);
  const edge = (k: number) => {
    const value = histogram.edges[k] ?? 0;
    return whole ? BigInt(Math.ceil(value)) : value;
  };
  return {
    kind: "ranges",
    bars: histogram.counts.map((count, k) => ({
      label: `[${rough(edge(k))}, ${rough(edge(k + 1))})`,
      count,
    })),
    ends: [rough(min), rough(max)],
    filter: (first, last) =>
      onRows(`${name} >= ${spell(edge(first))} and ${name} < ${spell(edge(last + 1))}`),
  };
}
