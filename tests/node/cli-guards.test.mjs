// `deckle diff` and `deckle audit`, whose exit status guards a dataset.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { deckleIn } from "../support/cli.mjs";
import { python, root, serveFolder, tempDir } from "../support/index.mjs";

const cwd = tempDir();
python(join(root, "tests/node/python/shell_files.py"), [], { cwd });
const deckle = deckleIn(cwd);
const write = (name, content) => writeFileSync(join(cwd, name), content);

async function assertCannotTell(command, cases) {
  for (const [args, message] of cases) {
    const { status, stderr, json } = await deckle(command, ...args, "--json");
    assert.equal(status, 2, `${args}`);
    assert.match(stderr, message);
    assert.match((json.error ?? json.warnings[0]).message, message);
  }
}

describe("deckle diff", () => {
  test("finds nothing between formats and dtypes", async (t) => {
    const server = await serveFolder(cwd);
    t.after(server.close);
    for (const args of [
      ["people.csv", `${server.url}retyped.parquet`],
      ["people.csv", "retyped.parquet", "--key=id"],
      ["clean", "clean/test.parquet", "--table=/test"],
      ["damaged", "clean", "--table=/train"],
    ]) {
      const { status, stdout, stderr } = await deckle("diff", ...args);
      assert.deepEqual([status, stderr], [0, ""], `${args}`);
      assert.match(stdout, /\nNo differences\.\n$/);
    }
  });

  test("prints counts, columns and cells", async () => {
    const { status, stdout } = await deckle("diff", "people.csv", "edited.parquet", "--key", "id");
    assert.equal(status, 1);
    assert.match(stdout, /^200 -> 199 rows: 1 added, 2 removed, 2 changed\n/);
    assert.match(stdout, /\n {2}rows removed +0, 5\n/);
    assert.match(stdout, /\n {2}column added +extra\n/);
    assert.match(stdout, /\n {2}column changed +label, in 1 row\n/);
    assert.match(
      stdout,
      /\n {4}id=17 {2}label {2}"(cat|dog)" -> "bird"\n {4}id=30 {2}score {2}\S+ -> 2\.5\n/,
    );
  });

  test("takes several keys, and gives cells in JSON", async () => {
    const { json } = await deckle(
      "diff",
      "people.csv",
      "edited.parquet",
      "--key=id",
      "--key=site",
      "--json",
    );
    const [{ added, removed, cells }] = json.tables;
    assert.deepEqual([json.differs, added.count, removed], [true, 1, { count: 2, rows: [0, 5] }]);
    assert.deepEqual(
      cells.map((cell) => [cell.column, cell.key.length, cell.oldRow, cell.newRow, cell.new]),
      [
        ["label", 2, 17, 15, "bird"],
        ["score", 2, 30, 28, 2.5],
      ],
    );
  });

  test("points at the change within a tensor or a long text", async () => {
    const tensors = await deckle("diff", "pictures.npz", "retouched.npz", "--key=id");
    assert.match(tensors.stdout, /id=4 {2}x\[3\]\[1\] {2}\d+ -> 255\n/);
    const long = "so very ".repeat(20);
    write("old.csv", `id,text\n1,${long}good\n`);
    write("new.csv", `id,text\n1,${long}bad\u009b\n`);
    const texts = await deckle("diff", "old.csv", "new.csv", "--key=id");
    assert.match(texts.stdout, /"…[a-z ]+ good" -> "…[a-z ]+ bad\\u009b"/);
  });

  test("compares every split, and counts one that a side lacks", async () => {
    const { status, json } = await deckle("diff", "clean", "grown", "--json");
    assert.equal(status, 1);
    assert.deepEqual(
      json.tables.map(({ path, change, removed }) => [path, change, removed?.count]),
      [
        ["/train", "none", 0],
        ["/test", "values", 1],
        ["/validation", "added", undefined],
      ],
    );
  });

  test("exits with 2 when it cannot tell", () =>
    assertCannotTell("diff", [
      [["people.csv", "absent.csv"], /absent\.csv/],
      [["damaged", "damaged"], /test\.parquet/],
      [
        ["people.csv", "edited.parquet", "--key=label"],
        /people\.csv against edited\.parquet: .*repeat.*"label"/,
      ],
      [["people.csv", "clean"], /--table/],
      [["people.csv"], /diff A B/],
    ]));
});

describe("deckle audit", () => {
  test("passes a clean dataset, and says when labels were not checked", async () => {
    const labelled = await deckle("audit", "clean", "--label=label");
    assert.deepEqual([labelled.status, labelled.stderr], [0, ""]);
    assert.match(labelled.stdout, /No findings\.\n$/);
    assert.doesNotMatch(labelled.stdout, /not checked/);
    const { status, stdout } = await deckle("audit", "clean");
    assert.equal(status, 0);
    assert.match(stdout, /Labels were not checked\. .*--label=label\n/);
  });

  test("prints the planted faults with their rows, of files named together", async () => {
    const { status, stdout } = await deckle("audit", "train.csv", "test.csv", "--label=label");
    assert.equal(status, 1);
    assert.match(stdout, /^duplicates in \/train: .*\n {2}rows 7 = 60\n/m);
    assert.match(stdout, /^leakage in \/test: .*\n {2}rows 20 = \/train 3, 21 = \/train 9\n/m);
    assert.match(stdout, /\n2 findings\.\n$/);
  });

  test("lets the kinds pass that --ignore names, and still tells them", async () => {
    const one = await deckle("audit", "leaky", "--ignore=duplicates", "--json");
    const codes = (findings) => findings.map(({ code }) => code);
    assert.deepEqual(
      [one.status, codes(one.json.findings), codes(one.json.ignored)],
      [1, ["leakage"], ["duplicates"]],
    );
    const both = await deckle("audit", "leaky", "--ignore=duplicates", "--ignore=leakage");
    assert.equal(both.status, 0);
    assert.match(both.stdout, /ignored: leakage.*No findings, and 2 ignored\.\n$/s);
  });

  test("gives a fix that convert can take", async () => {
    const { json } = await deckle("audit", "leaky", "--label=label", "--json");
    write("fix.json", JSON.stringify(json.findings.find(({ code }) => code === "leakage").fix));
    await deckle("convert", "leaky", "fixed.parquet", "--table=/test", "--steps=fix.json");
    assert.equal((await deckle("diff", "clean/test.parquet", "fixed.parquet")).status, 0);
  });

  test("warns of a table that is no split, and of unlike columns in its own words", async () => {
    mkdirSync(join(cwd, "beside"));
    write("beside/train.csv", "text\na\nb\n");
    write("beside/extra.csv", "text\na\nc\n");
    const { json } = await deckle("audit", "beside", "--json");
    assert.match(json.warnings.find(({ code }) => code === "other-tables").message, /extra/);
    write("beside/test.csv", "text\n1\n2\n");
    assert.match((await deckle("audit", "beside")).stderr, /For a text file.* --dtype or --dates/);
  });

  test("exits with 2 when it cannot tell", () =>
    assertCannotTell("audit", [
      [["absent.csv"], /absent\.csv/],
      [["damaged"], /test\.parquet/],
      [["people.csv", "pictures.npz"], /not \/pictures\.npz/],
      [["clean", "--label=lable"], /lable/],
      [["clean", "--ignore=leaks"], /leakage/],
    ]));
});
