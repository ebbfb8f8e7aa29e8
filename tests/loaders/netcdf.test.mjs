// The CF conventions in netCDF-4, against xarray.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { toList } from "deckle";
import { tempDir } from "../support/index.mjs";
import { columnsOf, places, testLayout, using } from "./layouts/support.mjs";

const folder = testLayout("netcdf", "netcdf.py");

test("coordinates label the further axes, and the file still reads as it is stored", () =>
  using(join(folder, "grid.nc"), async (file) => {
    const table = await file.table();
    const { axes } = table.columns.find(({ name }) => name === "t2m");
    assert.deepEqual(axes.slice(1), [
      { name: "lat", labels: ["0.1", "45.0"] },
      { name: "lon", labels: [10, 20, 30] },
    ]);
    assert.equal((await table.filter('time >= "2020-02-29"')).length, 3);
    assert.deepEqual(toList(await file.read("/count")), [1, -32767, 3, 4, 5]);
  }));

test("an export to Zarr reopens with all its columns, though only some name their axes", () =>
  using(join(folder, "grid.nc"), async (file) => {
    const [table, path] = [await file.table(), join(tempDir(), "grid.zarr")];
    await table.exportTo(path, { onWarning: () => undefined });
    const names = ({ columns }) => columns.map(({ name }) => name);
    assert.deepEqual(await using(path, async (zarr) => names(await zarr.table())), names(table));
  }));

test("the times of another calendar stay numbers, with a note", () =>
  using(join(folder, "model.nc"), async (file) => {
    assert.deepEqual(places(file.notes), ["undecoded-times /time"]);
    assert.deepEqual(await columnsOf(await file.table()), { time: [0, 59] });
  }));

test("too many samples, and a sample of no instance, are findings", async () => {
  const findings = (name) => using(join(folder, name), async (file) => places(await file.check()));
  assert.deepEqual(await findings("overrun.nc"), ["length-mismatch /row_size"]);
  assert.deepEqual(await findings("stray.nc"), ["index-range /owner"]);
});
