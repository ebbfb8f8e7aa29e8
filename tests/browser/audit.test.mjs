// The audit: its findings, equal rows side by side, and the fixes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { answerRange, listen, python, pythonJson, tempDir } from "../support/index.mjs";
import { becomes, cellsOf, coloursOf, LOOKS, OPEN_TO_ALL, useApp } from "./driver.mjs";

const folder = tempDir();
python(join(import.meta.dirname, "inputs/faults.py"), [folder]);
const app = useApp();

const DOG = "<b>dog</b> (1)";
const findings = (table) =>
  app.page.getByRole("list", { name: `Findings in ${table}` }).getByRole("button");
const lists = (table, expected) => becomes(() => findings(table).allTextContents(), expected);
const choose = (table, title) => findings(table).filter({ hasText: title }).click();
const set = (name) => app.page.getByRole("table", { name, exact: true });
const label = () => app.page.getByRole("combobox", { name: "Label" });

const idsIn = (path) =>
  pythonJson("import sys, pandas; print(pandas.read_parquet(sys.argv[1]).id.tolist())", [path]);
const idsWithout = (first, count, gone) =>
  Array.from({ length: count }, (_, row) => first + row).filter((id) => !gone.includes(id));

async function audit(name, fragment) {
  await app.start(null, fragment);
  await (name.includes(".") ? app.drop(join(folder, name)) : app.chooseFolder(join(folder, name)));
  await app.click("Audit");
}

async function fix(table, title, action) {
  await choose(table, title);
  await app.click(action);
  await findings(table)
    .filter({ hasText: `${title} Fixed` })
    .waitFor();
}

test("findings are listed by split, with equal pictures side by side", async () => {
  await audit("pets");
  await lists("train", ["Repeated rows 5", "Conflicting labels 2"]);
  await lists("validation", ["Leaked rows 1"]);
  await lists("test", ["Leaked rows 3"]);
  assert.equal(await label().inputValue(), "label");
  await app.sees("Suggested because it holds classes.");

  await choose("test", "Leaked rows");
  await becomes(
    () => cellsOf(set("train 12 and test 4")).then((rows) => rows.slice(2)),
    [
      ["label", "cat (0)", `≠ ${DOG}`],
      ["id", "12", "204"],
    ],
  );
  assert.deepEqual((await cellsOf(set("train 9 and test 2")))[2], ["label", DOG, DOG]);
  await becomes(() => coloursOf(set("validation 3 and test 6")), ["100,3,0", "100,3,0"]);

  await choose("train", "Repeated rows");
  await becomes(() => coloursOf(set("train 3 and train 20 and train 21")), Array(3).fill("0,3,0"));
  await choose("train", "Conflicting labels");
  assert.deepEqual((await cellsOf(set("train 7 and train 25")))[2], ["label", DOG, "≠ cat (0)"]);

  await label().selectOption("None");
  await lists("train", ["Repeated rows 3"]);
  await lists("test", ["Leaked rows 2"]);
  await app.sees("Conflicting labels and rare classes were not looked for");
});

test("fixes add up, outlast a visit to another split, and are in the link and the download", async () => {
  await audit("pets");
  await fix("train", "Repeated rows", "Remove the repeats");
  await fix("test", "Leaked rows", "Remove them from test");
  assert.deepEqual(idsIn(await app.download("Download")), idsWithout(200, 40, [202, 204, 206]));

  // A look at a finding's rows is not what the next fix builds on.
  await choose("train", "Conflicting labels");
  await app.click("Open in the table");
  await app.shows("id", [7, 25]);
  await app.click("Audit");
  await fix("train", "Conflicting labels", "Remove these rows");
  await lists("train", ["Repeated rows Fixed", "Conflicting labels Fixed"]);
  assert.deepEqual(idsIn(await app.download("Download")), idsWithout(0, 60, [7, 20, 21, 25]));
  await app.click("Undo");
  await lists("train", ["Repeated rows Fixed", "Conflicting labels 2"]);
  await app.click("Redo");
  await lists("train", ["Repeated rows Fixed", "Conflicting labels Fixed"]);

  for (const [split, rows] of Object.entries({ validation: 30, train: 56, test: 37 })) {
    await app.side("Tables").filter({ hasText: split }).click();
    await app.hasRows(rows);
  }
  const link = new URL(app.page.url()).hash;
  assert.doesNotMatch(link, /hashes/);
  await audit("pets", link);
  await lists("test", ["Leaked rows Fixed"]);
  await app.click("Table");
  await app.hasRows(37);
});

test("fixes of rows still apply after fixes of columns", async () => {
  await audit("untidy.parquet");
  await app.sees("Suggested by its name.");
  assert.equal(await label().inputValue(), "target");
  await fix("All rows", "One value in source", "Remove constant columns");
  await fix("All rows", "Repeated rows", "Remove the repeats");
  await choose("All rows", "Missing in weight");
  await app.shows("row", [10, 11], "Rows found");
  await fix("All rows", "Missing in weight", "Remove these rows");
  await lists("All rows", [
    "Repeated rows Fixed",
    "One value in source Fixed",
    "One value in version Fixed",
    "Missing in weight Fixed",
  ]);
  const check = `import sys, pandas as pd
fixed, source = map(pd.read_parquet, sys.argv[1:])
expected = source.drop(columns=["source", "version"]).drop_duplicates().dropna()
pd.testing.assert_frame_equal(fixed.reset_index(drop=True), expected.reset_index(drop=True))`;
  python(check, [await app.download("Download"), join(folder, "untidy.parquet")]);
});

test("a clean result says what was checked, and names the file's notes", async () => {
  await audit("clean.parquet");
  await app.page.getByRole("heading", { name: "No findings in the rows", exact: true }).waitFor();
  await app.sees(/read 60 rows as stored.* equal rows that differ in target.* Leaks were not/);

  await audit("doubtful.csv");
  await app.sees("No findings in the rows, but 1 note on how the file was read");
  await app.page.getByRole("list", { name: "Notes" }).waitFor();
  assert.equal(await label().inputValue(), "");
});

test("a remote file is audited only when asked, and that can be cancelled", async (t) => {
  const bytes = readFileSync(join(folder, "long.npy"));
  let gate;
  let release;
  const host = await listen(async (request, response) => {
    await gate;
    answerRange(request, response, { bytes, headers: OPEN_TO_ALL });
  });
  t.after(host.close);
  await app.start();
  await app.enter("File URL", `${host.url}long.npy`);
  await app.click("Audit");
  await app.sees("An audit reads every row, and so downloads them all.");
  gate = new Promise((resolve) => {
    release = resolve;
  });
  await app.click("Start the audit");
  await app.click("Cancel");
  await app.sees("Cancelled.");
  release();
  await app.click("Try again");
  await lists("All rows", ["Repeated rows 2"]);
});

test("a table's column of splits and a card's unusual split are audited too", async () => {
  await audit("one.csv");
  await lists("All rows", ["Leaked rows 1"]);
  assert.deepEqual((await cellsOf(set("row 1 and row 8")))[1], ["split", "train", "test"]);

  await audit("carded");
  await lists("holdout", ["Leaked rows 1"]);
  await set("train 1 and holdout 3").waitFor();
  await app.page.getByRole("combobox", { name: "Tables" }).selectOption("Only train");
  await app.sees(/read 5 rows of train as stored.* Leaks were not looked for/);
});

test("a leak of 100,000 rows is read a page at a time", async () => {
  await audit("large");
  await lists("test", ["Leaked rows 100,000"]);
  await set("train 99999 and test 0").waitFor();
  assert.equal(await app.page.getByRole("table").count(), 24);
  await app.page.getByRole("spinbutton", { name: "Page" }).fill("4167");
  assert.deepEqual((await cellsOf(set("train 0 and test 99999")))[1], [
    "value",
    "299997",
    "299997",
  ]);
  await fix("test", "Leaked rows", "Remove them from test");
  assert.ok(app.page.url().length < 1000);
});

test("the duplicates of the rows on show are shown and removed, by all columns or some", async () => {
  await app.start(join(folder, "untidy.parquet"));
  await app.click("Duplicates");
  await app.click("Show duplicates");
  await app.shows("row", [2, 30, 3, 31]);
  await app.click("Duplicates");
  await app.click("Remove duplicates");
  await app.hasRows(58);
  await app.click("Duplicates");
  await app.click("None");
  await app.page.getByRole("checkbox", { name: "target" }).check();
  await app.click("Remove duplicates");
  await app.hasRows(2);
});

test("the example has a leak, and axe finds no serious fault in its audit", async () => {
  for (const look of LOOKS) {
    await app.takeLook(look);
    await app.start();
    await app.page.getByRole("button", { name: /A leak to find/ }).click();
    await app.click("Audit");
    await lists("test", ["Leaked rows 6"]);
    await fix("test", "Leaked rows", "Remove them from test");
    await app.isAccessible("audit");
    await app.click("Other formats");
    const menu = await app.page.locator(":popover-open").boundingBox();
    assert.ok(
      menu.height > 100 && menu.y > 0 && menu.y + menu.height < 900,
      "the menu is in sight",
    );
  }
});
