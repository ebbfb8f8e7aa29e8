// "Copy as Python" where a table's columns are not simply its stored arrays: it is right, or refuses.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { layouts, open } from "deckle";
import { python, root, tempDir } from "../support/index.mjs";
import { Cases, pythonSnippet } from "./snippets/cases.mjs";

const folder = tempDir();
python(join(root, "tests/loaders/snippets/layouts.py"), [folder]);

async function casesOf(names, options) {
  const cases = new Cases();
  for (const name of names) {
    const before = cases.made.length + cases.refusals.length;
    await cases.add(join(folder, name), options);
    assert.ok(cases.made.length + cases.refusals.length > before, name);
  }
  return cases;
}

async function assertLoads(...args) {
  const cases = await casesOf(...args);
  assert.deepEqual(cases.refusals, []);
  assert.equal(cases.faults().join("\n"), "");
  return cases;
}

const refusalOf = (layout) =>
  `No script reads the layout “${layouts[layout].title}”. Download the rows instead.`;

test("each split loads from the arrays that are named after it", () =>
  assertLoads(["keras.npz", "splits.pkl", "splits.h5"]));

test("a list of tuples loads by its rows, and a tuple of arrays by its columns", () =>
  assertLoads(["pairs.pkl", "triples.pkl", "square.pkl", "arrays.pkl"]));

test("frames and series load with pandas", () =>
  assertLoads(["counted.pkl", "levels.pkl.gz", "frames.pkl", "store.h5"]));

test("a filter by a class's name chooses the same rows", async () => {
  const meaning = { kind: "class", names: ["cat", "dog", "owl"] };
  const steps = [
    { op: "withMeaning", column: "y", meaning },
    { op: "filter", expression: "y == 'dog'" },
  ];
  const { made } = await assertLoads(["keras.npz"], { at: "/train", chains: () => [steps] });
  assert.deepEqual([...new Set(made[0].rows.map(({ y }) => Number(y)))], [1]);
});

test("layouts that Python would load as something else get no script", async () => {
  const names = ["episodes.h5", "packed.nc", "coco.json", "periods.pkl"];
  const { made, refusals } = await casesOf(names, { chains: () => [[]] });
  assert.deepEqual(made, []);
  assert.deepEqual(refusals, [
    `episodes.h5: ${refusalOf("episodes")}`,
    `packed.nc: ${refusalOf("netcdf")}`,
    `coco.json: ${refusalOf("coco")}`,
    "periods.pkl: pandas would also load “/month”, which is not shown.",
  ]);
  const inner = await casesOf(["coco.json"], { at: "/images", chains: () => [[]] });
  assert.deepEqual(inner.refusals, [`coco.json: ${refusalOf("coco")}`]);
  assert.deepEqual((await casesOf(["cocos"], { chains: () => [[]] })).made, []);
});

test("an inventory gets no script", async () => {
  const file = await open(join(folder, "keras.npz"));
  const reading = { file, name: "keras.npz", head: [], text: {} };
  await assert.rejects(pythonSnippet(reading, [await file.inventory()]), {
    message: refusalOf("inventory"),
  });
  await file.close();
});
