// Times deckle and zarrita on the same Zarr stores, from a folder and over loopback HTTP.
// Run `npm ci` in this folder and a release build first, and then `node benches/zarr.mjs`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import send from "send";
import { setUpPython } from "../scripts/setup/python.mjs";
import { listen } from "../tests/support/server.mjs";

/** @param {string} path of a module that is there only once it has been built or installed */
const load = (path) => import(new URL(path, import.meta.url).href);

/** @type {typeof import("deckle")} */
const { open, ready } = await load("../dist/node.js");

const REPEATS = 5;
const STORES = ["v2-blosc", "v3-zstd", "v3-sharded"];

/** @typedef {{ stop: number } | number[] | undefined} Rows */
/** @type {Record<string, Rows>} */
const READS = {
  "first 100 rows": { stop: 100 },
  "20 scattered rows": Array.from({ length: 20 }, (_, number) => 17 + number * 9_973),
  "whole array": undefined,
};

/**
 * Each opens a store and gives the rows' values, in one piece or several.
 * @type {Record<string, (place: string, rows: Rows) => Promise<Float32Array[]>>}
 */
const READERS = {
  async deckle(place, rows) {
    const file = await open(place);
    const values = await file.read("x", rows);
    await file.close();
    assert(values.kind === "dense" && values.data instanceof Float32Array);
    return [values.data];
  },

  zarrita: (await load("peers/zarrita.mjs")).read,
};

/** @param {Float32Array[]} pieces */
const joined = (pieces) =>
  Buffer.concat(pieces.map((own) => new Uint8Array(own.buffer, own.byteOffset, own.byteLength)));

/**
 * The readers take turns, after one run of each that is compared and not timed.
 * @param {string} place
 * @param {Rows} rows
 */
async function measure(place, rows) {
  const readers = Object.values(READERS);
  const answers = /** @type {Buffer[]} */ ([]);
  const requests = /** @type {number[]} */ ([]);
  for (const read of readers) {
    served = 0;
    answers.push(joined(await read(place, rows)));
    requests.push(served);
  }
  assert(
    answers.every((answer) => answers[0]?.equals(answer)),
    `The readers disagree on ${place}.`,
  );

  const times = readers.map(() => /** @type {number[]} */ ([]));
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    for (const [number, read] of readers.entries()) {
      const start = performance.now();
      await read(place, rows);
      times[number]?.push(performance.now() - start);
    }
  }
  const medians = times.map((own) => own.toSorted((a, b) => a - b)[REPEATS >> 1]?.toFixed(1));
  return [...medians, ...requests.map((count) => count || "")];
}

const folder = mkdtempSync(join(tmpdir(), "deckle-zarr-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
execFileSync(setUpPython(), [join(import.meta.dirname, "make_zarr.py"), folder]);
let served = 0;
const server = await listen((request, response) => {
  served++;
  send(request, String(request.url), { root: folder, dotfiles: "allow" }).pipe(response);
});
await ready();

console.log(`Each time is the median of ${REPEATS} runs, and includes opening the store.\n`);
console.log(
  "| Store | From | Read | deckle ms | zarrita ms | deckle requests | zarrita requests |",
);
console.log("|---|---|---|--:|--:|--:|--:|");
for (const store of STORES) {
  for (const [from, base] of Object.entries({ folder: `${folder}/`, HTTP: server.url })) {
    for (const [read, rows] of Object.entries(READS)) {
      const cells = await measure(`${base}${store}.zarr`, rows);
      console.log(`| ${[store, from, read, ...cells].join(" | ")} |`);
    }
  }
}
server.close();
