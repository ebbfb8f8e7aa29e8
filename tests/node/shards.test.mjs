// Files that are one table: their order, their types, and what is wrong with them.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "deckle";
import { codes, column, converted, folderOf, ids, idsByPath, opened } from "../support/folders.mjs";
import { fixture, python, tempDir } from "../support/index.mjs";

const parquet = (...values) => converted(ids(...values), "parquet");
const lines = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

test("shards follow the natural order of their paths, and tell each row's file", async (t) => {
  const files = { "p10.csv": ids(5), "p2.csv.gz": gzipSync(ids(3, 4)), "p1.csv": ids(1, 2) };
  const skipped = { "README.md": "# A", ".p3.csv.crc": "x", _SUCCESS: "", "MD5SUMS.txt": "a b" };
  const file = await opened(t, folderOf({ ...files, ...skipped, ".git/p0.csv": ids(0) }));
  assert.deepEqual([file.format, file.notes, await file.check()], ["csv", [], []]);
  assert.deepEqual(await idsByPath(file), { "/": [1, 2, 3, 4, 5] });

  const table = await file.table();
  const names = ["p1.csv", "p2.csv.gz", "p10.csv"];
  assert.deepEqual(
    table.shards,
    [2, 2, 1].map((length, at) => ({ name: names[at], length })),
  );
  assert.deepEqual(
    table.columns.map(({ name }) => name),
    ["id"],
  );
  const chosen = await table.filter("file != 'p1.csv'").sort("id", { descending: true });
  assert.deepEqual(await column(chosen, "file"), [names[2], names[1], names[1]]);
  assert.deepEqual(chosen.shards, table.shards);
  assert.deepEqual([...(await table.groupBy("file").sizes())], [2, 2, 1]);
  for (const side of await table.split({ groups: "file", validation: 0.4 })) {
    assert.ok(side.length > 0);
  }
});

test("a stored column called file wins, and a lone file has no shards", async (t) => {
  const file = await opened(t, folderOf({ "0.csv": "file\nx\n", "1.csv": "file\ny\n" }), {
    header: true,
  });
  assert.deepEqual(await column(file.table(), "file"), ["x", "y"]);
  const lone = await (await opened(t, Buffer.from(ids(1)))).table();
  assert.deepEqual(lone.shards, []);
  await assert.rejects(lone.read("file"), { code: "not-found" });
});

test("an array of any inputs keeps its order", async (t) => {
  const folder = folderOf({
    "a.csv": ids(1),
    ".cache/a.csv": ids(5),
    "more/9.csv": ids(6),
    "more/10.csv": ids(7),
  });
  const bytes = Buffer.from(ids(4));
  const reader = { size: bytes.length, read: async (start, end) => bytes.subarray(start, end) };
  const nameless = [new Blob([ids(3)]), reader, Buffer.from(ids(2))];
  assert.deepEqual(await idsByPath(await opened(t, nameless)), { "/": [3, 4, 2] });
  const paths = ["more", "a.csv", ".cache/a.csv", "a.csv"].map((key) => join(folder, key));
  assert.deepEqual(await idsByPath(await opened(t, paths)), { "/": [6, 7, 1, 5, 1] });
  const mixed = [new File([ids(8)], "z.csv"), paths[1], new Blob([ids(9)])];
  assert.deepEqual(await idsByPath(await opened(t, mixed)), { "/": [8, 1, 9] });
  await assert.rejects(open([]), { code: "argument" });
});

test("types are unified, and a shard with no values has no say", async (t) => {
  const file = await opened(
    t,
    folderOf({
      "0.jsonl": lines(
        { n: 1, word: null, tags: [], big: null },
        { n: 2, word: null, tags: [], big: null },
      ),
      "1.jsonl": lines(
        { n: 2.5, word: "w", tags: ["a"], big: 3, pose: { x: 1 } },
        { n: 0, tags: null, big: 4 },
      ),
      "2.jsonl": lines({ pose: { y: "up" }, n: 3 }, { n: 4 }),
    }),
  );
  const table = await file.table();
  const dtypes = Object.fromEntries(
    table.columns.map(({ name, dtype, items }) => [name, items?.dtype ?? dtype]),
  );
  assert.deepEqual(dtypes, {
    n: "float64",
    word: "str",
    tags: "str",
    big: "int64",
    pose: "object",
  });
  assert.deepEqual(await table.select([0, 2, 4]).rows(), [
    { n: 1, word: null, tags: [], big: null, pose: null },
    { n: 2.5, word: "w", tags: ["a"], big: 3, pose: { x: 1, y: null } },
    { n: 3, word: null, tags: null, big: null, pose: { x: null, y: "up" } },
  ]);
  assert.deepEqual(await column(table.filter("size > 0").items(), "tags"), ["a"]);
  assert.deepEqual(codes(file.notes), ["absent-columns"]);

  const blank = {
    "0.csv": "id,word\n1,\n2,NA\n",
    "1.csv": "id,word\n",
    "2.csv": "id,word\n3,w\n",
    "3.csv": "",
  };
  const texts = await opened(t, folderOf(blank));
  assert.deepEqual(await column(texts.table(), "word"), [null, null, "w"]);
  assert.ok(codes(texts.notes).includes("empty-shards"));
});

test("categories merge, and a named index keeps each shard's own values", async (t) => {
  const folder = tempDir();
  python(
    `
import sys, pandas as pd
for k, (start, kinds) in enumerate([(5, "ab"), (40, "cb")]):
    index = pd.RangeIndex(start, start + 2, name="year")
    pd.DataFrame({"kind": pd.Categorical(list(kinds))}, index).to_parquet(f"{sys.argv[1]}/{k}.parquet")`,
    [folder],
  );
  const table = await (await opened(t, folder)).table();
  assert.deepEqual((await table.stats("kind")).top[0], { value: "b", count: 2 });
  const path = join(tempDir(), "all.parquet");
  await table.exportTo(path);
  const show =
    "import sys, pandas as pd; print(pd.read_parquet(sys.argv[1]).reset_index()[['year', 'kind']].values.tolist())";
  assert.equal(python(show, [path]).trim(), "[[5, 'a'], [6, 'b'], [40, 'c'], [41, 'b']]");
});

test("types that cannot be unified are an error that names both files", async () => {
  const files = {
    "0.csv": "other\n1\n",
    "1.csv": ids(1),
    "2.csv": ids(2.5),
    "3.csv": "id,other\nx,2\n",
  };
  const message = /"id" is int64 in "1.csv" but str in "3.csv"/;
  await assert.rejects(open(folderOf(files)), { code: "corrupt", message });
  const formats = { "0.parquet": await parquet(1), "1.parquet": ids(2) };
  await assert.rejects(open(folderOf(formats)), {
    message: /"1.parquet" is CSV, but "0.parquet" is Parquet/,
  });
});

test("shards that number their classes differently are refused", async () => {
  const folder = tempDir();
  python(
    `
import json, sys, pyarrow as pa, pyarrow.parquet as pq
for k, names in enumerate([["cat", "dog"], ["dog", "cat"]]):
    info = {"info": {"features": {"label": {"feature": {"names": names, "_type": "ClassLabel"}, "_type": "List"}}}}
    pq.write_table(pa.table({"label": [[0]]}, metadata={"huggingface": json.dumps(info)}), f"{sys.argv[1]}/{k}.parquet")`,
    [folder],
  );
  await assert.rejects(open(folder), {
    message: /"0.parquet" and "1.parquet" give the column "label" different/,
  });
});

test("a damaged or missing shard is named, and the other splits stay usable", async (t) => {
  const whole = await parquet(1, 2);
  const faults = [
    [{ "train-1-of-2.parquet": whole.subarray(0, -9) }, "truncated"],
    [{ "train-1-of-2.parquet": "" }, "empty"],
    [{ "train-1-of-2.parquet": "version https://git-lfs.github.com/spec/v1\n" }, "format"],
    [{}, "not-found"],
  ];
  for (const [second, code] of faults) {
    const folder = folderOf({
      "train-0-of-2.parquet": whole,
      "test-0-of-1.parquet": whole,
      ...second,
    });
    const file = await opened(t, folder);
    const fault = { code, path: "/train", message: /train-1-of-2.parquet/ };
    await assert.rejects(file.table("/train"), fault);
    await assert.rejects(file.table(), fault);
    assert.deepEqual(await idsByPath(file), { "/test": [1, 2] });
    assert.deepEqual(
      (await file.list()).map(({ kind }) => kind),
      ["error", "record"],
    );
    const [finding, ...others] = await file.check();
    assert.match(finding.message, fault.message);
    assert.deepEqual([finding.path, others], ["/train", []]);
  }
});

test("a page that is damaged names its shard when it is read", async (t) => {
  const damaged = (await parquet(3, 4)).fill(0xff, 4, 30);
  const table = await (
    await opened(t, folderOf({ "0.parquet": await parquet(1, 2), "1.parquet": damaged }))
  ).table();
  assert.deepEqual(await table.rows(0, 2), [{ id: 1 }, { id: 2 }]);
  await assert.rejects(table.rows(), { path: "/id", message: /In "1.parquet"/ });
});

test("a gap in plain numbers, and a file beside the shards, each get a note", async (t) => {
  const files = {
    "s0.csv": ids(0),
    "s1.csv": ids(1),
    "s3.csv": ids(3),
    "stats.json": "{}",
    "plot.png": "",
  };
  const { notes } = await opened(t, folderOf(files));
  assert.deepEqual(codes(notes), ["skipped-files", "shard-gap"]);
  assert.match(notes[1].message, /"s2.csv"/);
});

test("key=value folders are columns, and padded numbers can be read as text", async (t) => {
  const folder = folderOf({
    "split=train/zip=01/0.csv": ids(1),
    "split=test/zip=20/0.csv": ids(2),
  });
  const file = await opened(t, folder);
  assert.deepEqual(await file.table("/").rows(), [
    { id: 2, split: "test", zip: 20 },
    { id: 1, split: "train", zip: 1 },
  ]);
  const asText = await opened(t, folder, file.notes[0].options);
  assert.deepEqual([await column(asText.table(), "zip"), asText.notes], [["20", "01"], []]);
});

test("shards of arrays and of layouts are joined by their main tables", async (t) => {
  const folder = tempDir();
  python(
    `
import os, sys, numpy as np, h5py
for k in range(3):
    for kind in ["npy", "h5"]: os.makedirs(f"{sys.argv[1]}/{kind}", exist_ok=True)
    points = np.full((k + 1, 2), k, "f4")
    np.save(f"{sys.argv[1]}/npy/emb_{k}.npy", points)
    with h5py.File(f"{sys.argv[1]}/h5/ply{k}.h5", "w") as file:
        file["data"], file["label"] = points, np.full(k + 1, k)`,
    [folder],
  );
  const arrays = await (await opened(t, join(folder, "npy"))).table();
  assert.deepEqual(
    [arrays.layout, await column(arrays, "values[1]")],
    ["array", [0, 1, 1, 2, 2, 2]],
  );
  const groups = await (await opened(t, join(folder, "h5"))).table().filter("data[0] > 0");
  const copy = await opened(t, await groups.export({ onWarning: assert.fail }));
  assert.deepEqual([copy.format, await copy.table().rows()], ["hdf5", await groups.rows()]);

  const set = readFileSync(fixture("samples/csr_data.h5"));
  const [one, two] = [
    await (await opened(t, set)).table(),
    await (await opened(t, [set, set])).table(),
  ];
  const withoutGroup = async (items) => (await items.rows()).map(({ group, ...rest }) => rest);
  assert.deepEqual(
    await withoutGroup(two.select([one.length + 2]).items()),
    await withoutGroup(one.select([2]).items()),
  );
  const warnings = [];
  await two.export({ onWarning: (warning) => warnings.push(warning) });
  assert.ok(codes(warnings).includes("layout"));
});

test("an export of text shards can keep the first one's spelling", async (t) => {
  const file = await opened(t, folderOf({ "0.csv": "a;b\n1;2,5\n", "1.csv": "a;b\n3;4,5\n" }));
  assert.equal(
    await (await file.table().select([1, 0]).export({ asSource: true })).text(),
    "a;b\n3;4,5\n1;2,5\n",
  );
});

test("a shard that changes after it was opened is noticed, though its descriptor was closed", async (t) => {
  const [before, after] = [await parquet(...Array(20_000).keys()), await parquet(1)];
  const shards = Array.from({ length: 40 }, (_, shard) => [`${shard}.parquet`, before]);
  const folder = folderOf(Object.fromEntries(shards));
  const table = await (await opened(t, folder)).table();
  writeFileSync(join(folder, "0.parquet"), after);
  await assert.rejects(table.stats("id"), { code: "changed", message: /"[^"]*\/0\.parquet"/ });
});

test("texts read as they would if they were one file", async (t) => {
  const rowsOf = async (files, options) =>
    (await opened(t, folderOf(files), options)).table().rows();
  const values = async (files) => (await rowsOf(files)).map(Object.values);
  const headerless = { "part-00000-a.csv": "ann,x\nbob,y\n", "part-00001-b.csv": "cy,z\ndee,w\n" };
  assert.deepEqual(await values(headerless), [
    ["ann", "x"],
    ["bob", "y"],
    ["cy", "z"],
    ["dee", "w"],
  ]);
  const cut = { "0.csv": "name,zip\nann,01234\n", "1.csv": "bob,12345\ncy,54321\n" };
  const people = [
    ["ann", "01234"],
    ["bob", "12345"],
    ["cy", "54321"],
  ];
  const renamed = { "0.csv": "a\n1\n", "1.csv": "b\n2\n" };
  assert.deepEqual(await rowsOf(renamed), [
    { a: 1, b: null },
    { a: null, b: 2 },
  ]);
  const withAge = { "0.csv": "age,zip\n7,01234\n", "1.csv": "8,12345\n9,54321\n" };
  assert.deepEqual(
    await rowsOf(withAge),
    people.map(([, zip], at) => ({ age: 7 + at, zip })),
  );
  assert.deepEqual(await values({ ...cut, "1.csv": `name,zip\n${cut["1.csv"]}` }), people);
  const oneLine = { "0.json": lines({ a: [1] }, { a: [2] }), "1.json": lines({ a: [3, 4] }) };
  assert.deepEqual(await values(oneLine), [[[1]], [[2]], [[3, 4]]]);

  const partly = folderOf({ "train.csv": "id,y\n1,2\n", "test.csv": ids(3) });
  const file = await opened(t, partly, { dtypes: { y: "str", typo: "str" } });
  assert.deepEqual(
    [await column(file.table(), "y"), codes(file.notes)],
    [["2"], ["unused-dtypes"]],
  );
});

test("ordered categories keep one order, or lose it with a note", async (t) => {
  const write = (...orders) => {
    const folder = tempDir();
    python(
      `
import sys, pandas as pd
for k, order in enumerate(sys.argv[2:]):
    pd.DataFrame({"x": pd.Categorical(list(order), list(order), True)}).to_parquet(f"{sys.argv[1]}/{k}.parquet")`,
      [folder, ...orders],
    );
    return opened(t, folder);
  };
  const nested = await write("lh", "lmh");
  assert.deepEqual([await column(nested.table().sort("x"), "x"), nested.notes], [[..."llmhh"], []]);
  assert.deepEqual(codes((await write("lh", "hl")).notes), ["lost-order"]);
});
