// Tars and WebDataset, against the `webdataset` library.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, toList } from "deckle";
import { answerRange, listen, python, pythonJson, tempDir } from "../support/index.mjs";
import { exported, opened } from "../support/tables.mjs";

const script = join(import.meta.dirname, "webdataset_cases.py");
const folder = tempDir();
python(script, ["write", folder]);
const at = (name) => join(folder, name);
const read = (...paths) => pythonJson(script, ["read", ...paths]);
const [plain, ...spelled] = read(at("plain.tar"), at("spelled/0.tar"), at("spelled/1.tar"));

/** The rows as the library gives them, which is without their missing values. */
async function samples(pending) {
  const table = await pending;
  const rows = Array.from({ length: table.length }, () => ({}));
  for (const { name } of table.columns) {
    toList(await table.read(name)).forEach((value, row) => {
      if (value === null || (name === "npy" && value[0][0] === null)) return;
      rows[row][name] = value instanceof Uint8Array ? [...value] : value;
    });
  }
  return rows;
}

for (const name of ["plain.tar", "gnu.tar.gz"]) {
  test(`${name} has the library's samples`, async () => {
    const file = await opened(at(name));
    assert.equal(file.format, "webdataset");
    assert.deepEqual(await samples(file.table()), plain.decoded);
    const rows = [23, 1, 1, 9];
    assert.deepEqual(
      await samples(file.table().select(rows)),
      rows.map((row) => plain.decoded[row]),
    );
    assert.deepEqual([file.notes, await file.check({ values: true })], [[], []]);
  });
}

test("a folder of tars has splits, and exports as shards", async () => {
  const file = await opened(at("shards"));
  assert.deepEqual(await samples(file.table("/train")), plain.decoded.slice(0, 20));
  assert.deepEqual(await samples(file.table("/test")), plain.decoded.slice(20));
  const { path } = await exported(file.table("/train"), "out", { shardRows: 12 });
  const shards = read(...[0, 1].map((shard) => join(path, `train-0000${shard}-of-00002.tar`)));
  assert.deepEqual(
    shards.flatMap(({ raw }) => raw),
    plain.raw.slice(0, 20),
  );
});

test("an export copies each file's bytes, from one tar or from several", async () => {
  const one = await opened(at("gnu.tar.gz"));
  const several = await opened(at("spelled"));
  const first = await exported(one.table().select([13, 3, 5, 2]), "a.tar");
  const second = await exported(several.table().select([4, 0, 1, 2]), "b.tar");
  const [a, b] = read(first.path, second.path);
  assert.deepEqual([first.warnings, second.warnings], [[], []]);
  assert.deepEqual(
    a.raw,
    [13, 3, 5, 2].map((row) => plain.raw[row]),
  );
  assert.deepEqual(b.raw, [spelled[1].raw[1], ...spelled[0].raw]);
});

test("a repeated row stays a sample of its own", async () => {
  const file = await opened(at("plain.tar"));
  const { path, warnings } = await exported(file.table().select([0, 0, 0]), "out.tar");
  const [{ raw }] = read(path);
  assert.deepEqual(warnings, ["renamed /__key__"]);
  assert.equal(new Set(raw.map((sample) => sample.__key__)).size, 3);
  for (const sample of raw) assert.deepEqual(sample, { ...plain.raw[0], __key__: sample.__key__ });
});

test("any table is written under suffixes that the library decodes, and keys that stay inside", async () => {
  const rows = [
    { __key__: "../up.x", Label: 3, text: "a", score: 0.5, tags: ["x"] },
    { __key__: "/root", Label: null, text: "b", score: 2.5, tags: [] },
  ];
  const file = await opened(Buffer.from(rows.map((row) => JSON.stringify(row)).join("\n")));
  const arrays = await opened(at("plain.tar"));
  const copy = await opened(await arrays.table().export({ format: "parquet" }));
  const table = await exported(file.table(), "out", { format: "webdataset" });
  const [written, again] = read(table.path, (await exported(copy.table(), "again.tar")).path);
  assert.deepEqual(written.decoded, [
    { __key__: "key-___up_x", "label.cls": 3, text: "a", "score.json": 0.5, "tags.json": ["x"] },
    { __key__: "key-_root", text: "b", "score.json": 2.5, "tags.json": [] },
  ]);
  assert.deepEqual(again.decoded, plain.decoded);
});

test("files that are not what their suffix says stay undecoded, with a note", async () => {
  const file = await opened(at("odd.tar"));
  const dtypes = (await file.table()).columns.map(({ name, dtype }) => `${name} ${dtype}`);
  assert.deepEqual(dtypes, ["__key__ str", "id str", "json str", "npy bytes", "txt bytes"]);
  assert.deepEqual(
    file.notes.map(({ code, path }) => `${code} ${path}`).sort(),
    ["id", "json", "npy", "txt"].map((name) => `undecoded-files /${name}`),
  );
  await assert.rejects(open(at("twice.tar")), { code: "corrupt", message: /"a" has two files/ });
});

test("a tar of a folder is that folder, with its links", async () => {
  const cases = {
    "folder-ustar.tar": [2, 10],
    "folder-gnu.tar": [2, 10],
    "folder-pax.tar": [2, 10],
    "links.tgz": [1, 1, 3],
    "lone.tar": [5],
  };
  for (const [name, numbers] of Object.entries(cases)) {
    const file = await opened(at(name));
    assert.deepEqual(toList(await file.table().read("n")), numbers, name);
  }
  for (const name of ["up", "absolute", "loop"]) {
    await assert.rejects(open(at(`link-${name}.tar`)), { message: /4\.csv" is a link/ });
  }
});

test("a truncated or damaged tar is an error", async () => {
  const bytes = readFileSync(at("many.tar"));
  const header = bytes.indexOf("1000.cls\0");
  for (const end of [300, header, header + 100, header + 512, header - 2000]) {
    await assert.rejects(open(bytes.subarray(0, end)), { code: "truncated" }, `cut at ${end}`);
  }
  const damaged = [
    Buffer.from(bytes).fill("7", header + 124, header + 130),
    Buffer.from(bytes).fill(0, header, header + 512),
    Buffer.from(bytes).fill(0, header, header + 4096),
    Buffer.concat([bytes, bytes]),
  ];
  for (const copy of damaged) await assert.rejects(open(copy), { code: "corrupt" });
});

test("a tar of thousands of files is opened over HTTP in few requests", async (t) => {
  const bytes = readFileSync(at("many.tar"));
  let requests = 0;
  const server = await listen((request, response) => {
    requests++;
    answerRange(request, response, { bytes });
  });
  t.after(server.close);
  const file = await opened(`${server.url}many.tar`);
  assert.ok(requests <= 20, `${requests} requests`);
  assert.deepEqual(toList(await file.table().select([1999, 4]).read("cls")), [1999, 4]);
});
