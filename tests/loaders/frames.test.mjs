// Pickled frames and both formats of HDFStore, against pandas.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { columnsOf, exported, places, testLayout, using } from "./layouts/support.mjs";

const folder = testLayout("frame", "frames.py");

test("a filter takes a time without an offset in the column's zone", async () => {
  for (const name of ["counted.pkl", "counted-fixed.h5", "counted-table.h5"]) {
    const count = async (file) =>
      (await (await file.table()).filter('local == "2024-03-30 01:00"')).length;
    assert.equal(await using(join(folder, name), count), 1, name);
  }
});

test("mixed cells are text with a note, and an unknown class stays visible as data", () =>
  using(join(folder, "odd.pkl"), async (file) => {
    const table = await file.table("/train");
    assert.deepEqual(await columnsOf(table), {
      mixed: ["1", "two", "3.5"],
      day: [1709164800, null, -86400],
      bin: ["(0.0, 4.5]", "(4.5, 10.0]", "(4.5, 10.0]"],
    });
    assert.deepEqual(places(file.notes), ["mixed-values /train/mixed"]);
    const findings = await file.check();
    assert.deepEqual(places(findings), ["unreadable /train/month", "unreadable /train/price"]);
    assert.match(findings[0].message, /decimal\.Decimal/);
    assert.equal((await file.attributes("/train")).class, "pandas.core.frame.DataFrame");
    assert.deepEqual((await exported(table, "odd.pkl")).codes, ["dropped", "dtype-changed"]);
  }));

test("a short block, a bad code and a wrong count are findings, and hide no other frame", () =>
  using(join(folder, "broken.h5"), async (file) => {
    assert.deepEqual(places(await file.check()), [
      "length-mismatch /coded/table",
      "unreadable /coded/table/values_block_0",
      "unreadable /short/height",
    ]);
    const empty = await file.table("/short/empty");
    assert.deepEqual(await columnsOf(empty), { index: [], age: [], job: [] });
  }));
