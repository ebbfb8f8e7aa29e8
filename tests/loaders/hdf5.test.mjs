// Exports of HDF5 files, opened with h5py and netCDF4.
import assert from "node:assert/strict";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { Writable } from "node:stream";
import { before, test } from "node:test";
import { open, toList } from "deckle";
import { fixture, python, pythonJson, root, tempDir } from "../support/index.mjs";

const script = (name) => join(root, "tests/loaders", name);
const folder = tempDir();
before(() => python(script("hdf5_write.py"), [folder]));

/** Out of order, and with a row twice. */
const SOME = [299, 0, 17, 17, ...Array.from({ length: 130 }, (_, at) => 2 * at + 20)];

/** Writes a table as HDF5. Gives the path, and each of the writer's warnings as a code and a path. */
async function saved(table) {
  const [copy, warnings] = [join(tempDir(), "copy.h5"), []];
  const onWarning = ({ code, path }) => code === "guessed" || warnings.push(`${code} ${path}`);
  await table.exportTo(Writable.toWeb(createWriteStream(copy)), { format: "hdf5", onWarning });
  return { copy, warnings: warnings.sort() };
}

/** Exports some rows of a file's root, and gives the job that compares the two files. */
async function exported(name, rows, only, declaration) {
  const source = join(folder, name);
  const file = await open(source);
  const whole = await file.table("/", declaration);
  const table = await (only ? whole.extract(only) : whole).select(rows);
  const columns = whole.columns.map((column) => `/${column.name}`);
  const job = { source, rows, columns, ...(await saved(table)) };
  await file.close();
  return job;
}

const differences = (jobs) =>
  pythonJson(script("hdf5_compare.py"), [], { input: JSON.stringify(jobs) });

const load = (...args) => pythonJson(script("hdf5_load.py"), args);

function assertSame(jobs) {
  for (const [at, found] of differences(jobs).entries()) {
    const { source, rows, warnings } = jobs[at];
    assert.deepEqual([found, warnings], [[], []], `${rows.length} rows of ${source}`);
  }
}

test("types, filters, chunks, attributes and links stay as they were", async () => {
  const jobs = [];
  for (const name of ["typed", "filtered"]) {
    jobs.push(
      await exported(`${name}_earliest.h5`, SOME),
      await exported(`${name}_latest.h5`, [7]),
    );
    jobs.push(await exported(`${name}_latest.h5`, []));
  }
  jobs.push(await exported("linked.h5", SOME));
  assertSame(jobs);
});

test("deckle reads its own exports as it reads their sources", async () => {
  for (const name of ["typed_latest.h5", "filtered_latest.h5", "linked.h5"]) {
    const { source, copy, columns } = await exported(name, SOME);
    const [before, after] = [await open(source), await open(copy)];
    for (const path of ["/", ...columns]) {
      assert.deepEqual(await after.attributes(path), await before.attributes(path), path);
      if (path === "/" || path === "/never written") continue;
      assert.deepEqual(toList(await after.read(path)), toList(await before.read(path, SOME)), path);
    }
    await Promise.all([before.close(), after.close()]);
  }
});

test("netCDF4 finds its dimensions, types and variables in their order", async () => {
  const jobs = [];
  for (const name of ["climate.nc", "soundings.nc"]) jobs.push(await exported(name, SOME));
  // A dimension without a variable is no column, but is cut too.
  jobs[1].columns.push("/sample");
  assertSame(jobs.flatMap((job) => [job, { ...job, netcdf: true }]));
});

test("netCDF4 opens a classic file whose first dimension stayed behind", async () => {
  const levels = await (await open(join(folder, "soundings.nc"))).table("/level").select([2, 0]);
  const { copy } = await saved(levels);
  assert.deepEqual(load("variables", copy), { level: [["level"], [250, 850]] });
});

test("h5py can add to an export, and delete from it", async () => {
  const jobs = [await exported("filtered_latest.h5", SOME), await exported("linked.h5", SOME)];
  python(script("hdf5_append.py"), [jobs[0].copy, jobs[1].copy]);
});

test("what cannot be kept changes with a warning, and the values stay", async () => {
  const job = await exported("lossy.h5", SOME);
  assert.deepEqual(job.warnings, [
    "compression-changed /blosc",
    "compression-changed /scaled",
    "compression-changed /zstd",
    "dtype-changed /narrow",
    "dtype-changed /regions",
  ]);
  assert.deepEqual(differences([job])[0], [
    "/blosc filters",
    "/blosc level",
    "/narrow type",
    "/regions type",
    "/scaled filters",
    "/zstd filters",
    "/zstd level",
  ]);
});

test("values that are too many to keep, or too wide for one read, are written whole", async () => {
  assertSame([await exported("large.h5", [1, 0, 0, 1])]);
});

test("h5py finds each of a group's 50,000 members", async () => {
  const { copy, warnings } = await exported("crowded.h5", [0]);
  assert.deepEqual([load("members", copy), warnings], [{ listed: 50_000, found: 50_000 }, []]);
});

test("scales and references whose targets stay behind are detached, with a warning", async () => {
  const linked = await exported("linked.h5", SOME, ["a", "depth"]);
  assert.deepEqual(linked.warnings, ["dropped /a", "dropped /meta"]);
  const climate = await exported("climate.nc", SOME, ["temperature"], {
    columns: ["time", "temperature", "bounds", "remark", "sky", "gusts", "wind"],
  });
  assert.deepEqual(climate.warnings, ["dropped /temperature"]);
  assert.deepEqual(load("detached", linked.copy, climate.copy), {
    scales: ["/depth"],
    users: ["/a"],
    source: false,
    shape: [SOME.length, 4],
  });
});

test("anndata reads scanpy's ranked genes, and old names that are not ASCII", async () => {
  const source = fixture("faults/ranked_genes.h5ad");
  const ranked = await saved(await (await open(source)).table().select([1, 0]));
  const old = await saved(await (await open(join(folder, "old_cells.h5"))).table());
  assert.deepEqual([ranked.warnings, old.warnings], [[], ["dtype-changed /obs/index"]]);
  const [before, after, { cells }] = load("cells", source, ranked.copy, old.copy);
  assert.ok(before.ranked.length > 0);
  assert.deepEqual(after, { cells: [before.cells[1], before.cells[0]], ranked: before.ranked });
  assert.deepEqual(cells, ["naïve", "b"]);
});

test("h5py reads the times, bytes and 8-bit floats of other formats", async () => {
  const copies = [];
  for (const source of [
    fixture("faults/times.parquet"),
    join(folder, "strings.parquet"),
    join(folder, "small.safetensors"),
  ]) {
    copies.push(await saved(await (await open(source)).table("/")));
  }
  assert.deepEqual(
    copies.map(({ warnings }) => warnings),
    [[], ["dtype-changed /ends in zero"], ["dtype-changed /weights"]],
  );
  assert.deepEqual(load("columns", ...copies.map(({ copy }) => copy)), {
    ns: ["datetime64[ns]", [1, 2]],
    day: ["datetime64[D]", [1, 2]],
    dur: ["timedelta64[us]", [1, 2]],
    x: ["int64", [1, 2]],
    even: ["|V2", ["ff00", "0102"]],
    uneven: ["|S3", ["ff0001", "02"]],
    "ends in zero": ["object", ["0100", ""]],
    "holds zero": ["|S3", ["610062", "c3a9"]],
    weights: ["float32", [1, -2]],
  });
});
