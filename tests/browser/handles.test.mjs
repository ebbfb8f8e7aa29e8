// Directory handles, to read and to write. The browser's private file system gives real ones.
import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { pythonJson, root, serveFolder } from "../support/index.mjs";
import { becomes, example, useApp, written } from "./driver.mjs";

const app = useApp();
let host;

before(async () => {
  host = await serveFolder(root);
});
after(() => host.close());

/** Runs in the browser: an empty folder as `disk`, which the picker gives, and a way to list it. */
async function prepare() {
  const storage = await navigator.storage.getDirectory();
  globalThis.disk = await storage.getDirectoryHandle(crypto.randomUUID(), { create: true });
  globalThis.showDirectoryPicker = async () => disk;
  globalThis.keysIn = async (folder, prefix = "") => {
    const keys = [];
    for await (const [name, entry] of folder) {
      if (entry.kind === "file") keys.push(prefix + name);
      else keys.push(`${prefix}${name}/`, ...(await keysIn(entry, `${prefix}${name}/`)));
    }
    return keys.sort();
  };
}

beforeEach(async () => {
  await app.page.goto(`${host.url}www/dist/index.html`);
  await app.page.evaluate(prepare);
});

const onDisk = () => app.page.evaluate(() => keysIn(disk));
const shardNames = (count, prefix = "") =>
  Array.from({ length: count }, (_, k) => `${prefix}train-0000${k}-of-0000${count}.parquet`);

/** Exports the example's training rows into `disk`, and gives the code of the failure if there is one. */
const exportTraining = (options) =>
  app.page.evaluate(async ({ abortsAfter, ...options }) => {
    const { open } = await import("/dist/browser.js");
    const files = await (await fetch("examples/weather.json")).json();
    const file = await open({ url: "examples/weather", files });
    const controller = new AbortController();
    let count = 0;
    const watched = {
      kind: "directory",
      name: disk.name,
      keys: () => disk.keys(),
      removeEntry: (...given) => disk.removeEntry(...given),
      getFileHandle(...given) {
        if (++count > abortsAfter) controller.abort();
        return disk.getFileHandle(...given);
      },
    };
    const target = abortsAfter ? watched : disk;
    const exporting = file
      .table("/train")
      .exportTo(target, { ...options, signal: controller.signal });
    return exporting.catch(({ code }) => code).finally(() => file.close());
  }, options);

test("exportTo fills a handle, which the viewer then opens", async () => {
  assert.equal(await exportTraining({ shardRows: 500 }), undefined);
  assert.deepEqual(await onDisk(), shardNames(2));
  await app.page.locator("deckle-viewer").evaluate((viewer) => viewer.open(disk));
  await app.lists("Shards", ["train-00000 500", "train-00001 310"]);
  await app.enter("Select rows", "809");
  await app.shows("day", ["2025-09-27"]);
});

test("exportTo replaces no file, and takes back what it wrote before it met one", async () => {
  const [, taken] = shardNames(2);
  await app.page.evaluate(async (name) => {
    const stream = await (await disk.getFileHandle(name, { create: true })).createWritable();
    await new Blob(["mine"]).stream().pipeTo(stream);
  }, taken);
  assert.equal(await exportTraining({ shardRows: 500 }), "argument");
  assert.deepEqual(await onDisk(), [taken]);
  const read = async (name) => (await (await disk.getFileHandle(name)).getFile()).text();
  assert.equal(await app.page.evaluate(read, taken), "mine");
});

test("an aborted export leaves nothing", async () => {
  assert.equal(await exportTraining({ shardRows: 100, abortsAfter: 2 }), "aborted");
  assert.deepEqual(await onDisk(), []);
});

async function askForShards(rows) {
  await app.click("Other formats");
  await app.click("Shards or a folder…");
  await app.page.getByLabel("Rows in a shard").fill(rows);
}

test("the page saves shards into a new folder within the chosen one", async () => {
  await app.chooseFolder(example("weather"));
  const expected = [];
  for (const name of ["weather-subset", "weather-subset-2"]) {
    await askForShards("500");
    await app.click("Save into a folder");
    await app.sees(`/${name}.`);
    expected.push(`${name}/`, ...shardNames(2, `${name}/`));
    await becomes(onDisk, expected.toSorted());
  }
});

test("the page downloads shards of a chosen size as a zip", async () => {
  await app.chooseFolder(example("weather"));
  await askForShards("0");
  await app.sees("Rows in a shard must be a whole number, from 1.");
  await app.page.getByLabel("Rows in a shard").fill("400");
  await app.sees("810 rows in 3 shards.");
  const script = `import json, sys, zipfile, pyarrow.parquet as pq
archive = zipfile.ZipFile(sys.argv[1])
print(json.dumps([[name, len(pq.read_table(archive.open(name)))] for name in archive.namelist()]))`;
  const path = await app.download("Download as a zip");
  assert.match(path, /weather-subset\.zip$/);
  const expected = shardNames(3).map((name, k) => [name, [400, 400, 10][k]]);
  assert.deepEqual(pythonJson(script, [path]), expected);
});

test("a format that is a folder downloads as a zip, which its own loader opens", async () => {
  const saving = `import datasets
datasets.Dataset.from_dict({"n": range(9)}).save_to_disk(path, num_shards=2)`;
  await app.chooseFolder(written("saved", saving));
  await app.enter("Filter", "n % 4 == 0");
  await app.hasRows(3);
  const script = `import datasets, json, shutil, sys
shutil.unpack_archive(sys.argv[1], sys.argv[1] + ".d")
print(json.dumps(list(datasets.load_from_disk(sys.argv[1] + ".d")["n"])))`;
  assert.deepEqual(pythonJson(script, [await app.download("Download")]), [0, 4, 8]);
});
