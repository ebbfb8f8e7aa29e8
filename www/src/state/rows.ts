/** Sets of rows, as the user types or clicks them. */
import type { Index, Slice } from "deckle";
import { formatCount } from "../text/format";

/** `[start, stop)`. */
export type Run = readonly [number, number];

/** Several runs have to be spelled out row by row, where one is a slice of any length. */
const MOST_LISTED_ROWS = 50_000_000;

function parsePart(part: string): number | Slice {
  if (/^-?\d+$/.test(part)) return Number(part);
  if (!/^(-?\d+)?(:(-?\d+)?){1,2}$/.test(part)) {
    throw new Error(`“${part}” is not a row. Write numbers such as 17, 204, 900 or 10:50:2.`);
  }
  const [start, stop, step] = part.split(":").map((end) => (end ? Number(end) : null));
  if (step === 0) throw new Error(`The step of “${part}” is zero. Leave it out to take every row.`);
  return { start, stop, step };
}

function bounds(part: number | Slice, length: number) {
  if (typeof part === "number") return { first: part, count: 1, step: 1 };
  const step = part.step ?? 1;
  const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
  const clamp = (end: number) => Math.min(high, Math.max(low, end < 0 ? end + length : end));
  const first = clamp(part.start ?? step * -Infinity);
  const stop = clamp(part.stop ?? step * Infinity);
  return { first, count: Math.max(0, Math.ceil((stop - first) / step)), step };
}

function join(parts: (number | Slice)[], length: number): Index {
  if (parts.length === 1 && parts[0] !== undefined) return parts[0];
  const ranges = parts.map((part) => bounds(part, length));
  const total = ranges.reduce((sum, { count }) => sum + count, 0);
  if (total > MOST_LISTED_ROWS) {
    throw new Error(
      `A list takes up to ${formatCount(MOST_LISTED_ROWS)} rows. Use one slice, or a filter.`,
    );
  }
  const rows = new Float64Array(total);
  let at = 0;
  for (const { first, count, step } of ranges) {
    for (let k = 0; k < count; k++) rows[at++] = first + k * step;
  }
  return rows;
}

/** Numbers and slices, such as `17, 204, 10:50:2`, with or without Python's brackets. */
function parseParts(text: string): (number | Slice)[] {
  const parts = text.replace(/\s*:\s*/g, ":").split(/[\s,;[\]()]+/);
  return parts.filter(Boolean).map(parsePart);
}

export const parseRows = (text: string, length: number) => join(parseParts(text), length);

/** The positions of typed rows among `numbers`. A slice takes whichever of its rows are there. */
export function findRows(text: string, numbers: Float64Array): number[] {
  const length = numbers.reduce((most, number) => Math.max(most, number + 1), 0);
  return parseParts(text).flatMap((part) => {
    if (typeof part === "number") {
      const position = part < 0 ? part : numbers.indexOf(part);
      if (part >= 0 && position < 0) throw new Error(`Row ${part} is not among the rows shown.`);
      return position;
    }
    const { first, count, step } = bounds(part, length);
    const found: number[] = [];
    numbers.forEach((number, position) => {
      const k = (number - first) / step;
      if (Number.isInteger(k) && k >= 0 && k < count) found.push(position);
    });
    return step > 0 ? found : found.reverse();
  });
}

export const formatRuns = (runs: readonly Run[]) =>
  runs.map(([start, stop]) => (stop - start === 1 ? `${start}` : `${start}:${stop}`)).join(", ");

/** The rows of these runs, or every row if there is no run. */
export const runsToIndex = (runs: readonly Run[]): Index =>
  !runs.length
    ? {}
    : join(
        runs.map(([start, stop]) => ({ start, stop })),
        Number.MAX_SAFE_INTEGER,
      );

export const countRuns = (runs: readonly Run[]) =>
  runs.reduce((sum, [start, stop]) => sum + stop - start, 0);

export const inRuns = (runs: readonly Run[], row: number) =>
  runs.some(([start, stop]) => start <= row && row < stop);

export const runBetween = (a: number, b: number): Run => [Math.min(a, b), Math.max(a, b) + 1];

/** Adds the row, or takes it out if it is there. */
export function toggleRow(runs: readonly Run[], row: number): Run[] {
  if (!inRuns(runs, row)) return [...runs, runBetween(row, row)].sort((a, b) => a[0] - b[0]);
  return runs
    .flatMap(([start, stop]): Run[] => [
      [start, Math.min(stop, row)],
      [Math.max(start, row + 1), stop],
    ])
    .filter(([start, stop]) => start < stop);
}
