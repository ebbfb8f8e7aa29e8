// Class folders, against the `imagefolder` loader of `datasets`.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { toList } from "deckle";
import { python, pythonJson, tempDir } from "../support/index.mjs";
import { exported, opened } from "../support/tables.mjs";

const script = join(import.meta.dirname, "classes_cases.py");
const folder = tempDir();
python(script, ["write", folder]);
const at = (name) => join(folder, name);
const read = (...paths) => pythonJson(script, ["read", ...paths]);
const [pets, captions] = read(at("pets"), at("captions"));

const names = (table) => table.columns.map(({ name }) => name);
const codes = (file) => file.notes.map(({ code }) => code);
const column = async (table, name) => toList(await table.read(name));
const hex = async (table) =>
  (await column(table, "image")).map((bytes) => Buffer.from(bytes).toString("hex"));
const pet = (label, name) => pets.rows.find((row) => row.label === label && row.name === name);
const ORDERED = ["2", "10", "Zebra", "cat", "test", "é dog"].flatMap((label) =>
  ["cat.2.JPG", "cat.10.png"].map((name) => pet(label, name)),
);

/** A folder of files that each hold their own key. */
function folderOf(...keys) {
  const root = tempDir();
  for (const key of keys) {
    mkdirSync(dirname(join(root, key)), { recursive: true });
    writeFileSync(join(root, key), key);
  }
  return root;
}

for (const name of ["pets", "pets.zip", "pets.tar", "pets.tar.gz"]) {
  test(`${name} has the pictures and the classes that datasets finds`, async () => {
    const file = await opened(at(name));
    const table = await file.table();
    assert.deepEqual([file.format, names(table), file.notes], ["classes", ["image", "label"], []]);
    assert.deepEqual(
      await hex(table),
      ORDERED.map((row) => row.image),
    );
    assert.deepEqual(
      await column(table, "label"),
      ORDERED.map((row) => row.label),
    );
    assert.deepEqual(toList((await table.read("label")).categories), pets.names);
  });
}

test("the folders of splits are tables", async () => {
  const file = await opened(at("splits"));
  assert.equal((await file.table("/train")).length, 6);
  assert.deepEqual(await column(file.table("/test"), "label"), ["cat", "dog"]);
});

test("tiny-imagenet's shape gives its classes and its splits", async () => {
  const pictures = (place) => [1, 2, 3].map((number) => `tiny/${place}/images/${number}.JPEG`);
  const keys = [...["train/n2", "train/n1", "val"].flatMap(pictures), "tiny/wnids.txt"];
  const file = await opened(folderOf(...keys, "tiny/train/n1/n1_boxes.txt"));
  assert.deepEqual(await column(file.table("/train"), "label"), "n1 n1 n1 n2 n2 n2".split(" "));
  assert.deepEqual(names(await file.table("/validation")), ["image"]);
  assert.match(file.notes.map(({ message }) => message).join(), /n1_boxes\.txt/);
});

test("sounds, nested folders and loose files", async () => {
  const file = await opened(folderOf("no/a/1.wav", "no/b/1.WAV", "yes/1.flac", "z.mp3"));
  assert.deepEqual(names(await file.table()), ["audio", "label"]);
  assert.deepEqual(await column(file.table(), "label"), ["no", "no", "yes", null]);
  assert.deepEqual(codes(file), ["guessed-labels", "guessed-labels"]);
});

test("a class may start with an underscore, as in torchvision", async () => {
  const keys = [
    "_background_noise_/1.wav",
    "yes/1.wav",
    "__MACOSX/yes/._1.wav",
    "_SUCCESS",
    "__x__/1.wav",
  ];
  for (const start of ["", "train/"]) {
    const file = await opened(folderOf(...keys.map((key) => start + key)));
    assert.deepEqual(await column(file.table(), "label"), ["__x__", "_background_noise_", "yes"]);
    assert.deepEqual(file.notes, []);
    const { path, warnings } = await exported(file.table(), "out");
    assert.deepEqual([readdirSync(path), warnings], [["__x__", "_background_noise_", "yes"], []]);
  }
});

test("pictures beside their annotations are unlike files", async () => {
  const pictures = [1, 2, 3, 4].map((number) => `images/${number}.png`);
  const boxes = pictures.map((_, number) => `boxes/${number}.xml`);
  for (const others of [["labels.csv"], ["annotations/x.json"], boxes]) {
    const file = await opened(folderOf(...pictures, ...others));
    const entries = (await file.list()).map(({ name }) => name);
    assert.deepEqual(entries, ["images", others[0].split("/")[0]].sort());
  }
});

test("a picture is opened only when it is read", async () => {
  const root = folderOf("a/1.png", "b/2.png");
  const file = await opened(root);
  rmSync(join(root, "b/2.png"));
  assert.deepEqual(await hex(file.table().select([0])), [Buffer.from("a/1.png").toString("hex")]);
  await assert.rejects(file.table().read("image"), { message: /2\.png/ });
});

test("metadata gives the rows and their other columns", async () => {
  const file = await opened(at("captions"));
  const table = await file.table();
  assert.deepEqual([names(table), codes(file)], [["image", "text", "score"], ["skipped-files"]]);
  assert.deepEqual(
    [await hex(table), await column(table, "text")],
    [captions.rows.map((row) => row.image), captions.rows.map((row) => row.text)],
  );
});

test("datasets opens each export, with the files' own names where they have any", async () => {
  const file = await opened(at("pets.tar"));
  const described = await opened(at("captions"));
  const parquet = await opened(await file.table().select([7, 0]).export({ format: "parquet" }));
  const exports = [
    await exported(file.table().select([7, 0, 7]), "out"),
    await exported(described.table(), "out"),
    await exported(parquet.table(), "out", { format: "classes" }),
  ];
  assert.deepEqual(
    exports.flatMap(({ warnings }) => warnings),
    [],
  );
  const [own, withMetadata, foreign] = read(...exports.map(({ path }) => path));
  const renamed = (row, name) => ({ ...ORDERED[row], name });
  const sorted = ({ rows }) => rows.toSorted((one, other) => (one.name < other.name ? -1 : 1));
  assert.deepEqual(sorted(own), [renamed(7, "cat.10-2.png"), ORDERED[7], ORDERED[0]]);
  assert.deepEqual(withMetadata.rows, captions.rows);
  assert.deepEqual(sorted(foreign), [renamed(7, "000000.png"), renamed(0, "000001.jpg")]);
});

test("numbered classes give folders with their names", async () => {
  const parquet = join(tempDir(), "hub.parquet");
  const write = `
import sys, datasets
features = datasets.Features(image=datasets.Image(decode=False), label=datasets.ClassLabel(names=["dog", "cat"]))
images = [{"bytes": b"GIF89a", "path": f"{k}.gif"} for k in range(4)]
datasets.Dataset.from_dict({"image": images, "label": [1, 0, 1, -1]}, features).to_parquet(sys.argv[1])`;
  python(write, [parquet]);
  const file = await opened(parquet);
  const { path, warnings } = await exported(file.table(), "out", { format: "classes" });
  assert.deepEqual(warnings, ["labels-dropped /label"]);
  assert.deepEqual(readdirSync(path, { recursive: true }).sort(), [
    "3.gif",
    "cat",
    "cat/0.gif",
    "cat/2.gif",
    "dog",
    "dog/1.gif",
  ]);
});

test("no label leads outside the export, or shares its folder", async () => {
  const labels = ["..", "../../up", "/root", "a/b", "a\\b", "C:", "", ".git", "Cat", "cat"];
  const parquet = join(tempDir(), "hub.parquet");
  const write = `
import json, sys, pyarrow as pa, pyarrow.parquet as pq
image = {"bytes": b"GIF89a", "path": "../../x.gif"}
pq.write_table(pa.Table.from_pylist([{"image": image, "label": own, "n": 1} for own in json.loads(sys.argv[2])]), sys.argv[1])`;
  python(write, [parquet, JSON.stringify(labels)]);
  const file = await opened(parquet);
  const { path, warnings } = await exported(file.table(), "out", { format: "classes" });
  assert.deepEqual(warnings, ["dropped /n", "renamed /label"]);
  assert.deepEqual(readdirSync(dirname(path)), ["out"]);
  assert.deepEqual(
    readdirSync(path).map((name) => readdirSync(join(path, name))),
    labels.map(() => ["x.gif"]),
  );
  await assert.rejects(file.table().extract(["n"]).export({ format: "classes" }), {
    code: "unsupported",
  });
});
