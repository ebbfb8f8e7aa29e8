// Long Parquet columns, whose pages are picked from in batches and dropped behind a scan.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, toList } from "deckle";
import { python, tempDir } from "../support/index.mjs";

const ROWS = 600_000;
const COLUMNS = {
  id: (row) => row,
  label: (row) => `label ${row % 7}`,
  text: (row) => "x".repeat(row % 40) + row,
  gaps: (row) => (row >= 400_000 && row % 5 === 0 ? null : row / 2),
};
const path = join(tempDir(), "long.parquet");
python(
  `
import sys, pyarrow as pa, pyarrow.parquet as pq
rows = range(${ROWS})
table = pa.table({
    "id": rows,
    "label": [f"label {row % 7}" for row in rows],
    "text": ["x" * (row % 40) + str(row) for row in rows],
    "gaps": [None if row >= 400_000 and row % 5 == 0 else row / 2 for row in rows],
})
pq.write_table(table, sys.argv[1], row_group_size=${ROWS / 2}, compression="none")`,
  [path],
);
const rowsFrom = (start) => Array.from({ length: ROWS - start }, (_, at) => start + at);

test("scattered rows are right in a first scan and in later ones", async (t) => {
  const file = await open(path);
  t.after(() => file.close());
  const table = await file.table();
  for (const share of [2, 3, 1000]) {
    const rows = rowsFrom(0).filter((row) => (Math.imul(row, 0x9e3779b1) >>> 8) % share === 0);
    for (const [name, valueAt] of Object.entries(COLUMNS)) {
      assert.deepEqual(toList(await table.select(rows).read(name)), rows.map(valueAt), name);
    }
  }
});

test("a row group that cannot be read does not fail a scan of the next", async (t) => {
  const bytes = readFileSync(path);
  // In the footer, a chunk's codec follows its column's path. The first becomes LZO.
  const uncompressedId = Buffer.from("\x19\x18\x02id\x15\x00", "latin1");
  bytes[bytes.indexOf(uncompressedId) + uncompressedId.length - 1] = 6;
  const file = await open(bytes);
  t.after(() => file.close());
  const table = await file.table();
  const later = await table.select({ start: ROWS / 2 }).read("id");
  assert.deepEqual(toList(later), rowsFrom(ROWS / 2));
  await assert.rejects(table.select({ stop: 1 }).read("id"), { code: "unsupported" });
});
