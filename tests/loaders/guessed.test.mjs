// Files without a layout: a note when they are opened, and a warning when they are exported.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "deckle";
import { corpus, fixture, needsCorpus, python, tempDir } from "../support/index.mjs";
import { reference, saved } from "../support/plain.mjs";

const folder = tempDir();
python(join(import.meta.dirname, "guessed_write.py"), [folder]);

/** A file's notes, and the `guessed` warnings of an export of its main table's first row. */
async function doubts(path, format) {
  const file = await open(path);
  const guessed = [];
  const onWarning = ({ code, message }) => code === "guessed" && guessed.push(message);
  await file.table().select({ stop: 1 }).export({ format, onWarning });
  await file.close();
  return { notes: file.notes, tables: file.tables, guessed };
}

async function assertNamed(path, convention, left = /./) {
  const { notes, tables, guessed } = await doubts(path);
  assert.equal(notes[0]?.code, "unknown-convention", path);
  assert.ok(notes[0].message.includes(convention), notes[0].message);
  assert.ok(!tables.some((table) => table.path === "/" && table.layout === "anndata"), path);
  assert.equal(guessed.length, 1, path);
  assert.ok(guessed[0].includes(convention), guessed[0]);
  assert.match(guessed[0], left);
}

const CONVENTIONS = [
  ["categories.pkl", "pickled pandas"],
  ["matrix.pkl", "pickled SciPy"],
  ["cells.loom", "loom", /Left uncut: \/col_attrs, \/row_attrs\./],
  ["model.h5", "Keras", /Left uncut: \/dense\/bias:0\./],
  ["values.mat", "MAT 7.3"],
  ["units.nwb", "NWB", /Left uncut: \/units\/times\./],
  ["cells.h5mu", "MuData", /Left out: \/obs, \/var\./],
];

for (const [name, ...expected] of CONVENTIONS) {
  test(`${name} is named as ${expected[0]}`, () => assertNamed(join(folder, name), ...expected));
}

test("so are the files of the real libraries", needsCorpus, async () => {
  for (const [name, ...expected] of [
    ["libraries/cells.h5mu", "MuData", /Left out: .*\/obs/],
    ["libraries/cells.loom", "loom", /Left uncut: .*\/row_attrs/],
    ["libraries/units.nwb", "NWB"],
    ["written/matlab73_hdf5storage.mat", "MAT 7.3"],
    ["written/like_keras.h5", "Keras"],
  ]) {
    await assertNamed(corpus(name), ...expected);
  }
});

for (const [name, other, left] of [
  ["items.npz", "/points", "/points"],
  ["split.npz", "/train", "/train"],
  ["split-rows.npz", "/rows_test", "/rows_test"],
  ["transposed.npz", "/weights", "/weights"],
  ["nested.h5", "/extra/score", "/extra"],
]) {
  test(`the table of ${name} is a guess, because of ${other}`, async () => {
    const { notes, guessed } = await doubts(join(folder, name));
    assert.deepEqual(
      notes.map(({ code, path, message }) => [code, path, message.includes(`${other} is not`)]),
      [["guessed-table", "/", true]],
    );
    assert.ok(guessed[0].endsWith(`Left uncut: ${left}.`), guessed[0]);
    const asText = await doubts(join(folder, name), "jsonl");
    assert.ok(asText.guessed[0].endsWith(`Left out: ${left}.`), asText.guessed[0]);
  });
}

test("a table inside one item of a list does not pass for the list's", async () => {
  for (const name of ["dated-pairs.pkl", "dated.pkl"]) {
    const { notes } = await doubts(join(folder, name));
    assert.deepEqual(
      notes.map(({ code, path }) => [code, path]),
      [["guessed-table", "/0"]],
    );
    assert.match(notes[0].message, /one of the 6 items of the list \/,/);
  }
});

test("MuData's own annotations open by their path, and their export warns", async () => {
  const file = await open(join(folder, "cells.h5mu"));
  const table = await file.table("/");
  assert.deepEqual([table.path, await table.rows(4, 5)], ["/", [{ "obs/_index": "4" }]]);
  const warnings = [];
  await table.select([4]).export({ onWarning: (warning) => warnings.push(warning) });
  assert.match(warnings.find(({ code }) => code === "guessed").message, /Left uncut: \/mod\./);
  assert.equal((await file.table()).path, "/mod/rna");
  await file.close();
});

test("fewer items than rows are found when the sizes are added up for an export", async () => {
  const { guessed } = await doubts(join(folder, "few-items.npz"));
  assert.match(guessed[0], /Left uncut: \/points\./);
});

test("a clean file has no note and no warning, and neither has a declared layout", async () => {
  const samples = readdirSync(fixture("samples")).filter((name) => /\.(h5|npz|pkl|pt)$/.test(name));
  for (const path of [
    ...["plain.npz", "described.npz", "splits.h5", "mnist.npz", "named.npz", "parts.pkl"].map(
      (name) => join(folder, name),
    ),
    ...samples.map((name) => fixture("samples", name)),
  ]) {
    const { notes, guessed } = await doubts(path);
    assert.deepEqual([notes, guessed], [[], []], path);
  }
  const file = await open(join(folder, "items.npz"));
  await file.table("/", { sizes: "sizes" }).select([2, 0]).export({ onWarning: assert.fail });
  await file.close();
});

test("NumPy finds the columns cut, and what the warning names whole", async () => {
  const source = join(folder, "items.npz");
  const file = await open(source);
  const blob = await file
    .table()
    .select([4, 1])
    .export({ onWarning: () => {} });
  const load = "print(json.dumps(plain([dict(np.load(path)) for path in sys.argv[1:]])))";
  const [{ x, points }, copy] = reference(load, [source, await saved(blob, "copy.npz")]);
  assert.deepEqual(copy, { x: [x[4], x[1]], sizes: [3, 0], points });
  await file.close();
});
