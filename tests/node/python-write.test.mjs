import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tempDir } from "../support/index.mjs";
import { run, withFile } from "./python-formats/describe.mjs";

const folder = tempDir();
const rows = run("columns.py", folder);

const exported = (path) =>
  withFile(path, async (file) => {
    const blob = await file.table().select(rows).export({ onWarning: assert.fail });
    return Buffer.from(await blob.arrayBuffer());
  });

for (const name of [
  "arrays.npz",
  "arrays.pkl",
  "objects.pkl",
  "objects.npy",
  "records.npy",
  "tensors.safetensors",
]) {
  test(`Python loads rows of ${name} with the same types and values`, async () => {
    const [source, target] = [join(folder, name), join(folder, `rows-${name}`)];
    const bytes = await exported(source);
    assert.deepEqual(await exported(source), bytes);
    writeFileSync(target, bytes);
    run("columns.py", source, target);
  });
}
