// PyTorch Geometric's datasets, against PyG itself.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { toList } from "deckle";
import { setUpTorchGeometric } from "../../scripts/setup/python.mjs";
import { python } from "../support/index.mjs";
import { places, testLayout, using } from "./layouts/support.mjs";

const interpreter = setUpTorchGeometric();
const run = (script, args, options) => python(script, args, { interpreter, ...options });
const folder = testLayout("graphs", "graphs.py", run);

test("the size counts nodes, and the items of the nodes and of the edges have their attributes", () =>
  using(join(folder, "molecules.pt"), async (file) => {
    const table = await file.table();
    assert.deepEqual(toList(await table.read("size")), [3, 1, 6, 2, 4, 5]);
    const shapes = async (column) =>
      (await table.items(column)).columns.map(({ name, shape }) => `${name} ${shape}`);
    assert.ok((await shapes()).includes("pos 21,3"));
    const edges = await shapes("edge_index");
    assert.ok(edges.includes("edge_index 30,2") && edges.includes("edge_attr 30,2"), `${edges}`);
  }));

test("a stray edge and wrong pointers are findings", async () => {
  const findings = (name) => using(join(folder, name), async (file) => places(await file.check()));
  assert.deepEqual(await findings("stray.pt"), ["index-range /0/edge_index"]);
  assert.deepEqual(await findings("overrun.pt"), ["pointers-overrun /1/pos", "unreadable /0/y"]);
});
