// The hierarchies and the awkward files against their expected results.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { CSRBatch, CSRData, open, ready, toList } from "deckle";
import { corpus, fixture, needsCorpus, workload } from "../support/index.mjs";
import { comparable } from "../support/plain.mjs";

const expectedFor = (path) => JSON.parse(readFileSync(path, "utf8"));
const flat = (values) => comparable([toList(values)].flat(Number.POSITIVE_INFINITY));

const awkward = readdirSync(fixture("awkward")).filter((name) => !name.endsWith(".expected.json"));
for (const name of awkward) {
  test(`awkward/${name} gives its expected result`, async () => {
    const expected = expectedFor(fixture("awkward", name.replace(/\.\w+$/, ".expected.json")));
    const opening = open(fixture("awkward", name));
    if (expected.error) return assert.rejects(opening, new RegExp(expected.error, "i"));
    const file = await opening;
    for (const [path, { shape, dtype, head }] of Object.entries(expected.arrays)) {
      const values = await file.read(path);
      const list = dtype === "object" ? comparable(toList(values)) : flat(values);
      assert.deepEqual([values.shape, values.dtype], [shape, dtype], path);
      assert.deepEqual(list.slice(0, head.length), head, path);
    }
    await file.close();
  });
}

/** The bits of a float that float16 holds exactly. */
function halfBits(value) {
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const exponent = Math.max(-14, Math.floor(Math.log2(Math.abs(value))));
  return sign | (((exponent + 14) << 10) + Math.abs(value) * 2 ** (10 - exponent));
}

const ENCODERS = {
  uint8: (list) => Uint8Array.from(list),
  int64: (list) => BigInt64Array.from(list, BigInt),
  float16: (list) => Uint16Array.from(list, halfBits),
  float32: (list) => Float32Array.from(list),
  float64: (list) => Float64Array.from(list),
};

/** The original loader widens integers, so only a float's dtype has to be the same. */
function assertArray(values, expected, name) {
  if (expected.dtype.startsWith("float")) assert.equal(values.dtype, expected.dtype, name);
  assert.deepEqual(values.shape, expected.shape, name);
  if (expected.data) return assert.deepEqual(flat(values), expected.data, name);
  const bytes = ENCODERS[expected.dtype](flat(values));
  assert.equal(createHash("sha256").update(bytes).digest("hex"), expected.sha256, name);
}

const itemColumns = ({ values }) => (values.fields ? Object.values(values.fields) : [values]);

function assertField(values, expected, name) {
  if (!expected.pointers) return assertArray(values, expected, name);
  assert.deepEqual([...values.pointers], expected.pointers, name);
  const columns = Array.isArray(values.values) ? values.values : itemColumns(values);
  assert.equal(columns.length, expected.values.length, name);
  for (const [at, column] of columns.entries()) assertArray(column, expected.values[at], name);
}

/** A column, or one of the arrays that have no row for each node. */
async function field(file, path, name, rows = {}) {
  const table = await file.table(path);
  const isColumn = table.columns.some((column) => column.name === name);
  return isColumn ? table.select(rows).read(name) : file.read(`${path}/${name}`);
}

/** What the original loader makes of a layout 2.0 batch, whose scenes are tables of their own. */
async function joined(file, scenes, name, expected) {
  const counts = scenes.map((scene) => scene.length);
  const numbers = (list) => ({ kind: "dense", dtype: "int64", shape: [list.length], data: list });
  if (name === "ptr") return numbers([0, counts[0], counts[0] + counts[1]]);
  if (name === "batch") return numbers(counts.flatMap((count, at) => Array(count).fill(at)));
  const parts = await Promise.all(scenes.map((scene) => field(file, scene.path, name)));
  if (expected.pointers) {
    const set = (part) =>
      new CSRData(part.pointers, itemColumns(part), { isIndexValue: expected.is_index_value });
    return CSRBatch.fromList(parts.map(set));
  }
  const [first, second] = parts.map(toList);
  const raise = (list, by) => list.map((number) => number + by);
  const lists = {
    edge_index: () => first.map((ends, side) => [...ends, ...raise(second[side], counts[0])]),
    super_index: () => [...first, ...raise(second, Math.max(...first) + 1)],
  };
  const list = lists[name]?.() ?? [...first, ...second];
  const shape = Array.isArray(list[0]) ? [list.length, list[0].length] : [list.length];
  return { kind: "dense", dtype: parts[0].dtype, shape, data: list.flat() };
}

for (const name of readdirSync(fixture("samples")).filter((name) => /^nag.*h5$/.test(name))) {
  test(`${name} matches its expected file`, async () => {
    await ready();
    const { stored, summary, selection } = expectedFor(fixture("samples", `${name}.expected.json`));
    const file = await open(fixture("samples", name));
    assert.deepEqual(await file.attributes("/"), stored.attributes);
    assert.deepEqual(await file.check(), []);
    for (const [path, { dtype, shape }] of Object.entries(stored.datasets)) {
      const values = await file.read(path);
      assert.deepEqual([values.dtype, values.shape], [dtype, shape], path);
    }
    for (const [at, level] of summary.levels.entries()) {
      const pattern = new RegExp(`^/(level|partition)_${summary.first_level + at}\\b`);
      const scenes = file.tables.filter((table) => pattern.test(table.path));
      assert.ok(scenes.every((scene) => scene.layout === "superpoint"));
      assert.equal(
        scenes.reduce((sum, scene) => sum + scene.length, 0),
        level.num_nodes,
      );
      for (const [key, expected] of Object.entries(level.fields)) {
        const values =
          scenes.length > 1
            ? joined(file, scenes, key, expected)
            : field(file, scenes[0].path, key);
        assertField(await values, expected, `${at} ${key}`);
      }
    }
    for (const [key, expected] of Object.entries(selection.fields)) {
      assertField(await field(file, selection.group, key, selection.index.list), expected, key);
    }
    await file.close();
  });
}

test("a real scene has its four levels, which can be walked", needsCorpus, async () => {
  const file = await open(corpus("superpoint/demo_nag_v3.h5"));
  assert.deepEqual(
    file.tables.map((table) => table.length),
    [41568, 1192, 501, 166],
  );
  const chosen = await file.table("/level_1").select([17, 204, 900]);
  assert.deepEqual([...(await chosen.sizes())], [145, 37, 13]);
  const points = await chosen.children();
  assert.deepEqual([...(await points.indices())], toList(await chosen.read("sub")).flat());
  assert.deepEqual([...(await points.parents().indices())], [17, 204, 900]);
  await assert.rejects(points.children(), { code: "not-found" });
  await file.close();
});

const WORKLOADS = {
  "csr.h5": ["ragged", 2000, { 0: "ragged", 1: "ragged" }],
  "csr-gzip.h5": ["ragged", 2000, { 0: "ragged", 1: "ragged" }],
  "cells.h5ad": [
    "anndata",
    1000,
    { X: "sparse", "obs/cell_type": "categorical", "obs/n_genes": "dense" },
  ],
  "people.npz": [
    "humandata",
    null,
    { image_path: "dense", bbox_xywh: "ragged", "smpl/betas": "ragged" },
  ],
  "dense.npy": ["array", 50000, { values: "dense" }],
  "sparse.npz": ["sparse", 2000, { X: "sparse" }],
  "sentences.csv": ["records", 10000, { id: "dense", sentence: "dense", score: "dense" }],
  "sentences.parquet": ["records", 10000, { id: "dense", sentence: "dense", score: "dense" }],
};

for (const [name, [layout, length, kinds]] of Object.entries(WORKLOADS)) {
  test(`${name} opens as a table of the ${layout} layout`, async () => {
    const file = await open(workload(name));
    const table = await file.table();
    const frames = layout === "humandata" && toList(await file.read("__data_len__"));
    assert.deepEqual([table.layout, table.length], [layout, frames || length]);
    for (const [column, kind] of Object.entries(kinds)) {
      assert.equal((await table.select([-1, 0]).read(column)).kind, kind, column);
    }
    assert.deepEqual(await file.check(), []);
    await file.close();
  });
}
