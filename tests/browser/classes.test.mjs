// Class names wherever a value is shown, and the step that gives or takes a meaning.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { python, root, tempDir } from "../support/index.mjs";
import { becomes, fileOf, useApp } from "./driver.mjs";

const app = useApp();
const folder = tempDir();
python(join(root, "tests/loaders/meanings.py"), ["write", folder]);

const panel = () => app.page.getByRole("complementary", { name: "Details" });
const chips = () => app.page.getByRole("list", { name: "Steps" }).getByRole("listitem");

test("a class has its name and its number in cells, panels and group keys", async () => {
  await app.start(join(folder, "hub.parquet"));
  await app.shows("label", ["cat (0)", "dog (1)", "crane (2)", "owl (3)"]);
  await app.shows("tags", ["0 []", "2 [O (0), PER (1)]"]);
  await app.enter("Go to row or column", "1 tags");
  await app.click("Value");
  await becomes(() => panel().locator("pre").innerText(), "[O (0), PER (1)]");

  await app.enter("Go to row or column", "label");
  await app.click("Statistics");
  await panel().getByTitle("Keep only crane (2)").click();
  await app.hasRows(3);
  await app.click("Undo");
  await app.hasRows(12);
  await app.click("Split");
  await app.page.getByRole("rowheader", { name: "owl (3)" }).waitFor();
  await app.page.keyboard.press("Escape");
  await app.click("Group");
  await app.hasRows(4);
  await app.shows("label", ["cat (0)", "dog (1)"]);
});

test("a meaning is a step, which links, undo and copying respect", async () => {
  const file = fileOf("pets.csv", "kind\n0\n2\n1\n-1\n7\n");
  const named = ["<b>cat</b> (0)", "dog (2)", "1", "-1", "7"];
  await app.start(file);
  await app.click("Statistics");
  await app.click("Meaning");
  await app.choose("Show as", "Classes");
  await app.page.getByLabel("Names from 0 upwards").fill("<b>cat</b>\n\ndog\n");
  await app.click("Apply");
  await app.shows("kind", named);
  assert.match(await chips().innerText(), /Show\s+kind as classes <b>cat<\/b>, dog/);

  await app.grid().press("Control+a");
  await app.grid().press("Control+c");
  assert.equal(await app.copied(), "kind\n0\n2\n1\n-1\n7\n");

  await app.start(file, new URL(app.page.url()).hash);
  await app.shows("kind", named);
  await app.click("Meaning");
  await app.choose("Show as", "Plain values");
  await app.click("Apply");
  await app.shows("kind", [0, 2]);
  assert.equal(await chips().count(), 1);
  await app.click("Undo");
  await app.shows("kind", named);
});

test("a meaning that the values cannot have is refused", async () => {
  await app.start(fileOf("words.csv", "word\na\nb\n"));
  await app.click("Statistics");
  await app.click("Meaning");
  await app.choose("Show as", "Conversations");
  await app.click("Apply");
  await app.sees("That meaning needs lists of records");
  assert.equal(await chips().count(), 0);
});
