// What can be asked of an open file. Each reader has a function for each question that it answers.

/** The sentences in a file of scale 1. */
const SENTENCES = 1_000_000;
/** The pages that one scroll visits. */
const PAGES = 10;

/**
 * @typedef {keyof typeof QUESTIONS} Name
 * @typedef {{ question: Name, literal?: unknown }} Ask
 *
 * @typedef {object} Question
 * @property {string} title
 * @property {(scale: number) => unknown[]} [literals] one for each time that it is asked
 * @property {string} [lessWork] what the other engines leave out
 */

/**
 * A question with no literal of its own leaves out a few more of the first rows each time.
 * @param {number} scale
 */
const firstRows = (scale) => [0, 1, 2].map((k) => Math.ceil((k * SENTENCES * scale) / 1000));

/**
 * The first rows of the pages of three scrolls, scattered by the golden ratio.
 * @param {number} scale
 */
function scrolls(scale) {
  const start = (/** @type {number} */ page) =>
    Math.floor((((page + 1) * 0.6180339887) % 1) * (SENTENCES * scale - 100));
  return [0, 1, 2].map((k) => Array.from({ length: PAGES }, (_, page) => start(k * PAGES + page)));
}

/** @satisfies {Record<string, Question>} */
export const QUESTIONS = {
  filter: {
    title: "filter on numbers",
    literals: () => [0.8, 0.81, 0.79, 0.82, 0.78].map((above, k) => ({ above, below: 10 + k })),
  },
  label: { title: "filter on a label", literals: () => [3, 4, 5, 6, 7].map((k) => `label_00${k}`) },
  search: { title: "text search", literals: () => ["well,", "naïve", "quoted", "数据"] },
  sort: { title: "sort", literals: firstRows },
  group: { title: "group", literals: firstRows },
  aggregate: { title: "aggregate", literals: firstRows },
  stats: {
    title: "statistics of every column",
    literals: firstRows,
    lessWork: "DuckDB-wasm and Polars make no histograms, and do not list the commonest values.",
  },
  scroll: { title: `scroll to ${PAGES} pages`, literals: scrolls },
  duplicates: { title: "duplicates in one column", literals: firstRows },
  parquet: { title: "export as Parquet", literals: () => [0.1, 0.101, 0.099] },
  csv: { title: "export as CSV", literals: () => [0.102, 0.098, 0.103] },
  dense: { title: "filter on one column", literals: () => [1, 1.1, 0.9, 1.2, 0.8] },
  gene: { title: "one gene", literals: () => [17, 204, 9000, 15321, 19999].map((k) => `GENE${k}`) },
  half: { title: "export of half" },
  scan: { title: "scan" },
  copies: { title: "duplicates in all columns" },
  audit: { title: "audit" },
  batches: { title: "reading by batches" },
};

/**
 * @param {Name} name
 * @returns {Question}
 */
export const questionOf = (name) => QUESTIONS[name];

/**
 * Each time that a question is asked in a sitting.
 * @param {Name} question
 * @param {number} scale
 * @returns {Ask[]}
 */
export function asksOf(question, scale) {
  const literals = questionOf(question).literals?.(scale) ?? [undefined];
  return literals.map((literal) => ({ question, literal }));
}
