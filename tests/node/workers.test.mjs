// The pool of workers changes how soon an answer comes, and nothing else.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { open } from "deckle";
import { python, root, tempDir } from "../support/index.mjs";
import { reference, saved } from "../support/plain.mjs";
import { serveFolder } from "../support/server.mjs";

const folder = tempDir();
const [sumOfA, sumOfB] = reference("compressed.py", [folder]);
const SUMS = { a: "sum(a)", b: "sum(b)" };

/** Each worker that a batch of errands is posted to. */
const posted = [];
const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = function (message, transfer) {
  if (message instanceof Uint8Array) posted.push(this);
  postMessage.call(this, message, transfer);
};

async function withTable(input, options, work) {
  const file = await open(input.startsWith("http") ? input : join(folder, input), options);
  try {
    return await work(await file.table());
  } finally {
    await file.close();
  }
}

/** Repeats some work until the pool, which starts in its own time, has had a part in it. */
async function helped(input, work) {
  for (let tries = 0; tries < 50; tries++) {
    const before = posted.length;
    const result = await withTable(input, { workers: 2 }, work);
    if (posted.length > before) return result;
    await setTimeout(100);
  }
  assert.fail("no worker was given an errand");
}

async function alone(input, work, options = { workers: 0 }) {
  const before = posted.length;
  const result = await withTable(input, options, work);
  assert.equal(posted.length, before);
  return result;
}

const sums = (table) => table.aggregate([], SUMS).rows();
const bytesOf = async (table) => Buffer.from(await (await table.export()).arrayBuffer());

for (const name of ["table.h5", "table.zarr", "table.parquet", "old-pages.parquet"]) {
  test(`${name} gives the same answers with and without workers`, async () => {
    const scattered = Array.from({ length: 500 }, (_, at) => (at * 104_729) % 1_500_000);
    const ask = (table) =>
      Promise.all([
        sums(table),
        table.select(scattered).rows(),
        table.select({ step: 9 }).read("b"),
      ]);
    const answers = await helped(name, ask);
    assert.deepEqual(answers[0], [{ a: sumOfA, b: sumOfB }]);
    assert.deepEqual(answers, await alone(name, ask));
  });
}

test("a file behind a URL is helped with too", async (t) => {
  const server = await serveFolder(folder);
  t.after(() => server.close());
  for (const name of ["table.h5", "table.parquet"]) {
    assert.deepEqual(await helped(new URL(name, server.url).href, sums), [
      { a: sumOfA, b: sumOfB },
    ]);
  }
});

test("an export has the same bytes, and its own library opens it", async () => {
  const paths = [];
  for (const name of ["table.h5", "table.npz", "table.parquet"]) {
    const bytes = await helped(name, bytesOf);
    assert.ok(bytes.equals(await alone(name, bytesOf)), name);
    paths.push(await saved(new Blob([bytes]), name), join(folder, name));
  }
  const script = `
import sys, h5py, numpy as np, pandas as pd
loaders = [h5py.File, np.load, pd.read_parquet]
pairs = [(load(own), load(source)) for load, own, source in zip(loaders, sys.argv[1::2], sys.argv[2::2])]
print([bool((own[name][:] == source[name][:]).all()) for own, source in pairs for name in "ab"])`;
  assert.equal(python(script, paths).trim(), "[True, True, True, True, True, True]");
});

test("a damaged chunk gives the same error, and only to a read that needs it", async () => {
  const failure = (table) => table.stats("b").catch(({ code, message }) => ({ code, message }));
  const expected = await alone("damaged.h5", failure);
  assert.equal(expected.code, "corrupt");
  assert.deepEqual(await helped("damaged.h5", failure), expected);
  const before = (table) => table.select({ stop: 1_200_000 }).stats("b");
  assert.equal((await helped("damaged.h5", before)).count, 1_200_000);
});

test("a small budget has no room for workers, and a bad count is refused", async () => {
  assert.equal((await alone("table.h5", sums, { workers: 2, memory: 64e6 }))[0].a, sumOfA);
  await assert.rejects(open(join(folder, "table.h5"), { workers: -1 }), { code: "argument" });
});

test("the pool keeps no process alive, and lets none end early", () => {
  const script = `
import { open } from "deckle";
const table = await (await open(process.argv[1], { workers: 1 })).table();
for (const step of [2, 3, 4]) await table.select({ step }).read("b");
console.log((await table.stats("a")).count);`;
  const args = ["--input-type=module", "-e", script, join(folder, "table.h5")];
  const output = execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  assert.equal(output.trim(), "1500000");
});

test("neither an abort nor the end of a worker loses anything", async () => {
  await helped("table.h5", async (table) => {
    const controller = new AbortController();
    const onProgress = ({ done }) => done > 0 && controller.abort();
    const stopped = table.stats("a", { signal: controller.signal, onProgress });
    await assert.rejects(stopped, { code: "aborted" });
    assert.deepEqual(await sums(table), [{ a: sumOfA, b: sumOfB }]);
  });
  const before = posted.length;
  const endWorker = () => posted.length > before && void posted.at(-1).terminate();
  const ask = (table) => table.aggregate([], SUMS, { onProgress: endWorker }).rows();
  assert.deepEqual(await helped("table.h5", ask), [{ a: sumOfA, b: sumOfB }]);
});
