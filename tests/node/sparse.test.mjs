// AnnData, 10x and SciPy: one matrix, however it is stored.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, toList } from "deckle";
import { fixture, tempDir, workload } from "../support/index.mjs";
import { reference, saved } from "../support/plain.mjs";

const folder = tempDir();
const matrix = reference("sparse_files.py", [folder]);
const ROWS = [7, 0, 11, 2];

for (const name of readdirSync(folder)) {
  test(`${name} reads by rows and by columns`, async () => {
    const file = await open(join(folder, name));
    const table = await file.table();
    const gene = name.endsWith(".npz") ? "X[3]" : "GENE3";
    assert.deepEqual(
      toList(await table.read(gene)),
      matrix.map((row) => row[3]),
    );
    const part = await table.select(ROWS).read("X", { axes: [[4, 1]] });
    assert.equal(part.kind, /dense|0\.7/.test(name) ? "dense" : "sparse");
    assert.deepEqual(
      toList(part),
      ROWS.map((row) => [matrix[row][4], matrix[row][1]]),
    );
    const genes = [4, 0, 3].map((column) => [column, gene.replace("3", column)]);
    assert.deepEqual(
      await table
        .select(ROWS)
        .extract(genes.map(([, label]) => label))
        .rows(),
      ROWS.map((row) => Object.fromEntries(genes.map(([at, label]) => [label, matrix[row][at]]))),
    );
    assert.deepEqual(toList(await table.read("X")), matrix);
    assert.deepEqual(await file.check({ values: true }), []);
    if (name.endsWith(".h5ad")) {
      assert.deepEqual(part.axes[1].labels, ["GENE4", "GENE1"]);
      assert.deepEqual(toList(await table.select({ stop: 3 }).read("obs/kind")), ["b", "a", null]);
      assert.deepEqual([...(await table.filter("kind == 'a'").indices())], [1, 4, 7, 10]);
    }
    const copy = await open(await table.select(ROWS).export());
    assert.deepEqual(
      toList(await copy.table().read("X")),
      ROWS.map((row) => matrix[row]),
    );
    await Promise.all([file.close(), copy.close()]);
  });
}

for (const dtype of ["bool", "int8", "uint64", "float32", "complex64"]) {
  test(`repeated entries of ${dtype} add up as in SciPy`, async () => {
    const path = join(tempDir(), "repeats.npz");
    const write = `
import scipy.sparse
data = np.array([100.1, 1, 100.2, 3, 16777216 if "f" in sys.argv[2] else 2, 1]).astype(sys.argv[2])
if data.dtype.kind == "c":
    data *= 1 + 2j
matrix = scipy.sparse.csr_array((data, [2, 0, 2, 1, 0, 0], [0, 3, 3, 6]), shape=(3, 4))
scipy.sparse.save_npz(sys.argv[1], matrix)
print(json.dumps(plain(matrix.toarray())))`;
    const expected = reference(write, [path, dtype]);
    const file = await open(path);
    const stored = await file.table().read("X");
    assert.equal(stored.indices.length, 6);
    assert.deepEqual(toList(stored), expected);
    assert.deepEqual(
      toList(await file.table().read("X[2]")),
      expected.map((row) => row[2]),
    );
    await file.close();
  });
}

test("anndata and SciPy read exports as their own selections", async () => {
  const local = (name) => join(folder, name);
  const cases = [
    ...["dense", "csr", "csc"].map((name) => ["cells", local(`${name}.h5ad`), ROWS]),
    ["cells", local("csr.h5ad"), []],
    ["cells", local("csc.h5ad"), ROWS, ["GENE3", "GENE0"]],
    ["cells", workload("cells.h5ad"), [999, 5, 17]],
    ["ten_x", local("10x.h5"), ROWS],
    ...["csr", "csc", "coo"].map((name) => ["scipy", local(`${name}.npz`), ROWS]),
    ["scipy", workload("sparse.npz"), [1999, 5, 5, 17]],
  ];
  for (const entry of cases) {
    const [, source, rows, genes] = entry;
    const file = await open(source);
    const table = await (genes ? file.table().extract(genes) : file.table()).select(rows);
    const blob = await table.export({ onWarning: (warning) => assert.fail(warning.message) });
    entry.splice(2, 0, await saved(blob, `export.${table.formats[0].suffix}`));
    await file.close();
  }
  assert.equal(reference("compare_export.py", [JSON.stringify(cases)]), cases.length);
});

test("nullable names and columns read as in anndata, and survive an export", async () => {
  const source = fixture("awkward/nullable_index.h5ad");
  const file = await open(source);
  const copy = await saved(await file.table().export(), "copy.h5ad");
  const read = `
data = anndata.read_h5ad(sys.argv[1])
obs = data.obs.astype(object).where(data.obs.notna(), None)
print(json.dumps(plain({"X": data.X.toarray(), "obs/_index": list(obs.index),
    **{f"obs/{name}": list(column) for name, column in obs.items()}})))`;
  const expected = reference(read, [source]);
  for (const [path, values] of Object.entries(expected)) {
    assert.deepEqual(toList(await file.read(path)), values, path);
  }
  assert.deepEqual(reference(read, [copy]), expected);
  await file.close();
});
