// The targets of each part. Every figure is a ratio of two times in one run, and there are no ties.
import { geometricMean, judge } from "../verdicts.mjs";
import { questionOf } from "./questions.mjs";

/** @import { Figure, Verdict } from "../verdicts.mjs" */
/** @import { Outcome, Timing } from "./measure.mjs" */
/** @import { Who } from "./parts.mjs" */
/** @import { Name } from "./questions.mjs" */

/**
 * @typedef {"open" | "first" | "later" | "slowest" | "whole"} Lap
 * @typedef {(outcomes: Outcome[]) => Verdict[]} Targets
 */

/** @type {{ host: string, ours: Who, duckdb: Who }[]} */
const HOSTS = [
  { host: "Chromium", ours: "deckle", duckdb: "peer" },
  { host: "Node", ours: "node", duckdb: "node-peer" },
];

/**
 * @param {Timing | undefined} timing
 * @param {Lap} lap
 * @param {Name} question
 */
function timeOf(timing, lap, question) {
  if (lap === "open" || lap === "whole")
    return Number(timing?.[lap === "open" ? "openMs" : "wallMs"]);
  return Number(timing?.questions[question]?.[lap]);
}

/**
 * One time over another, for each file and question that has both.
 * @param {Outcome[]} outcomes
 * @param {[Who, Lap]} above
 * @param {[Who, Lap]} below
 * @param {(file: string, question: Name) => boolean} [counts]
 * @returns {Figure[]}
 */
function ratios(outcomes, [ours, lap], [theirs, theirLap], counts = () => true) {
  return outcomes
    .flatMap(({ file, questions, by }) =>
      (lap === "open" ? questions.slice(0, 1) : questions)
        .filter((question) => counts(file, question))
        .map((question) => ({
          name: `${file}, ${lap === "open" ? lap : questionOf(question).title}`,
          value: timeOf(by[ours], lap, question) / timeOf(by[theirs], theirLap, question),
        })),
    )
    .filter(({ value }) => !Number.isNaN(value));
}

/** @type {(subject: string, figures: Figure[], bound: number) => Verdict} */
const atMost = (subject, figures, bound) => judge(subject, figures, "at most", bound, "x");

/** @type {(outcomes: Outcome[], ours: Who, theirs: Who) => Figure[]} */
const wholes = (outcomes, ours, theirs) => ratios(outcomes, [ours, "whole"], [theirs, "whole"]);

/** @type {(file: string, question: Name) => boolean} */
const isCsvFilter = (file, question) =>
  file.endsWith(".csv") && (question === "filter" || question === "label");

/** @type {Record<string, Targets>} */
const TARGETS = {
  sitting: (outcomes) =>
    HOSTS.flatMap(({ host, ours, duckdb }) => {
      const over = (/** @type {Lap} */ lap) => ratios(outcomes, [ours, lap], [duckdb, lap]);
      const cells = [...over("open"), ...over("first"), ...over("later")];
      const filters = ratios(outcomes, [ours, "later"], [duckdb, "later"], isCsvFilter);
      return [
        atMost(`The sitting over DuckDB-wasm's, geometric mean, ${host}`, geometricMean(cells), 1),
        atMost(`Every first answer over DuckDB-wasm's, ${host}`, over("first"), 2),
        atMost(`Every later answer over DuckDB-wasm's, ${host}`, over("later"), 2),
        atMost(`A repeated filter on a CSV over DuckDB-wasm's, ${host}`, filters, 1),
      ];
    }),
  matrix: (outcomes) =>
    HOSTS.flatMap(({ host, ours }) => {
      const asking = (/** @type {Name} */ name) =>
        outcomes.filter(({ questions }) => questions.includes(name));
      const filters = ratios(asking("dense"), [ours, "later"], ["python", "later"]);
      const genes = ratios(asking("gene"), [ours, "slowest"], [ours, "first"]);
      return [
        atMost(`A repeated filter on a matrix over NumPy's, ${host}`, filters, 2),
        atMost(`The slowest later gene over the first, ${host}`, genes, 0.1),
      ];
    }),
  export: (outcomes) => [
    atMost("Every export over Python's", wholes(outcomes, "node", "python"), 1.5),
  ],
  cores: (outcomes) => {
    const speedUps = wholes(outcomes, "one-core", "two-cores");
    return [judge("Every scan's speed on two cores over one", speedUps, "at least", 1.6, "x")];
  },
  faults: (outcomes) => [
    atMost(
      "Duplicates and aggregates over DuckDB-wasm's",
      wholes(outcomes, "node", "node-peer"),
      1,
    ),
    atMost("An audit over reading the pictures once", wholes(outcomes, "node", "reading"), 2),
    atMost("Each of these at ten times the rows", wholes(outcomes, "node", "tenth"), 12),
  ],
};

/**
 * @param {string} part
 * @param {Outcome[]} outcomes
 */
export const verdicts = (part, outcomes) => /** @type {Targets} */ (TARGETS[part])(outcomes);
