// Folders on the page: chosen, dropped, served and among the examples.
import assert from "node:assert/strict";
import { cpSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { startCli } from "../support/cli.mjs";
import { pythonJson, root, serveFolder, tempDir } from "../support/index.mjs";
import { becomes, example, folderOf, OPEN_TO_ALL, useApp, written } from "./driver.mjs";

const app = useApp();

const WEATHER = example("weather");
const SPLITS = ["train 810", "test 270"];
const SECOND = "data/train-00001-of-00003.parquet";
const press = (list, text) => app.side(list).filter({ hasText: text }).click();

async function reload() {
  await app.start(undefined, new URL(app.page.url()).hash);
}

test("the example has splits and shards, and its link keeps one shard's rows", async () => {
  await app.start();
  await app.page.getByRole("button", { name: /A folder of shards/ }).click();
  await app.lists("Tables", SPLITS);
  await app.lists(
    "Shards",
    [0, 1, 2].map((number) => `train-0000${number} 270`),
  );
  await press("Shards", "train-00002");
  await app.shows("day", ["2025-06-30"]);
  await press("Shards", "train-00001");
  await app.shows("day", ["2025-04-01"]);
  await reload();
  await app.shows("day", ["2025-04-01"]);
  await press("Shards", "train-00001");
  await app.hasRows(810);
  await press("Tables", "test");
  await app.shows("day", ["2025-09-28"]);
});

test("a chosen folder opens, and its snippet loads the rows shown", async () => {
  await app.start();
  await app.chooseFolder(WEATHER);
  await app.hasRows(810);
  await app.enter("Select rows", "600, 3");
  await app.hasRows(2);
  await app.click("Copy as Python");
  await app.click("Copy");
  const script = `${await app.copied()}\nimport json\nprint(json.dumps([str(day) for day in subset["day"]]))`;
  assert.deepEqual(pythonJson(script, [], { cwd: dirname(WEATHER) }), ["2025-07-20", "2025-01-02"]);
});

test("a dropped folder opens, and a damaged split leaves the other usable", async () => {
  const folder = join(tempDir(), "cut");
  cpSync(WEATHER, folder, { recursive: true });
  truncateSync(join(folder, SECOND), 900);
  await app.start();
  await app.dragIn(folder, example("reviews.csv"));
  await app.lists("Tables", ["test 270", "train damaged"]);
  await app.hasRows(270);
  await press("Tables", "train");
  await app.page.getByRole("alert").getByText(SECOND).waitFor();
  await app.choose("Current file", { label: "reviews.csv" });
  await app.hasRows(600);
  await app.choose("Current file", { label: "cut" });
  await app.hasRows(270);
});

test("dropped files that are named as shards are offered as one table", async () => {
  const folder = folderOf("parts", { "part-10.csv": "n\n10\n", "part-2.csv": "n\n2\n" });
  const files = ["part-10.csv", "part-2.csv"].map((name) => join(folder, name));
  await app.start(files);
  await app.click("Open them as one");
  await app.shows("n", [2, 10]);
  await reload();
  await app.sees("Drop part-*.csv to restore this view");
  await app.drop(files);
  await app.shows("n", [2, 10]);
  assert.match(await app.download("Download"), /\/part-subset\.csv$/);

  await app.start([example("reviews.csv"), files[0]]);
  await app.hasRows(600);
  assert.equal(await app.page.getByText("Open them as one").count(), 0);
});

test("a note's button joins unlike files, and a column called file hides no shard", async () => {
  await app.start();
  await app.chooseFolder(
    folderOf("pets", { "cats.csv": "file\n9\n", "dogs.csv": "tricks\n3\n4\n" }),
  );
  await app.lists("Tables", ["cats.csv 1", "dogs.csv 2"]);
  await app.click("Read with the files as one table");
  await app.hasRows(3);
  assert.match(decodeURIComponent(app.page.url()), /"shards":true/);
  await press("Shards", "dogs");
  await app.shows("tricks", [3, 4]);
});

test("deckle DIR serves a folder, whose large subset opens on request and by its link", async (t) => {
  const files = { "en/train.csv": "n\n1\n", "en/test.csv": "n\n2\n", "fr/test.csv": "n\n3\n" };
  for (let k = 0; k < 70; k++) files[`fr/train/part #${k}.csv`] = `n\n${k}\n`;
  const cli = await startCli(join(root, "dist/cli.js"), [folderOf("languages", files)]);
  t.after(cli.close);
  await app.page.goto(cli.url);
  await app.lists("Tables", ["en/train 1", "en/test 1", "fr unopened"]);
  await press("Tables", "fr");
  await app.shows("n", [0, 1, 2]);
  await app.page.reload();
  await app.lists("Tables", ["train 70", "test 1", "The whole dataset"]);
  await press("Tables", "The whole dataset");
  await app.lists("Tables", ["en/train 1", "en/test 1", "fr unopened"]);
});

test("a filter's error does not follow into a dialog", async () => {
  await app.start(example("reviews.csv"));
  await app.enter("Filter", "nonsense > 1");
  await app.page.getByRole("alert").waitFor();
  await app.click("Split");
  await app.page.getByRole("dialog").waitFor();
  await becomes(() => app.page.getByRole("alert").count(), 0);
});

test("the example in Select rows fits its box in a window of 1280 pixels", async (t) => {
  await app.page.setViewportSize({ width: 1280, height: 720 });
  t.after(() => app.page.setViewportSize({ width: 1440, height: 900 }));
  await app.start(example("reviews.csv"));
  const overflow = await app.page.getByLabel("Select rows").evaluate((box) => {
    box.value = box.placeholder;
    return box.scrollWidth - box.clientWidth;
  });
  assert.equal(overflow, 0);
});

test("a Zarr store opens from its URL and by its link, and from the command line", async (t) => {
  const saving = (version) => `import zarr
zarr.create_array(path, data=np.arange(9) * 2, chunks=(4,), zarr_format=${version})`;
  const store = written("evens.zarr", saving(3));
  const host = await serveFolder(dirname(store), OPEN_TO_ALL);
  const cli = await startCli(join(root, "dist/cli.js"), [written("evens.zarr", saving(2))]);
  t.after(host.close);
  t.after(cli.close);
  const evens = [0, 2, 4, 6, 8, 10, 12, 14, 16];
  await app.start();
  await app.enter("File URL", `${host.url}evens.zarr/`);
  await app.shows("values", evens);
  await reload();
  await app.click("Fetch and open");
  await app.shows("values", evens);
  await app.page.goto(cli.url);
  await app.shows("values", evens);
  assert.match(await app.download("Download"), /evens-subset\.zarr\.zip$/);
});
