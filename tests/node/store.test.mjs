// The engine over a store of several files, each of which answers only after a wait.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { toList } from "deckle";
import { build } from "esbuild";
import { root, tempDir } from "../support/index.mjs";

const outfile = join(tempDir(), "instance.mjs");
const entryPoints = [join(root, "src/js/engine/instance.ts")];
await build({ entryPoints, outfile, bundle: true, format: "esm", platform: "node" });
const { Instance } = await import(pathToFileURL(outfile));
const wasm = await WebAssembly.compile(readFileSync(join(root, "dist/deckle.wasm")));

function npy(bytes) {
  const header = `{'descr': '|u1', 'fortran_order': False, 'shape': (${bytes.length},), }`;
  const start = Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header.padEnd(117)}\n`, "latin1");
  return Buffer.concat([start, Buffer.from(bytes)]);
}

/** Files of one size, in which `k.npy` holds `[k, k + 100]`. `onFetch` is told of each fetch. */
function slowStore(count, onFetch) {
  const files = Array.from({ length: count }, (_, k) => {
    const bytes = npy([k, k + 100]);
    const fetch = async (start, end) => {
      await onFetch(k);
      return bytes.subarray(start, end);
    };
    const source = { size: bytes.length, gap: 1024, supplier: () => ({ parallel: 6, fetch }) };
    return [`${k}.npy`, source];
  });
  const byKey = new Map(files);
  return { kind: "list", keys: [...byKey.keys()], open: (key) => byKey.get(key) };
}

test("one job reads many files side by side, six at a time, and each keeps its own bytes", async () => {
  let [running, most] = [0, 0];
  const store = slowStore(20, async () => {
    most = Math.max(most, ++running);
    await setImmediate();
    running--;
  });
  const instance = await Instance.create(wasm, store);
  await instance.run("open", [{}], {});
  const { id } = await instance.run("table", [], {});
  const rows = toList(await instance.run("rows", [id], {}));

  const expected = store.keys.flatMap((_, k) => [{ values: k }, { values: k + 100 }]);
  assert.deepEqual(rows, expected);
  assert.equal(most, 6);
});

test("a fetch that fails ends the job, and no more are started", async () => {
  const started = [];
  const store = slowStore(20, async (k) => {
    started.push(k);
    if (k === 3) throw new Error("unplugged");
    await setImmediate();
  });
  const instance = await Instance.create(wasm, store);
  await assert.rejects(instance.run("open", [{}], {}), /unplugged/);
  await setImmediate();
  // Two shards are tried first, and then six at a time.
  assert.deepEqual([...new Set(started)], [0, 1, 2, 3, 4, 5, 6, 7]);
});
