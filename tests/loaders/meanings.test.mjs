// What columns stand for: how that is told, used in filters, set by hand and kept in exports.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { codes, column, folderOf, opened } from "../support/folders.mjs";
import { python, pythonJson, tempDir } from "../support/index.mjs";

const script = fileURLToPath(new URL("meanings.py", import.meta.url));
const env = { ...process.env, HF_HUB_OFFLINE: "1", HF_HOME: tempDir() };
const folder = tempDir();
python(script, ["write", folder], { env });

const classes = (...names) => ({ kind: "class", names });
const ANIMALS = classes("cat", "dog", "crane", "owl");
const tableOf = async (t, name) => (await opened(t, join(folder, name))).table();
const rowsOf = async (table) => [...(await table.indices())];

async function meanings(table) {
  const meant = (await table).columns.filter(({ meaning }) => meaning);
  return Object.fromEntries(meant.map(({ name, meaning }) => [name, meaning]));
}

test("the Hub's features give meanings, and values stay as stored", async (t) => {
  const table = await tableOf(t, "hub.parquet");
  const expected = {
    image: { kind: "image" },
    label: ANIMALS,
    tags: classes("O", "PER"),
    messages: { kind: "chat" },
  };
  assert.deepEqual(await meanings(table), expected);
  assert.deepEqual(await column(table.select({ stop: 2 }), "label"), [0, 1]);
  assert.deepEqual(await meanings(table.items("boxes")), { kind: classes("O", "PER") });
  assert.deepEqual((await meanings(table.groupBy("label"))).label, ANIMALS);
  assert.deepEqual((await meanings(table.groupBy("score").items())).image, { kind: "image" });
});

test("a filter compares a class with its name", async (t) => {
  const table = await tableOf(t, "hub.parquet");
  const filters = {
    "label == 'dog'": [1, 5, 9],
    "'owl' == label or label == 0": [0, 3, 4, 7, 8, 11],
    "label in ['cat', 2] and label != 'cat'": [2, 6, 10],
    "'PER' in tags": [1, 3, 5, 7, 9, 11],
    "any(boxes.kind == 'O')": [0, 1, 2, 3, 4, 5],
  };
  for (const [text, rows] of Object.entries(filters))
    assert.deepEqual(await rowsOf(table.filter(text)), rows, text);
  await assert.rejects(table.filter("label == 'dgo'"), { code: "not-found", message: /"dog"/ });
  await assert.rejects(table.filter("score == 'dog'"), { code: "argument" });
  const twice = table.withMeaning("label", classes("a", "crane", "crane"));
  await assert.rejects(twice.filter("label == 'crane'"), { message: /1 and 2/ });
});

test("a cell's first bytes, an enum and the shape of bytes give meanings", async (t) => {
  assert.deepEqual(await meanings(tableOf(t, "bare.parquet")), {
    photo: { kind: "image" },
    clip: { kind: "audio" },
  });
  const table = await tableOf(t, "arrays.h5");
  assert.deepEqual(await meanings(table), {
    encoded: { kind: "image" },
    grey: { kind: "image", shape: [28, 28], order: "hwc" },
    kind: classes("low", "", "high"),
    planes: { kind: "image", shape: [3, 8, 9], order: "chw" },
  });
  assert.equal((await table.filter("kind == 'high'")).length, 6);
  assert.deepEqual(await meanings(table.extract("grey[0]")), {});
});

test("CIFAR's rows are pictures, and its classes are those of the file beside them", async (t) => {
  const data = { kind: "image", shape: [3, 32, 32], order: "chw" };
  const file = await opened(t, join(folder, "cifar"));
  const train = await file.table();
  const names = Array.from({ length: 10 }, (_, number) => `class ${number}`);
  assert.deepEqual([train.path, train.length], ["/train", 24]);
  assert.deepEqual(await meanings(train), { data, labels: classes(...names) });
  const alone = (await opened(t, readFileSync(join(folder, "cifar/test_batch")))).table();
  assert.deepEqual(await rowsOf(alone.filter("labels == 'cat'")), [3]);
});

test("withMeaning is a step, and refuses what the values cannot be", async (t) => {
  const table = await tableOf(t, "arrays.h5");
  const meant = await table
    .withMeaning("flat", { kind: "image", shape: [4, 5] })
    .withMeaning("grey", null);
  const { flat, grey } = await meanings(table.apply(JSON.parse(JSON.stringify(meant.steps))));
  assert.deepEqual([flat, grey], [{ kind: "image", shape: [4, 5], order: "hwc" }, undefined]);
  const wrong = [
    ANIMALS,
    { kind: "image" },
    { kind: "image", shape: [4, 4] },
    { kind: "chat" },
    { kind: "text" },
    { kind: "class" },
  ];
  for (const meaning of wrong)
    await assert.rejects(table.withMeaning("flat", meaning), { code: "argument" });
});

test("exports keep meanings, and `datasets` sees the classes", async (t) => {
  const hub = (await tableOf(t, "hub.parquet")).select([5, 2]);
  const sources = [
    hub,
    hub.withMeaning("score", classes("no", "yes")).withMeaning("label", null),
    (await tableOf(t, "bare.parquet")).withMeaning("label", classes("even", "odd")),
    (await tableOf(t, "cifar")).extract(["data", "labels"]).select([0]),
  ];
  const paths = [];
  for (const table of sources) {
    for (const format of ["hdf5", "arrow", "parquet"]) {
      const path = join(tempDir(), `copy.${format}`);
      const kept =
        format === "hdf5"
          ? table.extract(
              (await table).columns
                .filter(({ kind }) => kind === "dense")
                .map(({ name }) => name)
                .filter((name) => !/photo|clip|hash/.test(name)),
            )
          : table;
      await kept.exportTo(path, {
        onWarning: ({ code }) => assert.notEqual(code, "labels-dropped"),
      });
      assert.deepEqual(
        await meanings((await opened(t, path)).table()),
        await meanings(kept),
        format,
      );
      if (format === "parquet") paths.push(path);
    }
  }
  const [first, second, third, fourth] = pythonJson(script, ["classes", ...paths], { env });
  assert.deepEqual(
    [first.label, second.label, second.score],
    [ANIMALS.names, undefined, ["no", "yes"]],
  );
  assert.deepEqual([third.label, fourth.labels[9]], [["even", "odd"], "class 9"]);

  const warnings = [];
  await hub
    .extract(["label", "score"])
    .export({ format: "csv", onWarning: (own) => warnings.push(own) });
  assert.deepEqual([codes(warnings), warnings[0].path], [["labels-dropped"], "/label"]);
});

test("COCO's categories are classes, and its pictures are found in its folder", async (t) => {
  const images = [7, 8].map((id) => ({ id, file_name: `${id}.jpg`, width: 9, height: 9 }));
  const annotations = [3, 1].map((category_id, id) => ({
    id,
    image_id: 7 + id,
    category_id,
    bbox: [0, 0, 1, 1],
  }));
  const categories = [
    { id: 3, name: "dog" },
    { id: 1, name: "cat" },
  ];
  const file = await opened(
    t,
    folderOf({
      "annotations/instances_val2017.json": JSON.stringify({ images, annotations, categories }),
      "annotations/captions_val2017.json": JSON.stringify({
        images,
        annotations: [{ id: 0, image_id: 7, caption: "a" }],
      }),
      "train2017/7.jpg": "another",
      "val2017/7.jpg": "this one",
    }),
  );
  const table = await file.table(file.tables.find(({ path }) => path.includes("instances")).path);
  assert.deepEqual(await meanings(table.items()), { category_id: classes("", "cat", "", "dog") });
  assert.deepEqual(await column(table.filter("'cat' in annotations.category_id")), [8]);
  assert.deepEqual(await column(table, "image"), [new TextEncoder().encode("this one"), null]);
  await table.export({ onWarning: ({ code }) => assert.notEqual(code, "labels-dropped") });
});
