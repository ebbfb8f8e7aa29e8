/** Sets of rows, as the user clicks them. */
import { bisector } from "d3-array";
import type { CallOptions, Table } from "deckle";

/** `[start, stop)`. */
export type Run = readonly [number, number];

export const formatRuns = (runs: readonly Run[]) =>
  runs.map(([start, stop]) => (stop - start === 1 ? `${start}` : `${start}:${stop}`)).join(", ");

/** The rows of these runs, or every row if there is no run. */
export const rowsIn = (table: Table, runs: readonly Run[], call: CallOptions) =>
  table.apply([{ op: "pick", rows: formatRuns(runs) || ":" }], call);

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

/** The fewest ascending runs that hold the same rows. */
export function united(runs: readonly Run[]): Run[] {
  const joined: [number, number][] = [];
  for (const [start, stop] of runs.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], stop);
    else if (start < stop) joined.push([start, stop]);
  }
  return joined;
}

/** Numbers in any order, as the fewest ascending runs. */
export function runsOf(numbers: ArrayLike<number>): Run[] {
  const runs: [number, number][] = [];
  for (const number of Float64Array.from(numbers).sort()) {
    const last = runs.at(-1);
    if (last && number <= last[1]) last[1] = number + 1;
    else runs.push([number, number + 1]);
  }
  return runs;
}

const byStop = bisector(([, stop]: Run) => stop);

/** `inRuns` for ascending runs, of which there may be very many. */
export const holds = (runs: readonly Run[], row: number) =>
  (runs[byStop.right(runs, row)]?.[0] ?? Infinity) <= row;

/** The rows of `runs` that are not in `others`. Both ascend. */
export function subtracted(runs: readonly Run[], others: readonly Run[]): Run[] {
  return runs.flatMap(([start, stop]) => {
    const parts: Run[] = [];
    let from = start;
    for (let k = byStop.right(others, start); from < stop; k++) {
      const [gapStart, gapStop] = others[k] ?? [stop, stop];
      if (from < gapStart) parts.push([from, Math.min(gapStart, stop)]);
      from = gapStop;
    }
    return parts;
  });
}

/** The rows of a list that `formatRuns` could have written. Only the package reads other lists. */
export function parseRuns(text: string): Run[] | undefined {
  const runs: Run[] = [];
  for (const part of text.split(",")) {
    const [, start, stop] = /^ ?(\d+)(?::(\d+))?$/.exec(part) ?? [];
    if (start === undefined) return undefined;
    runs.push([Number(start), Number(stop ?? Number(start) + 1)]);
  }
  return united(runs);
}
