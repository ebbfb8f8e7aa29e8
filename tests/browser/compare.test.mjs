// Compare, and the steps that name another file.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { python, tempDir } from "../support/index.mjs";
import { becomes, cellsOf, coloursOf, fileOf, LOOKS, useApp } from "./driver.mjs";

const folder = tempDir();
python(join(import.meta.dirname, "inputs/versions.py"), [folder]);
const [OLD, NEW] = ["old.csv", "new.parquet"].map((name) => join(folder, name));
const app = useApp();

const entries = (what) =>
  app.page.getByRole("list", { name: `${what} that differ` }).getByRole("button");
const lists = (what, expected) => becomes(() => entries(what).allTextContents(), expected);
const choose = (what, title) => entries(what).filter({ hasText: title }).click();
const changes = () => app.page.getByRole("table", { name: "Rows changed" });
const asksFor = (name) => app.page.getByRole("alert").getByText(`Open ${name} to apply`).waitFor();
const link = () => new URL(app.page.url()).hash;

/** The changed rows by their keys, without their numbers. */
const changedRows = async () => (await cellsOf(changes())).map((row) => row.slice(1)).sort();

async function compare(first, second) {
  await app.start(first);
  await app.click("Compare");
  await app.sees("Open a second file to compare with");
  await app.page.getByLabel("Add a file").setInputFiles(second);
}

async function toggleKey(...names) {
  await app.page.getByRole("button", { name: /^Key:/ }).click();
  for (const name of names) await app.page.getByRole("checkbox", { name }).click();
  await app.page.keyboard.press("Escape");
}

test("a CSV file is compared with a Parquet file, by a suggested key", async () => {
  await compare(OLD, NEW);
  await lists("Rows", ["Changed 2", "Added 1", "Removed 2"]);
  await app.page.getByRole("button", { name: "Key: id" }).waitFor();
  await app.sees("Suggested by its name.");
  assert.deepEqual((await entries("Columns").allTextContents()).sort(), [
    "checked added",
    "count 2 changed",
    "shelf 1 changed",
  ]);
  await becomes(changedRows, [
    ["105", "b", "5 → 50"],
    ["107", "d → <i>z</i>", "7 → 70"],
    ["id", "shelf", "count"],
  ]);
  await choose("Columns", "shelf");
  await becomes(() => changes().getByRole("deletion").allTextContents(), ["d"]);
  assert.deepEqual(await changes().getByRole("insertion").allTextContents(), ["<i>z</i>"]);
  await choose("Rows", "Removed");
  await app.shows("id", [101, 102], "Rows removed");
  await choose("Rows", "Added");
  await app.shows("id", [200], "Rows added");

  await app.click("Swap");
  await lists("Rows", ["Changed 2", "Added 2", "Removed 1"]);
  await toggleKey("id");
  await lists("Rows", ["Added 4", "Removed 3"]);
  await toggleKey("shelf");
  await app.page
    .getByRole("region", { name: "Compare" })
    .getByRole("alert")
    .getByText("shelf")
    .waitFor();
});

test("equal tables, the other file's notes and its failures are told in place", async () => {
  await compare(OLD, join(folder, "same.parquet"));
  await app.sees("No differences");
  await app.page
    .getByLabel("Add a file")
    .setInputFiles(fileOf("ratios.csv", `ratio\n#DIV/0!\n${"1\n".repeat(30)}`));
  await app.page.getByRole("list", { name: "Notes on ratios.csv" }).waitFor();
  await app.page.getByRole("alert").getByText("no column in common").waitFor();
  await app.page.getByLabel("Add a file").setInputFiles(fileOf("bad.npy", "\x00\x01 no array"));
  await app.page.getByRole("alert").getByText("bad.npy could not be opened").waitFor();
});

test("a change is found deep in an array, late in a text, and in a picture", async () => {
  await compare(join(folder, "before.parquet"), join(folder, "after.parquet"));
  await choose("Columns", "vector");
  await becomes(async () => (await changedRows())[0], ["0", "[500] 0.1 → 0.2 and 1 more"]);
  await choose("Columns", "text");
  const start = `…ong ${"long ".repeat(4)}`;
  await becomes(async () => (await changedRows())[0], ["2", `${start}day → ${start}night`]);
  await choose("Columns", "image");
  await becomes(() => coloursOf(changes()), ["255,0,0", "0,0,255"]);
});

test("two tables of one file are compared, and the step needs no other file", async () => {
  await app.start();
  await app.chooseFolder(join(folder, "splits"));
  await app.click("Compare");
  await app.choose("with the file", { label: "splits" });
  await lists("Rows", ["Changed 0", "Added 5", "Removed 12"]);
  await app.click("Keep the rows also in test");
  await app.shows("id", [112, 113, 114]);
  assert.doesNotMatch(decodeURIComponent(link()), /"file"/);
});

test("a link that names another file asks for it, in whichever order they come", async () => {
  await compare(OLD, NEW);
  await app.click("Keep the rows not in new.parquet");
  await app.hasRows(2);
  await becomes(() => app.page.workers().length, 1);
  const saved = link();
  assert.doesNotMatch(saved, /hashes/);

  await app.start(null, saved);
  await app.sees("Drop old.csv and new.parquet to restore this view");
  await app.drop([NEW, OLD]);
  await app.shows("id", [101, 102]);

  await app.start(OLD, saved);
  await asksFor("new.parquet");
  await app.drop(NEW);
  await app.shows("id", [101, 102]);

  await app.start(NEW, saved);
  await app.sees("Open old.csv to restore this link's view.");
  await app.drop(OLD);
  await app.shows("id", [101, 102]);
});

test("Back asks for a file that has been closed, and so do a host's steps", async () => {
  await compare(OLD, NEW);
  await app.click("Keep the rows not in new.parquet");
  await app.hasRows(2);
  const viewer = app.page.locator("deckle-viewer");
  const steps = await viewer.evaluate((element) => element.steps);
  assert.deepEqual(steps, [
    { op: "without", tables: [{ file: "new.parquet", path: "/", steps: [] }], columns: ["id"] },
  ]);
  await app.click("deckle: back to the start");
  await app.click("Remove new.parquet from the list");
  await app.page.goBack();
  await asksFor("new.parquet");
  await app.drop(NEW);
  await app.hasRows(2);

  await app.start(OLD);
  await app.hasRows(20);
  await viewer.evaluate((element, steps) => Object.assign(element, { steps }) && null, steps);
  await asksFor("new.parquet");
  await app.drop(NEW);
  await app.shows("id", [101, 102]);
});

test("a link reads the other file as it was read, and never takes a file for its namesake", async () => {
  const [first, second] = ["id\n1\n2\n3\n", "id\n2\n9\n3\n4\n"].map((text) =>
    fileOf("ids.csv", text),
  );
  await app.start(first);
  await app.click("Text options");
  await app.page.getByRole("checkbox", { name: /words that mean a missing value/ }).check();
  await app.page.getByRole("textbox", { name: "Missing words" }).fill("3");
  await app.click("Read again");
  await app.shows("id", [1, 2, "null"]);
  await app.drop(second);
  await app.hasRows(4);
  await app.click("Compare");
  await app.click("Keep the rows not in ids.csv");
  await app.shows("id", [9, 3, 4]);

  await app.start(first, link());
  await asksFor("ids.csv");
  await app.drop(second);
  await app.shows("id", [9, 3, 4]);
});

test("axe finds no serious fault in a comparison", async () => {
  for (const look of LOOKS) {
    await app.takeLook(look);
    await compare(OLD, NEW);
    await changes().waitFor();
    await app.isAccessible("comparison");
  }
});
