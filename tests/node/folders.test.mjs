// What the files of a folder are to one another: splits, subsets, or datasets of their own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "deckle";
import { codes, column, converted, folderOf, ids, idsByPath, opened } from "../support/folders.mjs";
import { fixture, python, root, tempDir } from "../support/index.mjs";

/** A folder in which the file at each key has its position as its only `id`. */
const numbered = (keys) =>
  folderOf(Object.fromEntries(keys.split(" ").map((key, at) => [key, ids(at)])));

const SPLITS = {
  "test.csv val.csv Train.csv": { "/train": [2], "/validation": [1], "/test": [0] },
  "d/train/1.csv d/train/0.csv d/dev/0.csv": { "/train": [1, 0], "/validation": [2] },
  "train/0.csv": { "/train": [0] },
  "test_data/train.csv test_data/test.csv": { "/train": [0], "/test": [1] },
  "train/test_1.csv test/train_1.csv": { "/train": [0], "/test": [1] },
  "contest1.csv contest2.csv": { "/": [0, 1] },
  "train_test_0.csv train_test_1.csv": { "/": [0, 1] },
  "c4-train.0-of-1.csv c4-validation.0-of-1.csv": { "/train": [0], "/validation": [1] },
  "test_a-0-of-1.csv test_b-0-of-1.csv extra-0-of-1.csv": {
    "/test_a": [0],
    "/test_b": [1],
    "/extra": [2],
  },
  "train_a-0-of-1.csv train_b-0-of-1.csv notes.txt": {
    "/train_a": [0],
    "/train_b": [1],
    "/notes.txt": [2],
  },
  "license_plates.txt license_lists.txt LICENSE-MIT.txt": { "/": [1, 0] },
  "part-00000-a1.csv part-00000-b2.csv schema.json": { "/": [0, 1] },
  "train.csv test.csv sample.csv": { "/train": [0], "/test": [1], "/sample.csv": [2] },
  "en/train.csv default/train.csv en/test.csv": {
    "/default/train": [1],
    "/en/train": [0],
    "/en/test": [2],
  },
};

for (const [keys, expected] of Object.entries(SPLITS)) {
  test(`the splits of ${keys}`, async (t) => {
    const file = await opened(t, numbered(keys));
    assert.deepEqual(Object.entries(await idsByPath(file)), Object.entries(expected));
    assert.equal((await file.table()).path, Object.keys(expected)[0]);
  });
}

test("files that name one split in different words are joined, with a note", async (t) => {
  for (const keys of ["train.csv eval.csv test.csv", "train/0.csv eval/0.csv test/0.csv"]) {
    const file = await opened(t, numbered(keys));
    assert.deepEqual(await idsByPath(file), { "/train": [0], "/test": [1, 2] });
    assert.deepEqual(codes(file.notes), ["guessed-shards"]);
    assert.match(file.notes[0].message, /"eval.*"test/);
  }
  assert.deepEqual((await opened(t, numbered("test_0.csv Test_1.csv"))).notes, []);
});

test("tables in a folder that starts with an underscore are left out, with a note", async (t) => {
  const others = "_old/0.csv _temporary/0/1.csv _SUCCESS _plots/a.png _plots/b.png";
  for (const keys of ["0.csv", "data/0.csv", "train.csv", "train/0.csv train/_more/0.csv"]) {
    const file = await opened(t, numbered(`${keys} ${others}`));
    assert.deepEqual(await column(await file.table()), [0]);
    assert.deepEqual(codes(file.notes), ["skipped-files"], keys);
    assert.match(file.notes[0].message, /"_old\/0.csv"/);
    assert.doesNotMatch(file.notes[0].message, /_temporary|_SUCCESS/);
  }
});

test("a subset can be opened alone", async (t) => {
  const folder = numbered("en/train.csv de/train.csv");
  assert.deepEqual(await idsByPath(await opened(t, folder, { subset: "en" })), { "/train": [0] });
  await assert.rejects(open(folder, { subset: "fr" }), {
    code: "not-found",
    message: /"de", "en"/,
  });
});

test("a card that cannot be used gets a note, and one that names an absent file an error", async (t) => {
  const withCard = (yaml) =>
    opened(t, folderOf({ "README.md": `---\n${yaml}\n---\n`, "train.csv": ids(1) }));
  const laughs = Array.from(
    { length: 12 },
    (_, k) => `a${k + 1}: &a${k + 1} [${`*a${k},`.repeat(9)}]`,
  );
  for (const yaml of ["configs: [", `a0: &a0 x\n${laughs.join("\n")}\nconfigs: *a12`]) {
    const file = await withCard(yaml);
    assert.deepEqual(
      [codes(file.notes), await idsByPath(file)],
      [["unread-card"], { "/train": [1] }],
    );
  }
  const file = await withCard(
    "configs:\n- config_name: a\n  data_files: {train: train.csv, test: ../test.csv}",
  );
  assert.deepEqual(await idsByPath(file), { "/train": [1] });
  await assert.rejects(file.table("/test"), { code: "not-found", message: /"..\/test.csv"/ });
});

test("a card may choose some of a series, and tells of settings that are not followed", async (t) => {
  const card =
    "---\nconfigs:\n- config_name: a\n  data_files: x-0-of-2.csv\n  skiprows: 1\n- config_name: default\n  data_files: y*\n---";
  const folder = folderOf({ "README.md": card, "x-0-of-2.csv": ids(1), "x-1-of-2.csv": ids(2) });
  const file = await opened(t, folder, { subset: "a" });
  assert.deepEqual(
    [await idsByPath(file), codes(file.notes)],
    [{ "/train": [1] }, ["unread-card"]],
  );
  await assert.rejects(open(folder, { subset: "default" }), { code: "not-found" });
});

test("unlike files are a tree, in which each keeps its format and its layout", async (t) => {
  const scene = readFileSync(fixture("samples/csr_data.h5"));
  const folder = folderOf({
    "a.csv": ids(1),
    "b.parquet": (await converted(ids(2), "parquet")).subarray(0, 40),
    "sets/csr.h5": scene,
    "sets/rows.jsonl": '{"id": 3}\n{"id": 4}\n',
    "z.pdf": "%PDF-1.4",
  });
  const file = await opened(t, folder);
  assert.equal(file.format, "folder");
  assert.deepEqual(
    file.tables.map(({ path }) => path),
    ["/a.csv", "/sets/csr.h5", "/sets/rows.jsonl"],
  );
  assert.deepEqual(
    (await file.list()).map(({ kind }) => kind),
    ["record", "error", "group", "other"],
  );
  assert.deepEqual(
    (await file.check()).map(({ path }) => path),
    ["/b.parquet"],
  );

  const [inside, alone] = [await file.table("/sets/csr.h5"), await opened(t, scene)];
  assert.deepEqual(await file.read("/sets/csr.h5/pointers"), await alone.read("/pointers"));
  assert.ok((await file.list("/sets/csr.h5")).some(({ path }) => path === "/sets/csr.h5/pointers"));
  const bytes = async (table) => (await table.select([3, 1]).export()).arrayBuffer();
  assert.deepEqual(
    [inside.path, await bytes(inside)],
    ["/sets/csr.h5", await bytes(alone.table())],
  );
  await assert.rejects(file.read("/sets/csr.h5/nothing"), { path: "/sets/csr.h5/nothing" });
  await assert.rejects(file.table("/sets/csr.h6"), { code: "not-found", message: /csr\.h5/ });
});

test("pictures beside as many files of labels are not left out", async (t) => {
  const files = {
    "images/1.jpg": "x",
    "images/2.jpg": "y",
    "labels/1.txt": ids(1),
    "labels/2.txt": ids(2),
  };
  const { tables } = await opened(t, folderOf(files));
  assert.deepEqual(
    tables.map(({ path }) => path),
    ["/images", "/labels"],
  );
});

test("a large file among unlike ones is read only when it is asked for", async (t) => {
  const text = Buffer.from(
    `id,word\n${"1,abcdefghijklmnopqrstuvwxyz0123456789\n".repeat(900_000)}`,
  );
  const folder = folderOf({ "large.csv": text, "small.jsonl": '{"id": 3}\n{"id": 4}\n' });
  const file = await opened(t, folder);
  assert.deepEqual(
    [await idsByPath(file), codes(file.notes)],
    [{ "/small.jsonl": [3, 4] }, ["unopened-files"]],
  );
  assert.equal((await file.table("/large.csv")).length, 900_000);
});

test("files with few common columns are a tree, and the option shards decides otherwise", async (t) => {
  const folder = folderOf({ "users.csv": "id,user\n0,1\n", "orders.csv": "id,order,sum\n0,2,3\n" });
  const tree = await opened(t, folder);
  assert.deepEqual([tree.tables.length, codes(tree.notes)], [2, ["unlike-files"]]);
  const joined = await opened(t, folder, tree.notes[0].options);
  assert.deepEqual(await joined.table().rows(), [
    { id: 0, order: 2, sum: 3, user: null },
    { id: 0, order: null, sum: null, user: 1 },
  ]);
  const apart = await opened(t, numbered("train-0.csv train-1.csv"), { shards: false });
  assert.deepEqual(await idsByPath(apart), { "/train-0.csv": [0], "/train-1.csv": [1] });
});

test("a zip of a folder is that folder", async (t) => {
  const zip = join(tempDir(), "data.zip");
  python(
    `
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as archive:
    for k, name in enumerate(["top/train/1.csv", "top/test/0.csv", "top/train/0.csv", "__MACOSX/top/._x"]):
        archive.writestr(name, f"id\\n{k}\\n")`,
    [zip],
  );
  assert.deepEqual(await idsByPath(await opened(t, zip)), { "/train": [2, 0], "/test": [1] });
});

test("a zip is no office document for having one's file deep within it", async (t) => {
  const zip = join(tempDir(), "data.zip");
  python(
    `
import sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as archive:
    for name in ["train.csv", "docs/content.xml", "docs/document.xml", "docs/workbook.xml"]:
        archive.writestr(name, "id\\n7\\n")`,
    [zip],
  );
  assert.deepEqual(await column(await (await opened(t, zip)).table()), [7]);
});

test("symbolic links are followed, each as a file of its own, and a loop of them ends", async (t) => {
  const [folder, blobs] = [tempDir(), folderOf({ abc: ids(7), "more/2.csv": ids(8) })];
  mkdirSync(join(folder, "a"));
  symlinkSync(join(blobs, "abc"), join(folder, "a/0.csv"));
  symlinkSync(join(blobs, "abc"), join(folder, "a/1.csv"));
  symlinkSync(join(blobs, "more"), join(folder, "b"));
  symlinkSync(folder, join(folder, "a/up"));
  assert.deepEqual(await column((await opened(t, folder)).table()), [7, 7, 8]);

  symlinkSync("3.csv", join(folder, "a/3.csv"));
  await assert.rejects(open(folder), { message: /3\.csv/ });
});

test("state.json cannot name a shard outside its folder", async () => {
  const state = JSON.stringify({ _data_files: [{ filename: "../secret.arrow" }] });
  const files = {
    "secret.arrow": await converted(ids(1), "arrow"),
    "d/state.json": state,
    "d/dataset_info.json": "{}",
  };
  await assert.rejects(open(join(folderOf(files), "d")), { code: "not-found", message: /secret/ });
});

test("a folder that is empty or too deep is refused", async () => {
  await assert.rejects(open(folderOf({ "README.md": "" })), { code: "empty" });
  await assert.rejects(open(numbered(`${"d/".repeat(65)}0.csv`)), { code: "limit", message: /64/ });
});

test("thousands of shards need only a few file descriptors", () => {
  const folder = numbered(Array.from({ length: 2000 }, (_, shard) => `${shard}.csv`).join(" "));
  const script = `
    import { open } from "deckle";
    const { mean } = await (await open(process.argv[1])).table().stats("id");
    console.log(mean);`;
  const command = 'ulimit -n 64 && exec "$0" --input-type=module -e "$1" "$2"';
  const mean = execFileSync("sh", ["-c", command, process.execPath, script, folder], { cwd: root });
  assert.equal(Number(mean), 999.5);
});
