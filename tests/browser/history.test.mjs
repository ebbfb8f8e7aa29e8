// No work is lost: not by Back, by a change of file, or by a change to one step.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { startCli } from "../support/cli.mjs";
import { root, serveFolder } from "../support/index.mjs";
import { becomes, example, fileOf, OPEN_TO_ALL, useApp } from "./driver.mjs";

const app = useApp();

/** A CSV file of `count` rows, whose ids start at `first`. */
function numbered(name, count, first = 0) {
  const ids = Array.from({ length: count }, (_, row) => first + row);
  return fileOf(name, `id,label\n${ids.map((id) => `${id},${"ab"[id % 2]}\n`).join("")}`);
}

const fragment = () => app.page.evaluate(() => location.hash);
const linkedSteps = async () =>
  JSON.parse(new URLSearchParams((await fragment()).slice(1)).get("state")).view.steps.length;
const listed = () =>
  app.page.getByRole("combobox", { name: "Current file" }).getByRole("option").allTextContents();

async function filter(expression, rows) {
  await app.enter("Filter", expression);
  await app.hasRows(rows);
}

test("Back undoes each step and then reaches the landing page, and Forward redoes", async () => {
  await app.start(numbered("ids.csv", 20));
  await filter("id >= 5", 15);
  await filter("id < 10", 5);
  await app.click("Statistics");
  for (const rows of [15, 20]) {
    await app.page.goBack();
    await app.hasRows(rows);
  }
  await app.page.goBack();
  await app.sees("Drop a file or a folder here");
  assert.equal(await fragment(), "");
  for (const rows of [20, 15, 5]) {
    await app.page.goForward();
    await app.hasRows(rows);
  }
});

test("Undo and Redo move through the same entries as Back and Forward", async () => {
  await app.start(numbered("ids.csv", 20));
  await filter("id >= 5", 15);
  await filter("id < 10", 5);
  await app.click("Undo");
  await app.hasRows(15);
  await app.grid().press("Control+z");
  await app.hasRows(20);
  await becomes(linkedSteps, 0);
  await app.page.goForward();
  await app.hasRows(15);
  await app.click("Redo");
  await becomes(linkedSteps, 2);

  await app.page.goBack();
  await app.hasRows(15);
  await filter("id == 7", 1);
  assert.ok(await app.page.getByRole("button", { name: "Redo" }).isDisabled());
  await app.click("Split");
  await app.page.goBack();
  await app.hasRows(15);
  assert.equal(await app.page.getByRole("dialog").count(), 0);
});

test("Back and Forward still work after a reload", async () => {
  await app.start();
  await app.page.getByRole("button", { name: /Labelled text/ }).click();
  await app.enter("Select rows", ":10");
  await app.hasRows(10);
  await app.page.reload();
  await app.hasRows(10);
  await app.page.goBack();
  await app.hasRows(600);
  await app.page.goBack();
  await app.sees("Drop a file or a folder here");
  await app.page.goForward();
  await app.hasRows(600);
});

test("Back from a link reaches the landing page and then leaves, even after a reload", async () => {
  await app.start();
  await app.page.getByRole("button", { name: /Labelled text/ }).click();
  await filter("stars > 2", 539);
  await app.start(null, await fragment());
  await app.hasRows(539);
  await app.page.goBack();
  await app.sees("Drop a file or a folder here");
  await app.page.goForward();
  await app.hasRows(539);
  await app.page.reload();
  await app.hasRows(539);
  await app.page.goBack();
  await app.sees("Drop a file or a folder here");
  await app.page.goBack();
  assert.equal(app.page.url(), "about:blank");
});

test("a chip is edited in place, and the later steps follow", async () => {
  const edit = (step) => app.page.getByRole("button", { name: `Edit step ${step}` }).click();
  await app.start(numbered("ids.csv", 20));
  await filter("id >= 5", 15);
  await app.page.getByRole("button", { name: "id", exact: true }).click();

  await edit(2);
  await app.page.getByRole("checkbox", { name: "Descending" }).check();
  await app.click("Apply");
  await app.shows("id", [19, 18]);

  await edit(1);
  assert.equal(await app.page.getByRole("textbox", { name: "Expression" }).inputValue(), "id >= 5");
  await app.enter("Expression", "di < 10");
  await app.page.getByRole("alert").waitFor();
  await app.enter("Expression", "id < 10");
  await app.shows("id", [9, 8]);
  assert.equal(await app.page.getByRole("alert").count(), 0);

  await app.click("Split");
  await app.click("Show validation");
  await app.hasRows(2);
  await edit(3);
  await app.choose("Part", "train");
  await app.click("Apply");
  await app.hasRows(8);
  await app.click("Undo");
  await app.hasRows(2);
});

test("the labels that a chip keeps are edited as lines", async () => {
  const steps = [{ op: "keepLabels", column: "values", labels: ["x", "y"] }];
  const state = JSON.stringify({
    view: { path: "/", steps },
    display: { hidden: [], planes: [] },
    text: {},
  });
  await app.start(example("wave.pt"), `#${new URLSearchParams({ v: 1, file: "wave.pt", state })}`);
  await app.page.getByRole("button", { name: "Edit step 1" }).click();
  await app.page.getByRole("textbox", { name: "Labels, one on each line" }).fill("u\nx\n");
  await app.click("Apply");
  const titles = () =>
    app
      .grid()
      .getByRole("columnheader")
      .evaluateAll((all) => all.map((one) => one.ariaLabel));
  await becomes(async () => (await titles()).slice(1), ["u", "x"]);
});

test("each file keeps its steps and layout, and stays listed until it is closed", async () => {
  await app.start();
  await app.page.getByRole("button", { name: /Labelled text/ }).click();
  await app.enter("Select rows", ":10");
  await app.hasRows(10);
  await app.click("Statistics");
  await app.drop(numbered("ids.csv", 20));
  await app.hasRows(20);
  await filter("id >= 5", 15);

  await app.choose("Current file", { label: "reviews.csv" });
  await app.hasRows(10);
  await app.page.getByRole("button", { name: "Statistics", pressed: true }).waitFor();
  await app.click("Close reviews.csv");
  await app.hasRows(15);
  await app.click("deckle: back to the start");
  const files = app.page.getByRole("list", { name: "Files" }).getByRole("listitem");
  await becomes(() => files.allTextContents(), ["ids.csv"]);
  await app.click("Remove ids.csv from the list");
  await becomes(() => files.count(), 0);
});

test("files of one name are two files, dropped or served", async (t) => {
  const paths = [numbered("data.csv", 3), numbered("data.csv", 3, 5)];
  await app.start(paths[0]);
  await app.shows("id", [0, 1, 2]);
  await app.drop(paths[1]);
  await app.shows("id", [5, 6, 7]);
  assert.deepEqual(await listed(), ["data.csv", "data.csv (2)"]);

  const server = await startCli(join(root, "dist/cli.js"), paths);
  t.after(server.close);
  await app.page.goto(server.url);
  await app.choose("Current file", { label: "data.csv (2)" });
  await app.shows("id", [5, 6, 7]);
  await app.page.reload();
  await app.shows("id", [5, 6, 7]);
});

test("a link finds its file among several, and a bad one is named and left out", async () => {
  const [other, linked] = [numbered("other.csv", 3), numbered("ids.csv", 20)];
  await app.start(linked);
  await filter("id >= 5", 15);
  await app.start([other, linked], await fragment());
  await app.hasRows(15);

  await app.start([fileOf("bad.npy", "\x00\x01 not an array"), other, linked]);
  await app.hasRows(3);
  await app.page.getByRole("alert").getByText("bad.npy could not be opened").waitFor();
  assert.deepEqual(await listed(), ["other.csv", "ids.csv"]);
});

test("declining to fetch a link's file keeps the link", async (t) => {
  const host = await serveFolder(dirname(example("groups.h5")), OPEN_TO_ALL);
  t.after(host.close);
  const link = `#${new URLSearchParams({ v: 1, file: "groups.h5", url: `${host.url}groups.h5` })}`;
  await app.start(null, link);
  await app.page.getByRole("dialog", { name: "Fetch this file?" }).press("Escape");
  await app.page.getByRole("button", { name: "Open this link's file" }).waitFor();
  assert.equal(await fragment(), link);
  await app.click("Open this link's file");
  await app.click("Fetch and open");
  await app.hasRows(240);
});
