// A run, as Markdown.
import { machine, round, table, verdictTable } from "../markdown.mjs";
import { judge } from "../verdicts.mjs";

/** @import { Run } from "./measure.mjs" */
/** @typedef {{ name: string, title: string, isMany?: boolean, full?: Run, tenth?: Run, small?: Run }} Result */

const TARGETS = { peakMb: 400, growth: 15, stepMs: 200 };
/** How many times as long opening may take, with ten times the files or episodes. */
const OPEN_GROWTH = 12;
const RUNS = /** @type {const} */ ([
  ["full", "at full size"],
  ["tenth", "at a tenth"],
  ["small", "in 64 MB"],
]);

/** @param {Result} result */
function figuresOf({ full, tenth }) {
  const costs = full?.costs;
  return {
    peakMb: costs && Math.max(0, costs.peakMb - costs.heldMb),
    growth: costs && tenth?.costs && costs.cpuMs / tenth.costs.cpuMs,
    stepMs: costs?.longest.stepMs,
  };
}

/** @param {Run | undefined} run */
const cpuOf = (run) => (run?.costs ? round(run.costs.cpuMs) : run ? "**failed**" : "-");

/** @param {Result} result */
function row(result) {
  const { full, tenth, small } = result;
  const figures = figuresOf(result);
  const marked = (/** @type {keyof typeof TARGETS} */ key) => {
    const value = figures[key];
    if (value === undefined) return "-";
    return value > TARGETS[key] ? `**${round(value)}**` : round(value);
  };
  return [
    `\`${result.name}\``,
    result.title,
    full?.costs ? round(full.costs.peakMb) : "-",
    marked("peakMb"),
    cpuOf(tenth),
    cpuOf(full),
    marked("growth"),
    marked("stepMs"),
    String(full?.costs?.requests ?? "-"),
    small?.costs ? `${cpuOf(small)} / ${round(small.costs.peakMb)}` : cpuOf(small),
  ];
}

/** @param {Result[]} results */
function verdicts(results) {
  /** @type {(subject: string, key: keyof typeof TARGETS, unit: string) => ReturnType<typeof judge>} */
  const bounded = (subject, key, unit) => {
    const figures = results.flatMap((result) => {
      const value = figuresOf(result)[key];
      return value === undefined ? [] : [{ name: result.name, value }];
    });
    return judge(subject, figures, "at most", TARGETS[key], unit);
  };
  /** @type {(target: string, run: "full" | "small") => ReturnType<typeof judge>} */
  const finishes = (target, run) => {
    const tried = results.filter((result) => result[run]);
    const good = tried.filter((result) => result[run]?.costs);
    if (tried.length === 0) return { target };
    return {
      target,
      measured: `${good.length} of ${tried.length}`,
      met: good.length === tried.length,
    };
  };
  const openMs = (/** @type {Run | undefined} */ run) => run?.costs?.phases[0]?.cpuMs ?? Number.NaN;
  const opening = results
    .filter(({ isMany, full, tenth }) => isMany && full?.costs && tenth?.costs)
    .map(({ name, full, tenth }) => ({ name, value: openMs(full) / openMs(tenth) }));
  return [
    finishes("Every job gives the right answer", "full"),
    bounded("The process's peak beyond result and row index", "peakMb", " MB"),
    bounded("CPU time at ten times the size", "growth", "x"),
    judge("Opening ten times the files or episodes", opening, "at most", OPEN_GROWTH, "x"),
    bounded("The longest step", "stepMs", " ms"),
    finishes("Every job finishes with `memory` at 64 MB", "small"),
  ];
}

/** @param {Result[]} results */
export function faultsOf(results) {
  return results.flatMap((result) =>
    RUNS.flatMap(([run, when]) => {
      const fault = result[run]?.fault;
      return fault ? [`- **${result.name}, ${when}: ${fault}**`] : [];
    }),
  );
}

/**
 * @param {Result[]} results
 * @param {number} scale
 */
export function report(results, scale) {
  const head = [
    ["Job", "What it does", "Peak MB", "Beyond result", "CPU ms, a tenth", "CPU ms", "Growth"],
    ["Longest step, ms", "Requests", "In 64 MB: CPU ms / peak MB"],
  ].flat();
  const sizes = scale === 1 ? "" : ` Sizes are ${scale} times those named.`;
  return [
    `${machine()}. Node ${process.versions.node}. A figure in bold misses its target.${sizes}`,
    table([head, ...results.map(row)]),
    verdictTable(verdicts(results)),
    faultsOf(results).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
