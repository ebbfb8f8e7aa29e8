// "Copy as Python": each snippet is run, and must load the rows and the values of its table.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "deckle";
import { fixture, python, root, tempDir } from "../support/index.mjs";
import { reference, saved } from "../support/plain.mjs";
import { Cases } from "./snippets/cases.mjs";
import { TEXTS } from "./snippets/texts.mjs";

const filesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => !name.endsWith(".expected.json"))
    .map((name) => join(folder, name));

function assertLoads(cases, refusals = []) {
  assert.ok(cases.made.length > 0);
  assert.equal(cases.faults().join("\n"), "");
  assert.deepEqual([...new Set(cases.refusals)], refusals);
}

/** One is no dataset, one needs safetensors beside torch, and the rest repeat another's layout. */
const LEFT_OUT = /lfs_pointer|narrow_floats|numpy2|_batch_v3|from_level1|v2_1_batch|v3_batch/;
const FAULTS = `absent_keys.jsonl backslash_quotes.csv barcodes.tsv.gz blank_rows.csv bytes_keys.pkl
  extra_cells.tsv far_dates.parquet genes.h5ad legacy_raw.h5ad lone_na.csv masked.pkl
  mixed_spans.jsonl obsm_records.h5ad open_quote.tsv posts.csv range_index.parquet
  slash_column.h5ad stray_quotes.tsv times.parquet title_no_header.csv twin_genes.h5ad
  two_arrays.npy wrapped_rows.json`.split(/\s+/);

test("every layout loads after every kind of step", async () => {
  const cases = new Cases();
  const usual = [fixture("samples"), fixture("awkward")].flatMap(filesIn);
  for (const path of usual) if (!LEFT_OUT.test(path)) await cases.add(path);
  for (const name of FAULTS) await cases.add(fixture("faults", name));
  assertLoads(cases);
  const ops = `aggregate children distinct edit extract filter groupBy items keepLabels labels parents
    pick sample select sort split withColumns`;
  assert.deepEqual([...cases.ops].sort(), ops.split(/\s+/));
});

test("every format loads, also when it is compressed", async () => {
  const [cases, folder] = [new Cases(), tempDir()];
  python(join(root, "tests/loaders/snippets/files.py"), [folder]);
  for (const path of filesIn(folder)) {
    const isPacked = /\.(gz|zst|zip)$/.test(path);
    await cases.add(path, isPacked ? { chains: () => [[{ op: "pick", rows: "::-3" }]] } : {});
  }
  const reason = "SciPy lists other entries for a matrix of blocks or diagonals.";
  assertLoads(cases, [`bsr.npz: ${reason}`, `dia.npz: ${reason}`]);
});

test("text loads in every dialect, and with every option", async () => {
  const [cases, folder] = [new Cases(), tempDir()];
  const chains = () => [[], [{ op: "pick", rows: "5::-2" }]];
  for (const [name, content, text] of TEXTS) {
    writeFileSync(join(folder, name), content);
    await cases.add(join(folder, name), { text, chains });
  }
  await cases.add(join(folder, TEXTS.at(-1)[0]));
  assertLoads(cases);
});

test("deckle's own exports load", async () => {
  const cases = new Cases();
  const sources = [
    "awkward/nested_lists.parquet",
    "awkward/nullable_index.h5ad",
    "samples/nag_v3.h5",
  ];
  for (const source of sources) {
    const file = await open(fixture(source));
    const table = await file.table(source.includes("nag") ? "/level_1" : "/");
    const key = table.columns.findLast(({ shape, dtype }) => !shape[1] && dtype !== "object");
    // No layout holds items, so each column is written in its parts.
    const rows = await table.select({ stop: 14 }).groupBy(key.name).items();
    for (const format of ["hdf5", "npz", "parquet"]) {
      const blob = await rows.export({ format, onWarning() {} });
      await cases.add(await saved(blob, `${table.layout}.${format}`));
    }
    await file.close();
  }
  assertLoads(cases);
});

test("declared tables load, and so does any array", async () => {
  const cases = new Cases();
  const offsets = join(tempDir(), "offsets.h5");
  reference("declared_files.py", [offsets]);
  const file = await open(offsets);
  for (const { name: at } of await file.list()) {
    const stored = (await file.list(at)).map(({ name }) => name);
    const keys = ["pointers", "ranges", "starts", "ends"].filter((key) => stored.includes(key));
    const base = /-1$|last|matlab|inclusive/.test(at) ? 1 : 0;
    const declaration = { base, ...Object.fromEntries(keys.map((key) => [key, key])) };
    await cases.add(offsets, { at, declaration, chains: () => [[{ op: "pick", rows: "::-1" }]] });
  }
  await file.close();

  const labelled = { pointers: "hit_offsets", labels: ["x", "y", "z"] };
  await cases.add(fixture("faults/hits.h5"), { at: "/", declaration: labelled });
  const overlapping = join(tempDir(), "overlapping.npz");
  reference(
    "np.savez(sys.argv[1], spans=[[0, 3], [1, 4], [2, 2]], sizes=[1, 0, 3], x=np.arange(4) / 2)",
    [overlapping],
  );
  for (const divider of [{ ranges: "spans" }, { sizes: "sizes" }]) {
    await cases.add(overlapping, { at: "/", declaration: { ...divider, columns: ["/x"] } });
  }
  for (const [name, at] of [
    ["faults/posts.csv", "/label"],
    ["faults/genes.h5ad", "/var"],
    ["faults/genes.h5ad", "/X"],
    ["faults/genes.h5ad", "/obs"],
    ["samples/human_multi.npz", "/smpl/betas"],
  ]) {
    await cases.add(fixture(name), { at });
  }
  assertLoads(cases, [
    "overlapping.npz: Some of these items belong to several rows, and were grouped again.",
  ]);
});

test("rows that are too many to paste come from a file that is named after them", async () => {
  const [cases, path] = [new Cases(), join(tempDir(), "long.csv")];
  writeFileSync(path, `n\n${Array.from({ length: 12_000 }, (_, k) => k).join("\n")}`);
  const chains = () => ["::2", "1::2"].map((rows) => [{ op: "pick", rows }]);
  await cases.add(path, { chains });
  const [even, odd] = cases.made.map(({ companions: [only] }) => only.name);
  assert.notEqual(even, odd);
  assertLoads(cases);
});

test("the inner arrays of a pickled frame get no snippet", async () => {
  const [cases, path] = [new Cases(), join(tempDir(), "frame.pkl")];
  reference('pd.DataFrame({"a": [1, 2, 3]}).to_pickle(sys.argv[1])', [path]);
  await cases.add(path, { at: "/_mgr/args/1/0/args/1/data", chains: () => [[]] });
  assert.deepEqual(cases.made, []);
  assert.match(cases.refusals[0], /inner parts of a pickled pandas/);
});
