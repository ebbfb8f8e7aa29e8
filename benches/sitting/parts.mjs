// What is measured: the sittings of each part, and who takes part in them.
import { FILES } from "../cells.mjs";

/** @import { Engine } from "../measure.mjs" */
/** @import { Name } from "./questions.mjs" */

/**
 * @typedef {object} Entrant an engine under some conditions, which is a column of a report
 * @property {string} title
 * @property {Engine} engine
 * @property {number} [cores] the number that it is held to
 * @property {boolean} [isTenth] whether its file has a tenth of the rows
 * @property {Name} [instead] what it is asked in place of the sitting's question
 *
 * @typedef {keyof typeof ENTRANTS} Who
 * @typedef {{ file: string, questions: Name[], entrants: Who[] }} Sitting
 *
 * @typedef {object} Part
 * @property {string} title
 * @property {boolean} asksOnce whether each sitting is one question, timed from open to answer
 * @property {Sitting[]} sittings
 * @property {{ title: string, of: Who, to: Who }[]} ratios
 */

/** @satisfies {Record<string, Entrant>} */
export const ENTRANTS = {
  deckle: { title: "deckle", engine: "deckle" },
  peer: { title: "DuckDB-wasm", engine: "peer" },
  node: { title: "deckle in Node", engine: "node" },
  "node-peer": { title: "DuckDB-wasm in Node", engine: "node-peer" },
  python: { title: "Python", engine: "python" },
  "one-core": { title: "One core", engine: "node", cores: 1 },
  "two-cores": { title: "Two cores", engine: "node", cores: 2 },
  tenth: { title: "A tenth of the rows", engine: "node", isTenth: true },
  reading: { title: "Reading once", engine: "node", instead: "batches" },
};

/** DuckDB-wasm loads a table in one of two releases, or queries the file. The likeliest is first. */
export const WAYS = ["table-1.32", "table-1.28", "file"];

const REPEATS = ["repeats.csv", "repeats.parquet"];
const PICTURES = ["pictures.npz", "pictures-deflated.npz"];
/** Those that sitting/make.py writes. */
export const FAULTY_FILES = [...REPEATS, ...PICTURES];

const SENTENCES = ["sentences.csv", "sentences.parquet"];
const COMPRESSED = ["csr-gzip.h5", "cells.h5ad", "people.npz", "sparse.npz"];

/** @type {Name[]} */
const TABLE_QUESTIONS = [
  "filter",
  "label",
  "search",
  "sort",
  "group",
  "aggregate",
  "stats",
  "scroll",
  "duplicates",
  "parquet",
];

/**
 * @param {string[]} files
 * @param {Name[]} questions
 * @param {Who[]} entrants
 * @returns {Sitting[]}
 */
const on = (files, questions, entrants) => files.map((file) => ({ file, questions, entrants }));

/** @type {Who[]} */
const EVERY_ENGINE = ["deckle", "peer", "node", "node-peer", "python"];

/** @type {Record<string, Part>} */
export const PARTS = {
  sitting: {
    title: "One sitting with a table",
    asksOnce: false,
    sittings: [
      ...on(["sentences.csv"], [...TABLE_QUESTIONS, "csv"], EVERY_ENGINE),
      ...on(["sentences.parquet"], TABLE_QUESTIONS, EVERY_ENGINE),
    ],
    ratios: [
      { title: "Over DuckDB-wasm", of: "deckle", to: "peer" },
      { title: "Over it in Node", of: "node", to: "node-peer" },
    ],
  },
  matrix: {
    title: "One sitting with a matrix",
    asksOnce: false,
    sittings: [
      ...on(["dense.npy"], ["dense"], ["deckle", "node", "python"]),
      ...on(["cells.h5ad"], ["gene"], ["deckle", "node", "python"]),
    ],
    ratios: [{ title: "Node over Python", of: "node", to: "python" }],
  },
  export: {
    title: "Exports of half of a file",
    asksOnce: true,
    sittings: on(Object.keys(FILES), ["half"], ["node", "python"]),
    ratios: [{ title: "Over Python", of: "node", to: "python" }],
  },
  cores: {
    title: "Scans on one core and on two",
    asksOnce: true,
    sittings: [
      ...on(COMPRESSED, ["scan"], ["one-core", "two-cores"]),
      ...on(["sentences.parquet"], ["search"], ["one-core", "two-cores"]),
    ],
    ratios: [{ title: "Speed-up", of: "one-core", to: "two-cores" }],
  },
  faults: {
    title: "Duplicates, aggregates and audits",
    asksOnce: true,
    sittings: [
      ...on(REPEATS, ["copies"], ["node", "node-peer", "tenth"]),
      ...on(REPEATS, ["duplicates"], ["node", "node-peer", "tenth"]),
      ...on(SENTENCES, ["aggregate"], ["node", "node-peer", "tenth"]),
      ...on(PICTURES, ["audit"], ["node", "reading", "tenth"]),
    ],
    ratios: [
      { title: "Over DuckDB-wasm", of: "node", to: "node-peer" },
      { title: "Over reading", of: "node", to: "reading" },
      { title: "Growth", of: "node", to: "tenth" },
    ],
  },
};
