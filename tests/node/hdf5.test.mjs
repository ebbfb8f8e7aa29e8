// deckle against h5py.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { DeckleError, open, toList } from "deckle";
import { corpus, fixture, needsCorpus, root, tempDir } from "../support/index.mjs";
import { comparable, reference } from "../support/plain.mjs";

/** Compares all that h5py read from some files. Gives the counts, and each refusal. */
async function compare(paths, more = () => {}) {
  const outcome = { datasets: 0, wrong: [], refused: [] };
  for (const [path, nodes] of Object.entries(reference("hdf5_dump.py", paths))) {
    const file = await open(path);
    for (const node of nodes) {
      const expect = (what, actual, expected) => {
        if (isDeepStrictEqual(actual, expected)) return;
        const show = (value) => JSON.stringify(value)?.slice(0, 120);
        outcome.wrong.push(`${path} ${node.path} ${what}: ${show(actual)}, not ${show(expected)}`);
      };
      outcome.datasets += node.dataset ? 1 : 0;
      try {
        await compareNode(file, node, expect);
        await more(file, node, expect);
      } catch (error) {
        if (!(error instanceof DeckleError) || error.code !== "unsupported") throw error;
        outcome.refused.push({ path, node: node.path, message: error.message });
      }
    }
    await file.close();
  }
  return outcome;
}

async function compareNode(file, { path, attributes, dataset }, expect) {
  const actual = comparable(await file.attributes(path));
  for (const [name, value] of Object.entries(attributes)) expect(`@${name}`, actual[name], value);
  if (!dataset || dataset.empty) return;
  const values = await file.read(path, dataset.rows);
  if (dataset.unreadable) return;
  expect("values", comparable(toList(values)), dataset.values);
  if (dataset.dtype) expect("dtype", values.dtype, dataset.dtype);
  if (dataset.shape) expect("shape", values.shape, dataset.shape);
}

test("the corpus reads as in h5py, attributes included", needsCorpus, async (t) => {
  const paths = readdirSync(corpus(), { recursive: true })
    .filter((name) => /\.(h5|hdf5|h5ad|nc|mat)$/.test(name) && !/large_group|group10k/.test(name))
    .map((name) => corpus(name));
  const { datasets, wrong, refused } = await compare(paths);
  t.diagnostic(`${datasets - refused.length} of ${datasets} datasets in ${paths.length} files`);
  for (const { path, node, message } of refused) {
    t.diagnostic(`${relative(corpus(), path)} ${node}: ${message}`);
  }
  assert.deepEqual(wrong, []);
  assert.ok(datasets > 900 && refused.length <= datasets / 100);
  const manual = readFileSync(join(root, "docs/formats.md"), "utf8");
  for (const { path } of refused) assert.ok(manual.includes(relative(corpus(), path)), path);
});

test("large groups list every member", needsCorpus, async () => {
  const cases = [
    ["jhdf/test_large_group_earliest.hdf5", "/large_group"],
    ["jhdf/test_large_group_latest.hdf5", "/large_group"],
  ];
  for (const [name, group] of cases) {
    const file = await open(corpus(name));
    assert.equal((await file.list(group)).filter((entry) => entry.kind === "dense").length, 1000);
    assert.deepEqual(toList(await file.read(`${group}/data999`)), [999]);
    await file.close();
  }
});

test("a seeded sweep of chunks, largest shapes, filters and versions reads as in h5py", async () => {
  const paths = reference("hdf5_sweep.py", [tempDir()]);
  const outcome = await compare(paths, async (file, { path, dataset }, expect) => {
    if (!dataset || dataset.rows) return;
    const [height, width] = dataset.shape;
    const rows = [height - 1, 0, height >> 1, height >> 1, height >> 2];
    const columns = width && [width - 1, width >> 1, 0];
    const pick = (row) => (columns ? columns.map((column) => row[column]) : row);
    const part = await file.read(path, rows, { axes: columns ? [columns] : [] });
    const expected = rows.map((row) => pick(dataset.values[row]));
    expect("selection", comparable(toList(part)), expected);
  });
  assert.deepEqual([outcome.wrong, outcome.refused], [[], []]);
  assert.ok(outcome.datasets >= 400);
});

test("a few rows need only a few nodes of a deep chunk index", async () => {
  const path = join(tempDir(), "deep.h5");
  reference(
    `
with h5py.File(sys.argv[1], "w") as file:
    file.create_dataset("x", data=np.arange(150_000).reshape(-1, 3), chunks=(1, 1))
`,
    [path],
  );
  let fetched = 0;
  class Counted extends Blob {
    slice(start, end) {
      fetched += end - start;
      return super.slice(start, end);
    }
  }
  const blob = new Counted([readFileSync(path)]);
  for (const row of [0, 19, 1083, 31_234, 49_999]) {
    fetched = 0;
    const file = await open(blob);
    assert.deepEqual(toList(await file.read("x", row)), [[3 * row, 3 * row + 1, 3 * row + 2]]);
    assert.ok(fetched > 0 && fetched < blob.size / 10, `${fetched} of ${blob.size} bytes`);
    await file.close();
  }
  const file = await open(path);
  assert.ok((await file.read("x")).data.every((value, place) => value === BigInt(place)));
  await file.close();
});

test("the awkward HDF5 files read whole as in h5py", async () => {
  const names = readdirSync(fixture("awkward")).filter((name) =>
    /(?<!lfs_pointer)\.h5$/.test(name),
  );
  const outcome = await compare(names.map((name) => fixture("awkward", name)));
  assert.deepEqual([outcome.wrong, outcome.refused], [[], []]);
  assert.ok(outcome.datasets > 20);
});

test("what cannot be read is named, and hides none of its siblings", async () => {
  const path = join(tempDir(), "odd.h5");
  reference(
    `
import hdf5plugin
with h5py.File(sys.argv[1], "w") as file:
    file["good"] = [1, 2]
    file.create_dataset("bzip2", data=np.arange(100), **hdf5plugin.BZip2())
    file.create_dataset("szip", data=np.arange(100), compression="szip")
    file.create_dataset("external storage", (4,), "i4", external=[("other.bin", 0, 16)])
    layout = h5py.VirtualLayout((2,), "i8")
    layout[:] = h5py.VirtualSource(file["good"])
    file.create_virtual_dataset("virtual", layout)
    file["dangling"] = h5py.SoftLink("/nowhere")
    file["circular"] = h5py.SoftLink("/circular")
    file["external link"] = h5py.ExternalLink("other.h5", "/x")
    file["loop"] = file["/"]
    file.create_dataset("huge", (2**40, 1000), "f8", chunks=(1, 1000))
    brain = h5py.h5t.IEEE_F32LE.copy()
    brain.set_fields(15, 7, 8, 0, 7)
    brain.set_precision(16)
    brain.set_size(2)
    file.create_dataset("brain", data=[1.5, -256.0], dtype=h5py.Datatype(brain))
`,
    [path],
  );
  const file = await open(path);
  const unreadable = (await file.list()).filter((entry) => entry.kind === "error");
  assert.deepEqual(
    unreadable.map((entry) => entry.name),
    ["bzip2", "circular", "dangling", "external link", "external storage", "szip", "virtual"],
  );
  for (const { name, error } of unreadable) {
    assert.ok(error.includes(name), error);
    await assert.rejects(file.read(name), { name: "DeckleError", path: `/${name}` });
  }
  assert.deepEqual(toList(await file.read("/loop/loop/good")), [1, 2]);
  const brain = await file.read("brain");
  assert.deepEqual([brain.dtype, toList(brain)], ["bfloat16", [1.5, -256]]);
  await assert.rejects(file.read("huge"), { code: "limit" });
  assert.deepEqual(toList(await file.read("huge", -1, { axes: [0] })), [[0]]);
  await file.close();
});
