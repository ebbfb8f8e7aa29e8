// The targets for one job on a fresh file.
import { JOBS } from "./cells.mjs";
import { geometricMean, judge } from "./verdicts.mjs";

/** @import { Cell, Engine, Measurement } from "./measure.mjs" */
/** @import { Figure } from "./verdicts.mjs" */

/** Two times that are both under this are a tie. */
const TIE_MS = 20;
/** The row index that a file may keep, in megabytes a row. */
const INDEX_MB = 8e-6;

/**
 * How many times faster the first is than the second.
 * @param {Measurement} ours
 * @param {Measurement} theirs
 */
export function speedUp(ours, theirs) {
  return Math.max(ours.wallMs, theirs.wallMs) < TIE_MS ? 1 : theirs.wallMs / ours.wallMs;
}

/**
 * @param {Cell[]} cells
 * @param {(cell: Cell) => number | undefined} figureOf
 * @returns {Figure[]}
 */
function figures(cells, figureOf) {
  return cells
    .map((cell) => ({ name: `${cell.file}, ${JOBS[cell.job]}`, value: Number(figureOf(cell)) }))
    .filter(({ value }) => !Number.isNaN(value));
}

/**
 * @param {Cell[]} cells
 * @param {{ requests: number, bytes: number } | undefined} http
 * @param {number} wasmBytes
 */
export function verdicts(cells, http, wasmBytes) {
  /** @type {(...jobs: string[]) => Cell[]} */
  const doing = (...jobs) => cells.filter(({ job }) => jobs.includes(job));
  /** @type {(list: Cell[], ours: Engine, theirs: Engine) => Figure[]} */
  const speedUps = (list, ours, theirs) =>
    figures(list, ({ by }) => by[ours] && by[theirs] && speedUp(by[ours], by[theirs]));
  /** @type {(engine: Engine) => Figure[]} */
  const memory = (engine) =>
    figures(cells, ({ by: { [engine]: one }, length }) => {
      return one && Math.max(0, one.peakMb - one.answer.bytes / 1e6 - length * INDEX_MB);
    });
  /** @type {(list: Cell[]) => Figure[]} */
  const growth = (list) =>
    figures(list, ({ by, smaller }) => Number(by.deckle?.wallMs) / Number(smaller?.deckle?.wallMs));

  const peers = speedUps(cells, "deckle", "peer");
  const groups = doing("random").filter(({ file }) => file.startsWith("csr"));
  const python = figures(cells, ({ by }) => Number(by.node?.wallMs) / Number(by.python?.wallMs));
  const remote = (/** @type {number | undefined} */ value) =>
    value === undefined ? [] : [{ name: "csr.h5, first 100 rows", value }];
  const wasm = [{ name: "gzipped", value: wasmBytes / 1000 }];

  /** @type {Parameters<typeof judge>[]} */
  const targets = [
    ["Speed over the peer, geometric mean", geometricMean(peers), "at least", 1.6, "x"],
    ["Speed over the peer, every cell", peers, "at least", 0.8, "x"],
    ["Random groups over h5wasm, Chromium", speedUps(groups, "deckle", "peer"), "at least", 2, "x"],
    ["Random groups over h5wasm, Node", speedUps(groups, "node", "node-peer"), "at least", 2, "x"],
    ["Node's time over Python's, geometric mean", geometricMean(python), "at most", 1, "x"],
    ["Memory beyond result and row index, Chromium", memory("deckle"), "at most", 128, " MB"],
    ["Memory beyond result and row index, Node", memory("node"), "at most", 128, " MB"],
    ["A scan's time at ten times the rows", growth(doing("stats")), "at most", 12, "x"],
    ["The first rows' time at ten times the rows", growth(doing("first")), "at most", 2, "x"],
    ["Bytes over HTTP", remote(http && http.bytes / 1e6), "at most", 2, " MB"],
    ["Requests over HTTP", remote(http?.requests), "at most", 10, ""],
    ["The wasm", wasm, "at most", 2500, " KB"],
  ];
  return targets.map((target) => judge(...target));
}
