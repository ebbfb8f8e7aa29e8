// Filters that skip row groups and shards by Parquet's statistics.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { opened } from "../support/folders.mjs";
import { pythonJson, tempDir } from "../support/index.mjs";

const folder = tempDir();
/** For each filter, the rows that pandas finds. */
const expected = pythonJson(
  `
import decimal, json, pathlib, sys
import numpy as np, pandas as pd, pyarrow as pa, pyarrow.parquet as pq

folder, n = pathlib.Path(sys.argv[1]), np.arange(1000)
frame = pd.DataFrame({
    "id": n - 500,
    "small": (n // 4 - 125).astype("int8"),
    "wide": (n * 4_000_000).astype("uint32"),
    "huge": n.astype("uint64") * np.uint64(2**54),
    "tenth": (n / 10).astype("float32"),
    "gaps": np.where((n % 7 == 0) | (n // 100 == 3), np.nan, 500.0 - n),
    "day": (np.datetime64("1969-01-01") + n).astype("datetime64[s]"),
    "noise": np.random.default_rng(0).integers(0, 100, len(n)),
})
table = pa.table({name: frame[name].to_numpy() for name in frame})
table = table.append_column("price", pa.array([decimal.Decimal(int(k)) / 100 for k in n], pa.decimal128(9, 2)))
frame["price"] = n / 100
options = {"row_group_size": 100, "store_decimal_as_integer": True}
pq.write_table(table, folder / "one.parquet", **options)
(folder / "shards").mkdir()
for k in range(4):
    shard = table.slice(250 * k, 250)
    if k == 1:
        shard = shard.set_column(0, "id", shard["id"].cast(pa.int16()))
    pq.write_table(shard, folder / f"shards/part-{k}.parquet", write_statistics=k != 2, **options)
pq.write_table(pa.table({"id": np.arange(400_000)}), folder / "long.parquet", row_group_size=10_000)

edges = {
    "id": [-501, -500, -401, -400.5, -400, 0, 499, 500],
    "small": [-125, -101, -100, 300],
    "wide": [2**31, 2_400_000_000],
    "huge": [2**63, 600 * 2**54],
    "tenth": [9.9, 10, 19.9, 20.1],
    "gaps": [101, 100, 0, -499],
    "day": ['"1969-04-10"', '"1970-02-05"', '"1970-02-04 12:00"'],
    "price": [0.99, 1, 5.55],
}
filters = ["id > 0 and noise < 50 and 30 > tenth", "id < -450 or id > 450", "not id > -450", "id < id"]
for name, values in edges.items():
    for value in values:
        for operator in ["<", "<=", "==", "!=", ">=", ">"]:
            filters += [f"{name} {operator} {value}", f"{value} {operator} {name}"]

def rows(text):
    names = {name: frame[name] for name in frame}
    return frame.query(text).index if " or " in text or " and " in text or "not " in text else frame.index[eval(text, names)]

print(json.dumps({text: rows(text).tolist() for text in filters}))`,
  [folder],
);

const rowsOf = async (table) => Array.from(await table.indices());

for (const name of ["one.parquet", "shards"]) {
  test(`filters on ${name} find what pandas finds, at the edges of its row groups`, async (t) => {
    const table = await (await opened(t, join(folder, name))).table();
    for (const [filter, rows] of Object.entries(expected)) {
      assert.deepEqual(await rowsOf(table.filter(filter)), rows, filter);
    }
  });
}

test("a selection keeps its order and its repeats, and an edited value is found", async (t) => {
  const table = await (await opened(t, join(folder, "one.parquet"))).table();
  const filtered = (index) => rowsOf(table.select(index).filter("id >= 0"));
  assert.deepEqual(await filtered([3, 499, 500, 500, 999]), [500, 500, 999]);
  assert.deepEqual(await filtered([999, 3, 500]), [999, 500]);
  assert.deepEqual(await filtered({ start: 1, step: 300 }), [601, 901]);
  assert.deepEqual(await rowsOf(table.edit(7, { id: 499 }).filter("id == 499")), [7, 999]);
});

test("the row groups that cannot match are not read", async (t) => {
  const bytes = readFileSync(join(folder, "long.parquet"));
  let fetched = 0;
  const read = (start, end) => {
    fetched += end - start;
    return bytes.subarray(start, end);
  };
  const table = await (await opened(t, { size: bytes.length, read })).table();
  assert.deepEqual(await rowsOf(table.filter("id > 199998 and id <= 200000")), [199_999, 200_000]);
  assert.ok(fetched < bytes.length / 5, `${fetched} of ${bytes.length} bytes`);
});

test("a bound that is NaN, or past the other, hides no row", async (t) => {
  const double = (value) => Buffer.from(Float64Array.of(value).buffer);
  // In the footer, the greatest value of `gaps` in the first row group is followed by its least.
  const stated = Buffer.concat([double(499), Buffer.of(0x18, 8), double(401)]);
  for (const greatest of [Number.NaN, 0]) {
    const bytes = readFileSync(join(folder, "one.parquet"));
    double(greatest).copy(bytes, bytes.lastIndexOf(stated));
    const table = await (await opened(t, bytes)).table();
    assert.deepEqual(await rowsOf(table.filter("gaps > 497")), [1, 2]);
  }
});
