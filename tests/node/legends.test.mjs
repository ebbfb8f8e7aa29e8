// Tables whose classes or genes differ, which must never pass for equal or for unrelated.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { python, tempDir } from "../support/index.mjs";
import { exported, opened } from "../support/tables.mjs";

const folder = tempDir();
python(
  `
import os, sys
import anndata, datasets, numpy as np, pandas as pd
os.chdir(sys.argv[1])
os.mkdir("genes"), os.mkdir("classes")

cells = anndata.AnnData(np.arange(12.0).reshape(4, 3), var=pd.DataFrame({"symbol": list("ABC")}, list("abc")))
cells.obsp["near"], cells.uns["title"] = np.eye(4), "four cells"
cells.write_h5ad("genes/train.h5ad")
cells[:, ::-1].write_h5ad("genes/test.h5ad")

for path, names in [
    ("classes/train.parquet", ["neg", "pos"]),
    ("classes/test.parquet", ["pos", "neg"]),
    ("more.parquet", ["neg", "pos", "mixed"]),
]:
    features = datasets.Features(text=datasets.Value("string"), label=datasets.ClassLabel(names=names))
    datasets.Dataset.from_dict({"text": ["good", "bad"], "label": [1, 0]}, features).to_parquet(path)`,
  [folder],
);
const fileAt = (name) => opened(join(folder, name));
const tableAt = async (name) => (await fileAt(name)).table();

test("genes in another order are refused by name, and are equal once they are put in order", async () => {
  const [train, other] = [await tableAt("genes/train.h5ad"), await tableAt("genes/test.h5ad")];
  const refusal = { code: "argument", message: /"X".*position 0 is "[ac]".*"[ac]".*keepLabels/ };
  await assert.rejects(train.diff(other), refusal);
  await assert.rejects(train.within(other, "X"), refusal);
  await assert.rejects((await fileAt("genes")).audit(), refusal);
  assert.equal((await train.within(other.keepLabels("X", ["a", "b", "c"]), "X")).length, 4);
});

test("classes that are numbered differently are refused, but not one more class", async () => {
  const train = await tableAt("classes/train.parquet");
  const swapped = await tableAt("classes/test.parquet");
  const refusal = { code: "argument", message: /"label".*class 0 is "(neg|pos)".*"(pos|neg)"/ };
  await assert.rejects(train.diff(swapped, { key: "text" }), refusal);
  await assert.rejects((await fileAt("classes")).audit({ label: "label" }), refusal);
  assert.equal((await train.within(swapped.withMeaning("label", null))).length, 2);
  assert.equal((await train.within(await tableAt("more.parquet"))).length, 2);
});

test("an edit takes no number that is not a class", async () => {
  const table = await tableAt("classes/train.parquet");
  for (const label of [2, -2]) {
    await assert.rejects(table.edit(0, { label }), { message: /"label".*of 2 classes/s });
  }
  assert.deepEqual(await table.edit(0, { label: -1 }).rows(0, 1), [{ text: "good", label: -1 }]);
});

test("an h5ad's export as plain columns names what it leaves out beside the matrix", async () => {
  const table = await tableAt("genes/train.h5ad");
  const { warnings } = await exported(table, "cells.parquet");
  assert.deepEqual(warnings, ["dropped /var/symbol", "dropped /obsp/near", "dropped /uns/title"]);
  assert.deepEqual((await exported(table.extract("obs/_index"), "names.csv")).warnings, []);
});
