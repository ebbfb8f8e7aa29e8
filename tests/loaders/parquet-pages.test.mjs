// A long Parquet export has the source's values, and statistics by which readers can safely skip.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { open } from "deckle";
import { python, pythonJson, tempDir } from "../support/index.mjs";

const script = fileURLToPath(new URL("parquet_pages.py", import.meta.url));
const folder = tempDir();
const [source, exported] = ["source.parquet", "export.parquet"].map((name) => join(folder, name));

python(script, ["write", source]);
const file = await open(source);
const blob = await file.table().export({ asSource: true });
writeFileSync(exported, new Uint8Array(await blob.arrayBuffer()));
await file.close();
const found = pythonJson(script, ["check", source, exported]);

test("pyarrow reads the source's types and values", () => {
  assert.deepEqual(found.changed, []);
});

test("there are several row groups, of pages that are short and start with a row", () => {
  assert.ok(found.groups > 1);
  assert.ok(found.mostPages > 3);
  assert.equal(found.mostPageRows, 20_000);
  assert.ok(found.mostPageBytes < 1.5 * 2 ** 20);
});

test("a dictionary that grows too large gives way to plain values, unless it has categories", () => {
  assert.deepEqual(found.overflowed, ["text", "words.list.element"]);
});

test("each chunk and each page has its true bounds and count of nulls", () => {
  assert.deepEqual(found.untrue, []);
  // NaN has no place in an order, and nothing short is greater than a long run of the byte 255.
  assert.deepEqual(found.unbounded, ["nan", "nothing", "saturated"]);
});

test("a filter that skips row groups by their statistics loses no row", () => {
  assert.deepEqual(found.misfiltered, []);
  for (const name of ["int64", "uint64", "float64", "decimal", "text", "date"]) {
    assert.ok(found.pruned.includes(name), name);
  }
});
