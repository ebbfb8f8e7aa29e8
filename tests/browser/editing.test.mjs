// Editing cells, relabelling rows and adding columns, and what becomes of edits that are not exported.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { python } from "../support/index.mjs";
import { becomes, example, fileOf, LOOKS, useApp, written } from "./driver.mjs";
import { Plot } from "./plot.mjs";

const app = useApp();
const pets = fileOf("pets.csv", "name,kind,age\nrex,dog,7\ntom,cat,3\nkit,cat,9\nbo,dog,1\n");

const dialog = () => app.page.getByRole("dialog");
const box = () => dialog().getByRole("textbox", { name: "Value" });
const cell = (text) => app.grid().getByRole("gridcell", { name: text, exact: true });
const mark = () => app.page.getByRole("button", { name: "Not exported" });
const isMarked = (expected) => becomes(() => mark().count(), Number(expected));
const marksCells = (texts) =>
  becomes(() => app.page.getByTitle("Edited", { exact: true }).allTextContents(), texts);
const closes = () => dialog().waitFor({ state: "detached" });
const sortBy = (name) => app.grid().getByRole("button", { name, exact: true }).click();

/** Opens the editor of a cell such as `2 age`. */
async function openEditor(place) {
  await app.enter("Go to row or column", place);
  await becomes(() => app.page.getByLabel("Go to row or column").inputValue(), "");
  await app.grid().press("F2");
  await box().waitFor();
}

async function edit(place, text) {
  await openEditor(place);
  await app.enter("Value", text);
  await closes();
}

async function fromEditMenu(entry) {
  await app.click("Edit");
  await app.click(entry);
}

test("an edit stays on its row through sorts, typed rows, other filters, undo and a link", async () => {
  await app.start(pets);
  await app.enter("Filter", "kind == 'cat'");
  await app.hasRows(2);
  await sortBy("age");
  await app.sees("age ↑");
  await cell("kit").dblclick();
  await app.enter("Value", "kitty");
  await app.shows("name", ["tom", "kitty"]);
  await sortBy("age");
  await app.shows("name", ["kitty", "tom"]);
  await marksCells(["kitty"]);

  await app.page.getByRole("button", { name: /^Edit step 1/ }).click();
  await app.enter("Expression", "kind == 'dog'");
  await app.sees(/they now come before “Filter kind == 'dog'”/);
  await app.shows("name", ["rex", "bo"]);
  await app.click("Remove step 2");
  await app.hasRows(4);
  await app.enter("Select rows", "2, 3");
  await app.shows("name", ["kitty", "bo"]);
  await app.click("Undo");
  await app.shows("name", ["kitty", "rex", "tom", "bo"]);
  await app.start(pets, new URL(app.page.url()).hash);
  await app.shows("name", ["kitty", "rex", "tom", "bo"]);
  await marksCells(["kitty"]);
});

test("each type is typed in its own way, and a refusal loses nothing", async () => {
  const code = `import pyarrow as pa, pyarrow.parquet as pq
pq.write_table(pa.table({
    "big": pa.array([1, 2], "uint64"), "small": pa.array([1, 2], "int8"), "flag": [True, True],
    "when": pa.array([0, 0], pa.timestamp("ms", "Europe/Oslo")), "note": ["a\\r\\nb", "c"],
    "pos": pa.array([[1, 2], [3, 4]], pa.list_(pa.float32(), 2)), "ids": [[1], [2, 3]],
}), path)`;
  await app.start(written("types.parquet", code));
  await app.hasRows(2);
  await openEditor("0 small");
  await app.enter("Value", "300");
  await dialog().getByRole("alert").getByText("int8 cannot hold 300").waitFor();
  assert.equal(await box().inputValue(), "300");
  await app.click("Set missing");
  await closes();
  await edit("0 big", "18,446,744,073,709,551,615");
  await edit("0 when", "2024-07-01 12:30");
  await edit("0 note", "a\nb!");
  await edit("0 pos[1]", "−2,5");
  await edit("0 ids", "[9007199254740993, 5]");
  await openEditor("0 flag");
  await app.click("False");
  await app.shows("flag", ["False", "True"]);

  const read =
    "import sys, pyarrow.parquet as pq\nfor row in pq.read_table(sys.argv[1]).to_pylist(): print(*map(repr, {**row, 'when': str(row['when'])}.values()))";
  assert.deepEqual(
    python(read, [await app.download("Download")])
      .trim()
      .split("\n"),
    [
      "18446744073709551615 None False '2024-07-01 12:30:00+02:00' 'a\\r\\nb!' [1.0, -2.5] [9007199254740993, 5]",
      "2 2 True '1970-01-01 01:00:00+01:00' 'c' [3.0, 4.0] [2, 3]",
    ],
  );
});

test("the grid keeps its place, its cursor and the keys through an edit and its undo", async () => {
  await app.start(example("reviews.csv"));
  await app.enter("Go to row or column", "400 stars");
  await app.sees("Row 400 · stars");
  await app.settles();
  const [first] = await app.column("row");
  await app.page.keyboard.press("Enter");
  await box().waitFor();
  await app.page.keyboard.type("77\n");
  await marksCells(["77"]);
  await app.page.keyboard.press("ArrowDown");
  await app.sees("Row 401 · stars");
  await app.page.keyboard.press("Control+z");
  await marksCells([]);
  await app.shows("row", [first]);
  await app.sees("Row 401 · stars");
});

test("an h5ad with a new, an edited and a relabelled column opens in anndata", async () => {
  const code = `import anndata, pandas as pd, scipy.sparse
obs = pd.DataFrame({"kind": pd.Categorical(list("BTBT")), "n": [10, 20, 30, 40]}, index=list("abcd"))
anndata.AnnData(scipy.sparse.csr_matrix(np.eye(4, 3, dtype="f4")), obs).write_h5ad(path)`;
  await app.start(written("cells.h5ad", code));
  await fromEditMenu("New column…");
  await dialog().getByLabel("Name").fill("half");
  await dialog().getByLabel("Expression").fill("m / 2");
  const preview = dialog().getByRole("region", { name: "Preview" });
  await preview.getByText('There is no column "m"').waitFor();
  await dialog().getByLabel("Expression").fill("n / 2");
  await becomes(
    async () => (await preview.innerText()).replace(/\s+/g, " "),
    "float64 row 0 5.0 row 1 10.0 row 2 15.0 row 3 20.0",
  );
  await app.click("Add the column");
  await closes();
  await edit("0 obs/n", "11");

  await app.enter("Filter", "n > 25");
  await app.hasRows(2);
  await fromEditMenu("Relabel rows…");
  await app.choose("Column", "obs/kind");
  await becomes(
    () => dialog().getByRole("group", { name: "Known values" }).getByRole("button").allInnerTexts(),
    ["B", "T"],
  );
  await app.enter("Value", "NK");
  await app.shows("obs/kind", ["NK", "NK"]);
  await app.click("Remove step 3");
  await app.hasRows(4);

  const read = `import sys, anndata
data = anndata.read_h5ad(sys.argv[1])
print(data.obs.to_dict("list"), list(data.obs.kind.cat.categories), list(data.obs_names), data.X.sum())`;
  assert.equal(
    python(read, [await app.download("Download")]).trim(),
    "{'kind': ['B', 'T', 'NK', 'NK'], 'n': [11, 20, 30, 40], 'half': [5.0, 10.0, 15.0, 20.0]} ['B', 'T', 'NK'] ['a', 'b', 'c', 'd'] 3.0",
  );
  await isMarked(false);
});

test("pictures are relabelled from the gallery, by the name of a class", async () => {
  await app.start(example("landscapes.parquet"));
  await app.click("Gallery");
  const tiles = app.page.getByRole("listbox", { name: "Gallery" }).getByRole("option");
  await tiles.nth(1).click();
  await tiles.nth(3).click({ modifiers: ["Shift"] });
  await app.page.keyboard.press("F2");
  const offer = dialog().getByRole("group", { name: "Known values" }).getByRole("button").last();
  const name = await offer.innerText();
  await offer.click();
  await app.sees("3 cells of label");
  await becomes(
    async () => (await tiles.allInnerTexts()).slice(1, 4).map((text) => text.trim()),
    [1, 2, 3].map((row) => `${row} ${name}`),
  );
});

test("a scatter draws edited values and a replaced column, also behind a filter", async () => {
  const plot = new Plot(app);
  await plot.start(fileOf("points.csv", "x,y\n1,1\n2,2\n3,3\n"));
  await app.enter("Filter", "x > 1");
  await app.hasRows(2);
  await edit("1 y", "8");
  await fromEditMenu("New column…");
  await dialog().getByLabel("Name").fill("x");
  await dialog().getByLabel("Expression").fill("x * 10");
  await app.click("Replace the column");
  await app.shows("x", [20, 30]);
  await plot.reads([20, 8], ["row 1", "x 20", "y 8"]);
});

test("only a download with every edited row and column clears the mark and the browser's question", async () => {
  const asksToLeave = () =>
    app.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  async function downloads(name) {
    const path = await app.download(name);
    await app.sees(/^Saved /);
    await app.click("Dismiss");
    return readFileSync(path, "utf8");
  }
  await app.start(pets);
  await app.hasRows(4);
  assert.equal(await asksToLeave(), false);
  await edit("3 age", "2");
  await cell("rex").click();
  await downloads("Download 1 selected");
  await app.click("Clear");
  await app.click("Columns");
  await app.page.getByRole("checkbox", { name: "age" }).uncheck();
  await app.click("Other formats");
  await app.page.getByLabel("Leave out hidden columns").check();
  await app.page.keyboard.press("Escape");
  assert.doesNotMatch(await downloads("Download"), /age/);
  assert.deepEqual([await mark().count(), await asksToLeave()], [1, true]);

  await app.click("age int64");
  assert.match(await downloads("Download"), /bo,dog,2/);
  assert.deepEqual([await mark().count(), await asksToLeave()], [0, false]);
  await app.enter("Select rows", "0");
  await app.hasRows(1);
  await isMarked(false);
  await edit("0 age", "8");
  await isMarked(true);
  await app.click("Undo");
  await isMarked(false);
});

test("edits outlast other tables, files and text options, and closing their file asks", async () => {
  const code =
    'with h5py.File(path, "w") as file:\n    file["a/x"] = [1, 2]\n    file["a/y"] = [3, 4]\n    file["b/x"] = [5, 6, 7]\n    file["b/y"] = [8, 9, 0]';
  await app.start(written("two.h5", code));
  const table = (name) => app.side("Tables").filter({ hasText: name }).click();
  await table("a");
  await app.hasRows(2);
  await edit("1 x", "22");
  await table("b");
  await app.shows("x", [5, 6, 7]);
  await isMarked(true);
  await table("a");
  await app.shows("x", [1, 22]);

  await app.drop(pets);
  await app.hasRows(4);
  await edit("0 name", "max");
  await app.click("Text options");
  await app.choose("Header", { label: "None" });
  await app.click("Read again");
  await app.sees(/“Edit name = "max"” was left out/);
  await app.shows("0", ["name", "rex"]);
  await mark().click();
  await app.click("Show pets.csv");
  await app.shows("name", ["max"]);

  await app.click("Close pets.csv");
  await app.click("Keep it open");
  await app.shows("name", ["max"]);
  await app.click("Close pets.csv");
  await app.click("Close the file");
  await app.shows("x", [1, 22]);
});

test("removing the step that edited cells came from asks first", async () => {
  await app.start(fileOf("lists.jsonl", '{"tags": [1, 2]}\n{"tags": [3]}\n'));
  await app.click("Items");
  await app.hasRows(3);
  await edit("1 tags", "20");
  await app.click("Remove step 1");
  await app.click("Cancel");
  await app.shows("tags", [1, 20, 3]);
  await app.click("Remove step 1");
  await app.click("Drop those edits");
  await app.shows("tags", ["2 [1, 2]"]);
  await app.click("Undo");
  await app.shows("tags", [1, 20, 3]);
});

test("edits that are too many for an address say so, at both ends of the link", async () => {
  const file = written("long.npy", "np.save(path, np.arange(200_000))");
  await app.start(file);
  await app.enter("Filter", "values % 2 == 0");
  await app.hasRows(100_000);
  await fromEditMenu("Relabel rows…");
  await app.enter("Value", "-1");
  await closes();
  await app.click("Remove step 1");
  await app.shows("values", [-1, 1, -1, 3]);
  await app.sees(/too long for a link/);
  await app.start(file, new URL(app.page.url()).hash);
  await app.sees(/no room for its last 1 step/);
  await app.shows("values", [0, 1, 2]);
});

test("the editors are accessible, in either theme and at either width", async () => {
  for (const look of LOOKS) {
    await app.takeLook(look);
    await app.start(pets);
    await app.hasRows(4);
    await openEditor("0 kind");
    await app.isAccessible("cell");
    await app.click("cat");
    await mark().click();
    await app.isAccessible("mark");
    await app.page.keyboard.press("Escape");
    await fromEditMenu("New column…");
    await dialog().getByLabel("Expression").fill("age * 2");
    await app.isAccessible("column");
  }
});
