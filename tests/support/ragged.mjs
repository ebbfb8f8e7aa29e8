// One small job with a known answer, for tests of how a file is reached rather than read.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fixture, tempDir } from "./files.mjs";
import { python } from "./python.mjs";

export const SAMPLE = fixture("samples/csr_data.h5");

const { index, csr } = JSON.parse(readFileSync(`${SAMPLE}.expected.json`, "utf8")).selection;

/** Some groups of the sample, and the items of their column "0". */
export const ROWS = index.list;
export const ITEMS = ROWS.map((_, k) =>
  csr.values[0].data.slice(csr.pointers[k], csr.pointers[k + 1]),
);

export async function assertIsSample(file) {
  const rows = await file.table().select(ROWS).rows();
  assert.deepEqual(
    rows.map((row) => row["0"]),
    ITEMS,
  );
}

/** Writes a file of a few kilobytes whose array `/x`, all unwritten chunks, takes minutes to scan. */
export function endlessFile() {
  const path = join(tempDir(), "endless.h5");
  python(
    `import h5py, sys
with h5py.File(sys.argv[1], "w") as file:
    file.create_dataset("x", (2**36,), "f4", chunks=(2**18,), fillvalue=1.5)`,
    [path],
  );
  return path;
}
