// An item's index is its place among all the items of its column, whichever rows were chosen.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "deckle";
import { python, tempDir } from "../support/index.mjs";

const indices = async (table) => [...(await table.indices())];

// Each number is its own place.
const ROWS = [
  { ids: [0, 1], rings: [[0], [1, 2]] },
  { ids: null, rings: [] },
  { ids: [2], rings: [[3, 4]] },
  { ids: [3, 4, 5], rings: [[], [5], [6, 7]] },
];
const lines = new TextEncoder().encode(ROWS.map((row) => JSON.stringify(row)).join("\n"));

for (const format of ["jsonl", "parquet", "arrow", "hdf5"]) {
  test(`items of ${format} name their places in the source`, async () => {
    const source = await open(lines, { name: "rows.jsonl" });
    const table = await (await open(await source.table().export({ format }))).table();
    const some = await table.select([3, 1, 2, 3]);
    const items = await some.items("ids");
    assert.deepEqual(await indices(table.items("ids")), [0, 1, 2, 3, 4, 5]);
    assert.deepEqual(await indices(items), [3, 4, 5, 2, 3, 4, 5]);
    assert.deepEqual(await indices(items.filter("ids < 4")), [3, 2, 3]);
    assert.deepEqual(await indices(items.groupBy("ids").select([3, 0]).items()), [2, 3, 3]);
    assert.deepEqual(
      await indices(some.groupBy("size").select(0).items().items("ids")),
      [3, 4, 5, 3, 4, 5],
    );
    assert.deepEqual(await indices(some.extract([]).select(2).items()), [2]);
    assert.deepEqual(await indices(some.select([]).items("ids")), []);
    const rings = await some.items("rings").select([2, 3]);
    assert.deepEqual(await indices(rings), [5, 2]);
    assert.deepEqual(await indices(rings.items()), [6, 7, 3, 4]);
    assert.deepEqual((await rings.items().rows())[0], { group: 5, rings: 6 });
  });
}

test("the entries of a CSC matrix are counted row by row", async () => {
  const path = join(tempDir(), "matrix.npz");
  const save = "sparse.save_npz(sys.argv[1], sparse.csc_matrix([[1, 2, 0], [0, 0, 3], [4, 0, 5]]))";
  python(`import sys; from scipy import sparse; ${save}`, [path]);
  const table = await (await open(path)).table();
  assert.deepEqual(await indices(table.select([2, 1]).items("X")), [3, 4, 2]);
});
