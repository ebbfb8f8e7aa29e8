// Zarr stores of anndata and xarray, and exports that those libraries open.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "deckle";
import { tempDir } from "../support/index.mjs";
import { saved } from "../support/plain.mjs";
import { exportTo, listed, run } from "./zarr/support.mjs";

const folder = tempDir();
run("libraries.py", "write", folder);

async function contents(name) {
  const file = await open(join(folder, name));
  const [table, columns] = [await file.table(), {}];
  for (const column of table.columns) {
    columns[column.name] = { ...column, values: await listed(table.read(column.name)) };
  }
  const doubts = [...file.notes, ...(await file.check())];
  await file.close();
  return { layout: table.layout, columns, doubts };
}

async function exported(name, rows, target) {
  const [source, copy] = [join(folder, name), join(tempDir(), target)];
  const file = await open(source);
  const warnings = await exportTo(await file.table().select(rows), copy);
  await file.close();
  return { comparison: [source, copy, rows], codes: warnings.map(({ code }) => code) };
}

test("AnnData in Zarr is the table that it is in h5ad", async () => {
  const expected = await contents("cells.h5ad");
  assert.equal(expected.layout, "anndata");
  assert.deepEqual(await contents("cells-2.zarr"), expected);
  assert.deepEqual(await contents("cells-3.zarr"), expected);
});

test("anndata and xarray open an export as the same selection", async () => {
  const comparisons = [];
  for (const name of ["cells.h5ad", "cells-2.zarr", "cells-3.zarr"]) {
    for (const [rows, target] of [
      [[40, 0, 14, 2], "copy.zarr"],
      [[40, 0, 14, 2], "copy.h5ad"],
      [[], "empty.zarr"],
    ]) {
      const { comparison, codes } = await exported(name, rows, target);
      assert.deepEqual(codes, [], `${name} to ${target}`);
      comparisons.push(comparison);
    }
  }
  for (const name of ["weather-2.zarr", "weather-3.zarr"]) {
    const { comparison, codes } = await exported(name, [9, 2, 3], "copy.zarr");
    assert.ok(!codes.includes("dimension-mismatch"), name);
    comparisons.push(comparison);
  }
  const source = join(folder, "cells-2.zarr");
  const file = await open(source);
  const zip = await saved(await file.table().select([7, 1]).export(), "copy.zarr.zip");
  await file.close();
  run("libraries.py", "compare", JSON.stringify([...comparisons, [source, zip, [7, 1]]]));
});

test("xarray's dimensions name the axes", async () => {
  for (const name of ["weather-2.zarr", "weather-3.zarr"]) {
    const { axes } = (await contents(name)).columns.heat;
    assert.deepEqual(
      axes.map((axis) => axis.name),
      ["time", "lat", "lon"],
    );
  }
});

test("an export warns if a dimension was cut or reordered in only some arrays", async () => {
  for (const rows of [[1, 2], Array.from({ length: 12 }, (_, row) => 11 - row)]) {
    const { codes } = await exported("crossed.zarr", rows, "copy.zarr");
    assert.ok(codes.includes("dimension-mismatch"), `${rows}`);
  }
});

test("any table can be written as Zarr", async () => {
  const columns = { id: [1, 2, 3], name: ["a", "é", ""], score: [0.5, 0, 2] };
  const rows = columns.id.map((id, row) => ({
    id,
    name: columns.name[row],
    score: columns.score[row],
  }));
  const file = await open(new Blob([JSON.stringify(rows)]));
  const copy = join(tempDir(), "rows");
  assert.deepEqual(await exportTo(await file.table(), copy, { format: "zarr" }), []);
  await file.close();
  assert.deepEqual(run("libraries.py", "columns", copy), columns);
});
