// Sibling groups of like arrays, against h5py.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { toList } from "deckle";
import { places, testLayout, using } from "./layouts/support.mjs";

const folder = testLayout("episodes", "episodes.py");

test("the steps are items with all their arrays, and an episode still opens by its path", () =>
  using(join(folder, "lift.hdf5"), async (file) => {
    const table = await file.table();
    const steps = await table.select([10]).items();
    const own = await file.table("/data/demo_10");
    assert.deepEqual([own.layout, own.length], ["records", steps.length]);
    assert.deepEqual(toList(await steps.read("dones")), toList(await own.read("dones")));
    assert.deepEqual(toList(await table.read("size")), toList(await table.read("num_samples")));
  }));

test("each broken count, list and array is a finding", () =>
  using(join(folder, "broken.hdf5"), async (file) => {
    const findings = await file.check();
    assert.deepEqual(places(findings), [
      "length-mismatch /data",
      "length-mismatch /data/dones",
      "length-mismatch /data/num_samples",
      "unknown-id /mask/valid",
      "unreadable /data/obs/state",
    ]);
    const { message } = findings.find(({ code }) => code === "unreadable");
    assert.match(message, /float32\[3, 3\] in "demo_0" and float64\[3, 9\] in "demo_3"/);
  }));

test("thousands of episodes are found, and so is a table beside them", () =>
  using(join(folder, "many.h5"), async (file) => {
    assert.deepEqual(
      file.tables.map(({ path, length }) => [path, length]),
      [
        ["/runs", 2500],
        ["/runs/summary", 2],
      ],
    );
    assert.deepEqual(await (await file.table()).rows(2498, 2499), [{ name: "2498", x: [0, 1, 2] }]);
  }));

test("numbered groups of unlike arrays are no episodes", () =>
  using(join(folder, "layers.h5"), (file) => {
    assert.deepEqual(new Set(file.tables.map(({ layout }) => layout)), new Set(["records"]));
  }));
