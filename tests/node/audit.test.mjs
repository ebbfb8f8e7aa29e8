// An audit finds exactly the faults that audited.py plants, and none in the clean copies.
import assert from "node:assert/strict";
import { cpSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "deckle";
import { python, tempDir } from "../support/index.mjs";
import { reference } from "../support/plain.mjs";

const folder = tempDir();
reference("audited.py", [folder]);

const all = (length) => Array.from({ length }, (_, row) => row);
const rowsOf = async (table) => [...(await table.indices())];
const stored = (steps) => JSON.parse(JSON.stringify(steps));

/** The label, and the code, path and rows of each planted fault. */
const PLANTED = {
  "": [
    "label",
    ["duplicates", "/train", [7, 20, 300, 50, 51, 90, 91]],
    ["conflicting-labels", "/train", [90, 91]],
    ["rare-class", "/train", [200, 201]],
    ["constant", "/train/source", all(400)],
    ["missing", "/train/language", [11, 12]],
    ["leakage", "/validation", [3]],
    ["constant", "/validation/source", all(50)],
    ["leakage", "/test", [2, 5]],
    ["constant", "/test/source", all(50)],
    ["nan", "/test/score", [30]],
  ],
  ".csv": ["label", ["duplicates", "/", [8, 9]], ["leakage", "/", [45]]],
  ".npz": ["y", ["leakage", "/test", [4]]],
  "-hub": ["y", ["leakage", "/test", [4]]],
  ".h5ad": [
    "kind",
    ["duplicates", "/", [4, 31]],
    ["conflicting-labels", "/", [4, 31]],
    ["nan", "/X", [40]],
  ],
};

async function audited(t, name, options) {
  const file = await open(join(folder, name));
  t.after(() => file.close());
  return { file, findings: await file.audit(options) };
}

for (const [ending, [label, ...expected]] of Object.entries(PLANTED)) {
  test(`clean${ending} has no finding`, async (t) => {
    assert.deepEqual((await audited(t, `clean${ending}`, { label })).findings, []);
  });

  test(`planted${ending} has just its faults, each with steps that show and fix it`, async (t) => {
    const { file, findings } = await audited(t, `planted${ending}`, { label });
    const found = [];
    for (const { code, path, rows, count, fix } of findings) {
      const [table, numbers] = [await file.table(rows.path), await rowsOf(rows)];
      found.push([code, path, numbers]);
      assert.equal(count, numbers.length);
      assert.deepEqual(await rowsOf(table.apply(stored(rows.steps))), numbers, code);
      if (code === "duplicates" || code === "constant") continue;
      const kept = all(table.length).filter((row) => !numbers.includes(row));
      assert.deepEqual(await rowsOf(table.apply(stored(fix))), kept, code);
    }
    assert.deepEqual(found, expected);
  });
}

test("the fixes add up in any order, and their export passes an audit", async (t) => {
  const { file, findings } = await audited(t, "planted", { label: "label" });
  const target = tempDir();
  for (const { path } of file.tables) {
    const own = findings.filter(({ rows }) => rows.path === path).reverse();
    const fixed = file.table(path).apply(own.flatMap(({ fix }) => fix));
    await fixed.exportTo(join(target, `${path}.parquet`));
  }
  const again = await open(target);
  t.after(() => again.close());
  assert.deepEqual(await again.audit({ label: "label" }), []);
  assert.deepEqual(
    again.tables.map(({ length }) => length),
    [400 - 3 - 2 - 2 - 2, 49, 47],
  );
});

test("a finding tells which rows are equal, and what was left out of comparing them", async (t) => {
  const { file, findings } = await audited(t, "planted", { label: "label" });
  assert.deepEqual(file.splits, ["/train", "/validation", "/test"]);
  assert.deepEqual([...findings[0].sets], [0, 3, 5, 7]);
  assert.match(findings[0].message, /without "id", "sample_id", "label" and "review"/);
  assert.match(findings[2].message, /"godo" \(2 rows\)/);
  const leak = findings.find(({ code, path }) => code === "leakage" && path === "/test");
  assert.deepEqual(leak.sources, [
    { path: "/train", positions: Float64Array.of(1), indices: Float64Array.of(101) },
    { path: "/validation", positions: Float64Array.of(0), indices: Float64Array.of(40) },
  ]);
});

test("without a label none is guessed, and a path audits one table", async (t) => {
  const { file, findings } = await audited(t, "planted", { path: "/train" });
  assert.deepEqual(
    findings.map(({ code }) => code),
    ["duplicates", "constant", "missing"],
  );
  assert.deepEqual(await rowsOf(findings[0].rows), [7, 20, 300, 50, 51]);
  await assert.rejects(file.audit({ label: "lable" }), { message: /Did you mean "label"/ });
});

test("a split that cannot be read is an error, and not a clean result", async (t) => {
  cpSync(join(folder, "clean"), join(folder, "damaged"), { recursive: true });
  truncateSync(join(folder, "damaged/test.parquet"), 500);
  await assert.rejects(audited(t, "damaged"), { path: "/test" });
});

test("a column may go by its short name in two tables of cells", async (t) => {
  const cells = await (await audited(t, "clean.h5ad")).file.table();
  assert.equal((await cells.within(cells.select(0), "kind")).length, 30);
});

/** The code and the rows of each finding that compares rows. */
async function repeatsIn(t, name, options) {
  const { file, findings } = await audited(t, name, options);
  const found = [];
  for (const { code, rows } of findings.filter(({ code }) => code !== "missing")) {
    found.push([code, await rowsOf(rows)]);
    assert.deepEqual(await rowsOf(file.table().apply(stored(rows.steps))), found.at(-1)[1]);
  }
  return found;
}

test("each value of a column of splits is a split, however it is called", async (t) => {
  for (const name of ["holdout", "fer", "numbered", "unassigned"]) {
    const found = await repeatsIn(t, `${name}.csv`, { label: "label" });
    assert.deepEqual(found, [["leakage", [39]]], name);
  }
});

test("a column of that name with many values is compared like any other", async (t) => {
  assert.deepEqual(await repeatsIn(t, "folds.csv"), []);
});

test("a manifest's rows are told apart by their names", async (t) => {
  assert.deepEqual(await repeatsIn(t, "manifest.csv", { label: "label" }), [
    ["duplicates", [3, 39]],
  ]);
});

test("pictures of which some have only a path are compared with their paths", async (t) => {
  assert.deepEqual(await repeatsIn(t, "mixed.parquet"), [["duplicates", [4, 15]]]);
});

test("splits that share too little to find leaks are an error", async (t) => {
  await assert.rejects(audited(t, "renamed"), { code: "argument", message: /only "weight"/ });
});

test("the features and the labels of one split, in files of their own, are not two splits", async (t) => {
  const arrays = tempDir();
  python(
    `
import sys, numpy as np
x = np.arange(60.0).reshape(20, 3)
for name, array in dict(X_train=x[:15], y_train=np.arange(15), X_test=x[14:], y_test=np.arange(6)).items():
    np.save(f"{sys.argv[1]}/{name}.npy", array)`,
    [arrays],
  );
  const file = await open(arrays);
  t.after(() => file.close());
  assert.deepEqual(file.splits, ["/train/X_train.npy", "/test/X_test.npy"]);
  const [leak, ...others] = await file.audit();
  assert.deepEqual([leak.code, await rowsOf(leak.rows), others], ["leakage", [0], []]);
});
