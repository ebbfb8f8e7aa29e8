// Every public test file opens or is refused by name, and its exports open in its own loader.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { open } from "deckle";
import { setUpTorchGeometric } from "../../scripts/setup/python.mjs";
import { corpus, needsCorpus, python, root, torch } from "../support/index.mjs";
import { saved } from "../support/plain.mjs";

/** The files that deckle does not read, and the name that each refusal has to give. */
const REFUSED = [
  [/\.zarr\/.*\/c\//, /neither text nor/],
  [/\.joblib$/, /joblib/],
  [/\.libsvm$/, /libsvm/i],
  [/\.tfrecord$/, /TFRecord/],
  [/_v5\.mat$/, /MAT/],
  [/_v3\.nc$/, /netCDF-3/],
  [/\.mtx\.gz$/, /Matrix Market/],
  [/idx3-ubyte/, /idx/i],
];

/** A hierarchy that lacks the links between its levels cannot be cut. */
const UNLINKED = /like_spt/;

/** Kinds whose loader is not among the tests' libraries. Their exports must all come with a warning. */
const WITHOUT_LOADER = /\.(h5mu|loom|nwb)$/;

/** The function of corpus.py that opens a file, by its name or else by its format. */
const LOADERS = [
  [/\.h5ad$/, "h5ad"],
  [/\.json$/, "json_value"],
  [/\.nc$/, "netcdf"],
  [/pyg_data/, "graphs"],
  [/pandas_|iris_table/, "hdfstore"],
];
const FORMAT_LOADERS = {
  pickle: "unpickled",
  torch: "torch_file",
  csv: "delimited",
  tsv: "delimited",
  json: "json_value",
  jsonl: "json_lines",
};

/** A file's first tables stand for the rest, since some have thousands. */
const MOST_TABLES = 3;

function dataFiles() {
  const names = readdirSync(corpus(), { recursive: true }).sort();
  return names.filter((name) => statSync(corpus(name)).isFile() && !/(LICENSE|SOURCES)/.test(name));
}

/** Exports the last and the first row of a file's tables, as the page would. */
async function exportsOf(name, file) {
  const exports = [];
  for (const { path, length } of file.tables.slice(0, MOST_TABLES)) {
    const table = await file.table(path).select([...new Set(length ? [length - 1, 0] : [])]);
    const warnings = [];
    const blob = await table.export({
      asSource: true,
      onWarning: ({ code }) => warnings.push(code),
    });
    const { format } = table.formats[0];
    const loader =
      LOADERS.find(([pattern]) => pattern.test(name))?.[1] ?? FORMAT_LOADERS[format] ?? format;
    const copy = await saved(blob, basename(name).replace(/\.(gz|zst)$/, ""));
    exports.push({ title: `${name} ${path}`, loader, copy, warnings, name });
  }
  return exports;
}

function complaints(exports, run) {
  const input = JSON.stringify(exports.map(({ loader, copy }) => [loader, copy]));
  const said = JSON.parse(run(join(root, "tests/loaders/corpus.py"), [], { input }));
  return exports.map((item, at) => ({ ...item, complaint: said[at] }));
}

test("the public test files", needsCorpus, async (context) => {
  const exports = [];
  for (const name of dataFiles()) {
    const refusal = REFUSED.find(([pattern]) => pattern.test(name))?.[1];
    await context.test(`${name} ${refusal ? "is refused by name" : "opens"}`, async () => {
      if (refusal) return assert.rejects(open(corpus(name)), { message: refusal });
      const file = await open(corpus(name));
      const exporting = exportsOf(name, file).finally(() => file.close());
      if (UNLINKED.test(name)) return assert.rejects(exporting, /no super_index/);
      exports.push(...(await exporting));
    });
  }

  await context.test("no loader refuses an export that came without a warning", () => {
    const isGuessed = ({ warnings }) => warnings.includes("guessed");
    const certain = exports.filter((item) => !isGuessed(item));
    const untried = certain.filter(({ name }) => WITHOUT_LOADER.test(name));
    assert.deepEqual(
      untried.map(({ title }) => title),
      [],
    );

    const forTorch = certain.filter(({ loader }) => ["torch_file", "graphs"].includes(loader));
    const others = certain.filter((item) => !forTorch.includes(item));
    setUpTorchGeometric();
    const tried = [...complaints(forTorch, torch), ...complaints(others, python)];
    const refused = tried.filter(({ complaint }) => complaint);
    assert.deepEqual(
      refused.map(({ title, complaint }) => `${title}: ${complaint}`),
      [],
    );
  });
});
