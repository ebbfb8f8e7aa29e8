// "Copy as Python" through the page. tests/loaders/snippets.test.mjs has every format and step.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { fixture, pythonJson } from "../support/index.mjs";
import { becomes, useApp, written } from "./driver.mjs";

const app = useApp();

/** Copies the snippet, runs it in a folder, and gives the value of an expression. */
async function loaded(folder, expression) {
  await app.click("Copy");
  const code = await app.page
    .getByRole("dialog")
    .getByText(/^import /)
    .textContent();
  await becomes(() => app.page.evaluate(() => navigator.clipboard.readText()), code);
  const script = `${code}\nimport json\nprint(json.dumps(${expression}))`;
  await app.click("Close");
  return pythonJson(script, [], { cwd: folder });
}

test("the snippet loads the items of one group, and the rows picked among them", async () => {
  await app.start(fixture("faults/posts.csv"));
  await app.click("Group by");
  await app.page.getByRole("button", { name: "label str" }).last().click();
  await app.enter("Filter", "label == 'None'");
  await app.hasRows(1);
  await app.click("Items");
  await app.hasRows(30);
  await app.click("Copy as Python");
  const summary = "[subset.index.tolist(), subset.label.unique().tolist()]";
  const [rows, labels] = await loaded(fixture("faults"), summary);
  assert.deepEqual([rows.length, labels], [30, ["None"]]);
  await app.shows("row", rows.slice(0, 10));

  await app.grid().getByRole("rowheader").nth(2).click();
  await app.click("Copy as Python");
  assert.deepEqual(await loaded(fixture("faults"), "subset.index.tolist()"), [rows[2]]);
});

test("the snippet makes a column that was added on the page", async () => {
  const path = written("added.npy", "np.save(path, np.array([1, 4, 9]))");
  await app.start(path);
  await app.click("Edit");
  await app.click("New column…");
  const dialog = app.page.getByRole("dialog");
  await dialog.getByLabel("Name").fill("root");
  await dialog.getByLabel("Expression").fill("sqrt(values)");
  await app.click("Add the column");
  await app.click("Copy as Python");
  assert.deepEqual(await loaded(dirname(path), 'subset["root"]'), [1, 2, 3]);
});

test("many rows of a compressed file come from a list that is saved beside the script", async () => {
  const path = written(
    "misnamed.npy",
    'import gzip\nwith gzip.open(path, "wb") as file: np.save(file, np.arange(20000))',
  );
  await app.start(path);
  await app.enter("Filter", "values % 2 == 1");
  await app.hasRows(10_000);
  await app.click("Copy as Python");
  const save = await app.page.getByRole("button", { name: /^Save rows-/ }).innerText();
  const list = await app.download(save);
  copyFileSync(list, join(dirname(path), basename(list)));
  assert.equal(await loaded(dirname(path), 'int(subset["values"].sum())'), 10_000 ** 2);
});

test("where no script would load the rows, the dialog says so", async () => {
  const episodes = '{f"demo_{k}/actions": np.ones((k + 2, 3)) for k in range(3)}';
  await app.start(written("episodes.h5", `h5py.File(path, "w").update(${episodes})`));
  await app.click("Copy as Python");
  await app.page.getByRole("alert").getByText("No script would be sure").waitFor();
  assert.equal(await app.page.getByRole("button", { name: "Copy", exact: true }).count(), 0);
});
