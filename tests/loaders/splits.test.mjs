// Arrays such as x_train and y_test, against NumPy and h5py.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { testLayout, using } from "./layouts/support.mjs";

const folder = testLayout("records", "splits.py");
const pathsOf = (file) => file.tables.map(({ path }) => path);

test("the training rows come first, and the group keeps its own table", () =>
  using(join(folder, "medical.npz"), async (file) => {
    assert.deepEqual(pathsOf(file), ["/train", "/validation", "/test"]);
    const text = await (await file.table()).extract(["labels"]).export({ format: "csv" });
    assert.match(await text.text(), /^labels\n(\d+\n){9}$/);
    const { columns } = await file.table("/");
    assert.ok(columns.some(({ name }) => name === "val_images"));
  }));

test("indices, curves and words that only contain a split's name are no splits", async () => {
  for (const name of ["indices.npz", "curves.npz", "words.npz"]) {
    const paths = await using(join(folder, name), pathsOf);
    assert.deepEqual([paths[0], paths.includes("/train")], ["/", false], name);
  }
});
