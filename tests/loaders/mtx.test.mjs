// Cell Ranger's three files, against Scanpy and SciPy.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, toList } from "deckle";
import { python, pythonJson, tempDir } from "../support/index.mjs";
import { exported, opened } from "../support/tables.mjs";

const script = join(import.meta.dirname, "mtx_cases.py");
const folder = tempDir();
python(script, ["write", folder]);
const at = (name) => join(folder, name);
const read = (...paths) => pythonJson(script, ["read", ...paths]);
const SOURCES = ["counts", "old", "by-gene", "pattern"];
const expected = Object.fromEntries(read(...SOURCES.map(at)).map((own, n) => [SOURCES[n], own]));
const ROWS = [149, 3, 70, 120, 3];
const chosen = (all, positions = ROWS) => positions.map((position) => all[position]);

for (const name of [...SOURCES, "counts.tar.gz", "counts.zip"]) {
  test(`${name} reads as in Scanpy`, async () => {
    const file = await opened(at(name));
    const table = await file.table();
    const { X, barcodes } = expected[name.split(".")[0]];
    assert.deepEqual([file.format, table.layout], ["mtx", "10x"]);
    assert.deepEqual(toList(await table.read("X")), X);
    assert.deepEqual(toList(await table.read("obs/_index")), barcodes);
    assert.deepEqual(
      toList(await table.select(ROWS).read("X[G7]")),
      chosen(X).map((row) => row[7]),
    );
    assert.deepEqual(toList(await file.read("/matrix/features/id"))[7], "007");
    assert.deepEqual([file.notes, await file.check({ values: true })], [[], []]);
  });
}

test("each prefix is a table, and large counts stay exact", async () => {
  const file = await opened(at("geo"));
  assert.deepEqual(toList(await file.table("/GSM1").read("X")), expected.counts.X);
  assert.deepEqual(
    toList(await file.table("/GSM2").read("X")),
    expected.counts.X.map((row) => row.map((count) => count * 2 ** 40)),
  );
});

test("Scanpy opens each export, as three files or as h5ad", async () => {
  const cases = [];
  for (const name of SOURCES) {
    const file = await opened(at(name));
    const { X, barcodes, genes, ids } = expected[name];
    const cells = { X: chosen(X), barcodes: chosen(barcodes), genes, ids };
    for (const [target, options] of [["out"], ["out", { asSource: true }], ["out.h5ad"]]) {
      const { path, warnings } = await exported(file.table().select(ROWS), target, options);
      assert.deepEqual(warnings, [], `${name} to ${target}`);
      if (target === "out") assert.deepEqual(readdirSync(path), readdirSync(at(name)));
      cases.push([path, cells]);
    }
    const two = [9, 4];
    const { path } = await exported(file.table().extract(["obs/_index", "X[G9]", "X[G4]"]), "out");
    const narrow = X.map((row) => chosen(row, two));
    cases.push([path, { X: narrow, barcodes, genes: chosen(genes, two), ids: two }]);
  }
  assert.deepEqual(
    read(...cases.map(([path]) => path)),
    cases.map(([, cells]) => cells),
  );
});

test("an export of no cells opens again, and one without X is refused", async () => {
  const file = await opened(at("counts"));
  const empty = await opened(await file.table().select([]).export());
  assert.equal((await empty.table()).length, 0);
  const other = await opened(Buffer.from("a,b\n1,2\n"));
  for (const table of [other.table(), file.table().extract(["obs/_index"])]) {
    await assert.rejects(table.export({ format: "mtx" }), { code: "unsupported" });
  }
});

test("a missing, mismatched or damaged file is an error that names it", async () => {
  const lastLine = /[^\n]*\n$/;
  const cases = [
    ["barcodes.tsv", null, "not-found"],
    ["matrix.mtx", null, "not-found"],
    ["barcodes.tsv", (text) => text.replace(lastLine, ""), "corrupt"],
    ["genes.tsv", (text) => `id\tname\r\n${text}`, "corrupt"],
    ["matrix.mtx", () => "", "empty"],
    ["matrix.mtx", (text) => text.slice(2), "format"],
    ["matrix.mtx", (text) => text.slice(0, 60), "truncated"],
    ["matrix.mtx", (text) => text.replace(lastLine, ""), "truncated"],
    ["matrix.mtx", (text) => `${text}1 1 1\n`, "corrupt"],
    ["matrix.mtx", (text) => text.replace("general", "symmetric"), "unsupported"],
    ["matrix.mtx", (text) => text.replace("120 150", "120 4000000000"), "limit"],
    ...["121 1 1", "1 0 1", "1 1 0.5", "1 1", "1 1 1 1"].map((entry) => [
      "matrix.mtx",
      (text) => text.replace(lastLine, `${entry}\n`),
      "corrupt",
    ]),
  ];
  for (const [name, change, code] of cases) {
    const copy = tempDir();
    cpSync(at("old"), copy, { recursive: true });
    const path = join(copy, name);
    if (change) writeFileSync(path, change(readFileSync(path, "utf8")));
    else rmSync(path);
    await assert.rejects(open(copy), { code, message: new RegExp(`"${name}"`) }, String(change));
  }
});

test("files are read as other writers spell them", async () => {
  const files = {
    "matrix.mtx":
      "%%MatrixMarket matrix coordinate integer general\n\n 2 2 3\n2\t1\t1e+05\n% more\n1  2  -3 \n\n2 2 +4",
    "features.tsv": '\ufeff"a" "NA"\n"b" "7"\n',
    "barcodes.tsv": "1\n02\n\n",
  };
  const inputs = Object.entries(files).map(([name, text]) => new File([text], name));
  const [note] = (await opened(inputs)).notes;
  assert.equal(note.code, "ambiguous-dialect");
  const table = await (await opened(inputs, note.options)).table();
  assert.deepEqual(toList(await table.read("X[NA]")), [0, -3]);
  assert.deepEqual(toList(await table.read("X[1]")), [100_000, 4]);
  assert.deepEqual(table.columns[0].axes[1].labels, ["NA", "7"]);
  assert.deepEqual(toList(await table.read("obs/_index")), ["1", "02"]);
});
