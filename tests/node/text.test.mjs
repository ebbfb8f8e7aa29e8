import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open, toList } from "deckle";
import { fixture, pythonJson, workload } from "../support/index.mjs";
import { columnsOf, exported, inPython, pick } from "./tables/reference.mjs";

const openText = (text, options) => open(Buffer.from(text), options);

test("whole columns equal pandas', plain, gzipped and from a Blob", async () => {
  const paths = [
    fixture("awkward/byte_order_mark.csv"),
    fixture("awkward/late_float.jsonl"),
    fixture("samples/sentences.tsv"),
    fixture("samples/sentences.jsonl"),
    workload("sentences.csv"),
  ];
  for (const [at, { columns }] of inPython(...paths).entries()) {
    const bytes = readFileSync(paths[at]);
    for (const input of [paths[at], gzipSync(bytes), new Blob([bytes])]) {
      const file = await open(input);
      assert.equal(file.format, paths[at].split(".").at(-1));
      assert.deepEqual(await columnsOf(file), columns, paths[at]);
      assert.deepEqual(await columnsOf(file, [2, 0, 2]), pick(columns, [2, 0, 2]));
    }
  }
});

for (const name of ["sentences.tsv", "sentences.jsonl"]) {
  test(`${name} matches its expected file`, async () => {
    const expected = readFileSync(fixture(`samples/${name}.expected.json`), "utf8");
    const { summary, selection } = JSON.parse(expected);
    const table = await (await open(fixture(`samples/${name}`))).table();
    assert.equal(table.length, summary.num_rows);
    assert.deepEqual(await table.rows(0, summary.head.length), summary.head);
    const chosen = await table.filter(`label == ${JSON.stringify(selection.label)}`);
    assert.deepEqual([...(await chosen.indices())], selection.rows);
    assert.deepEqual(await chosen.rows(0, chosen.length), selection.records);
  });
}

test("the dialect that was chosen is in the attributes", async () => {
  const file = await openText("\ufeffPrices;\r\n;\r\nitem;price\r\ntea;1,5\r\n;\r\njam;NA\r\n");
  assert.deepEqual(await columnsOf(file), { item: ["tea", "jam"], price: [1.5, null] });
  assert.deepEqual(await file.attributes("/"), {
    separator: ";",
    header: 2,
    decimal: ",",
    title: ["Prices"],
    encoding: "utf-8",
  });
});

test("options overrule the content, and bad ones are named", async () => {
  const read = async (options) => columnsOf(await openText("a:b\n1,5:2\n", options));
  assert.deepEqual(await read({ separator: ":", decimal: "," }), { a: [1.5], b: [2] });
  assert.deepEqual(await read({ separator: ":", header: 1 }), { "1,5": [], 2: [] });
  assert.deepEqual(await read({ separator: ";", header: false }), { 0: ["a:b", "1,5:2"] });
  for (const bad of [{ separator: "::" }, { header: "yes" }, { decimal: ";" }, { encoding: "?" }]) {
    await assert.rejects(read(bad), { code: "argument", message: RegExp(Object.keys(bad)[0]) });
  }
});

test("another encoding is refused until it is named", async () => {
  for (const [encoding, bytes, word] of [
    ["windows-1252", Buffer.from("word\ncaf\xe9 \x80\n", "latin1"), "café €"],
    ["shift_jis", Buffer.from("word\n\x93\x8c\x8b\x9e\n", "latin1"), "東京"],
    ["utf-16le", Buffer.from("\ufeffword\n東京🙂\n", "utf16le"), "東京🙂"],
  ]) {
    await assert.rejects(open(bytes), { code: "encoding", message: /option `encoding`/ });
    assert.deepEqual(await columnsOf(await open(bytes, { encoding })), { word: [word] });
  }
});

test("what is not a table says so", async () => {
  const noise = Uint8Array.from({ length: 500 }, (_, at) => (at * 151 + 7) % 256);
  await assert.rejects(open(noise), { code: "format" });
  await assert.rejects(openText("Entry not found", { name: "train.h5" }), {
    code: "format",
    message: /Entry not found/,
  });
});

test("the scan reports its progress", async () => {
  const seen = [];
  const text = `a,b\n${"1,some words\n".repeat(400_000)}`;
  await openText(text, { onProgress: ({ done, total }) => seen.push(done / total) });
  assert.ok(new Set(seen).size > 1 && seen.every((share) => share > 0 && share <= 1), `${seen}`);
});

test("a selection exports to what pandas reads as the same rows", async () => {
  const path = workload("sentences.csv");
  const rows = Array.from({ length: 500 }, (_, at) => (at * 7919) % 10_000);
  const chosen = await (await open(path)).table().select(rows);
  const paths = [];
  for (const format of ["csv", "tsv", "jsonl", "json", "parquet", "arrow"]) {
    const written = await exported(chosen, format);
    assert.deepEqual(written.warnings, []);
    paths.push(written.path);
  }
  const [whole, ...copies] = inPython(path, ...paths);
  for (const { columns } of copies) assert.deepEqual(columns, pick(whole.columns, rows));
});

test("text stays text, and formulas are guarded on request", async () => {
  const texts = ["00123", "NA", "", "1.5", "=1+1", " a ", 'a "b",\r\nc'];
  const lines = texts.map((text, at) => JSON.stringify({ "@text": text, float: -1 / (at + 3) }));
  const file = await openText(lines.join("\n"));
  const { path } = await exported(await file.table(), "csv");
  assert.deepEqual(await columnsOf(await open(path)), await columnsOf(file));
  const read = `
import sys, pandas
frame = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
print(frame.iloc[:, 0].to_json(orient="values"))`;
  assert.deepEqual(pythonJson(read, [path]), texts);

  const guarded = await exported(await file.table(), "csv", { escapeFormulas: true });
  const columns = await columnsOf(await open(guarded.path));
  assert.deepEqual(columns["'@text"], texts.with(4, "'=1+1"));
  assert.equal(columns.float[0], -1 / 3);
  assert.deepEqual(
    guarded.warnings.map(({ code }) => code),
    ["formulas-escaped"],
  );
});

test("a long column of few labels keeps each row's own", async () => {
  const labels = Array.from({ length: 20_000 }, (_, row) =>
    row % 4999 === 1 ? `rare ${row}` : ["ant", "bée", "🐈"][row % 3],
  );
  for (const expected of [labels, labels.with(7, null)]) {
    const lines = expected.map((label, row) => `${row},${label ?? ""}\n`);
    const file = await open(new Blob(["id,label\n", lines.join("")]));
    assert.deepEqual(toList(await file.table().read("label")), expected);
    await file.close();
  }
});
