// What is measured: a cell is one job on one file.

/**
 * @typedef {"first" | "random" | "tenth" | "stats" | "columns" | "group"} Job
 *
 * @typedef {object} Workload
 * @property {string} peer the fastest JavaScript reader of the file, a module in peers/
 * @property {string[]} read the columns that a selection reads
 * @property {string} stats
 * @property {string[]} [columns] three names, of columns or of labels inside one
 * @property {string} [group]
 * @property {Partial<Record<Job, string>>} lessWork what the others leave out of a job
 *
 * @typedef {object} Order what a reader is to do
 * @property {string} file
 * @property {string} path
 * @property {Job} job
 * @property {number[]} rows the rows of a selection
 * @property {string} [strategy] one of the peer's ways to do the job
 *
 * @typedef {Workload & Order} Task
 */

/** deckle and the peer in Chromium, then deckle and the peer in Node, then the floor. */
export const ENGINES = /** @type {const} */ (["deckle", "peer", "node", "node-peer", "python"]);

/** @type {Record<Job, string>} */
export const JOBS = {
  first: "first 100 rows",
  random: "1,000 random rows",
  tenth: "10% of rows",
  stats: "statistics",
  columns: "three columns",
  group: "group by label",
};

const NO_HISTOGRAM = "The peer and Python make no histogram.";
const NO_COMPONENTS = "The peer and Python make no histogram and no figures for each component.";
const NO_INDICES =
  "The peer and Python inflate only the matrix's values, not its indices, and make no histogram.";
const NO_GENES = "The peer and Python do not read the 20,000 gene names that label the table.";
const NO_SMPL = "The peer and Python do not inflate the pickled `smpl`, whose keys are columns.";
const SHORTER_START =
  "The peer and Python parse only the first 32 KB, and deckle the first 128 KB.";

const groups = {
  peer: "h5wasm",
  read: ["0", "1"],
  stats: "1",
  lessWork: { stats: NO_COMPONENTS },
};
const sentences = {
  read: ["id", "sentence", "label", "score", "length"],
  stats: "score",
  columns: ["id", "label", "score"],
  group: "label",
};

/** @type {Record<string, Workload>} */
export const FILES = {
  "csr.h5": groups,
  "csr-gzip.h5": groups,
  "cells.h5ad": {
    peer: "h5wasm",
    read: ["X"],
    stats: "X",
    columns: ["GENE17", "GENE204", "GENE900"],
    group: "obs/cell_type",
    lessWork: {
      first: NO_GENES,
      random: NO_GENES,
      tenth: NO_GENES,
      stats: `${NO_INDICES} They give no figures for each gene.`,
      group: NO_GENES,
    },
  },
  "people.npz": {
    peer: "npyjs",
    read: ["keypoints3d"],
    stats: "keypoints3d",
    lessWork: {
      random: NO_SMPL,
      tenth: NO_SMPL,
      stats: `${NO_COMPONENTS} ${NO_SMPL}`,
    },
  },
  "sparse.npz": { peer: "npyjs", read: ["X"], stats: "X", lessWork: { stats: NO_INDICES } },
  "dense.npy": {
    peer: "npyjs",
    read: ["values"],
    stats: "values",
    lessWork: { stats: NO_COMPONENTS },
  },
  "sentences.parquet": { ...sentences, peer: "hyparquet", lessWork: { stats: NO_HISTOGRAM } },
  "sentences.csv": {
    ...sentences,
    peer: "udsv",
    lessWork: { first: SHORTER_START, stats: NO_HISTOGRAM },
  },
};

/** @param {Workload} workload */
export function jobsOf(workload) {
  const jobs = /** @type {Job[]} */ (Object.keys(JOBS));
  return jobs.filter((job) => (job !== "columns" && job !== "group") || workload[job]);
}

/**
 * The ways in which a reader might be fastest. Each is tried once, and the best is measured.
 * @param {string} reader
 * @param {Task} task
 * @param {boolean} inBrowser
 * @returns {(string | undefined)[]}
 */
export function strategiesOf(reader, { peer, job }, inBrowser) {
  if (peer !== "h5wasm" || reader === "deckle") return [undefined];
  const reads = job === "random" ? ["slices", "whole"] : [job === "first" ? "slices" : "whole"];
  return inBrowser ? reads.flatMap((read) => [`${read} mounted`, `${read} loaded`]) : reads;
}

/**
 * The rows that a job selects: distinct, in random order, and the same in every run.
 * @param {Job} job
 * @param {number} length
 */
export function rowsOf(job, length) {
  if (job === "first") return Array.from({ length: Math.min(100, length) }, (_, row) => row);
  if (job !== "random" && job !== "tenth") return [];
  const count = job === "random" ? Math.min(1000, length) : Math.ceil(length / 10);
  const rows = new Set();
  for (let state = 1; rows.size < count; ) {
    state = (state * 48271) % 2147483647;
    rows.add(Math.floor((state / 2147483647) * length));
  }
  return [...rows];
}
