// The wheel, installed outside the checkout, in real JupyterLab.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { setUpJupyter } from "../../scripts/setup/python.mjs";
import { becomes, example, OPEN_TO_ALL } from "../browser/driver.mjs";
import { pythonJson, root, serveFolder } from "../support/index.mjs";
import { buildWheel, install } from "./install.mjs";
import { startLab } from "./lab.mjs";

const IMPORTS = "import deckle, numpy as np";
/** Row `r` has the value `r % 10`, and the label "even" or "odd". */
const DIGITS = `{"digit": np.arange(40) % 10, "label": np.array(["even", "odd"] * 20)}`;
const filter = (expression) => `[{"op": "filter", "expression": "${expression}"}]`;

let lab;
before(async () => {
  lab = await startLab(install(buildWheel()));
});
after(() => lab?.stop());

/** A sparse file of 34,000,000 rows, of which some have a score. Prints those with a high one. */
const WRITE_LARGE = `
import json, sys, numpy as np
n = 34_000_000
header = json.dumps({
    "rest": {"dtype": "F64", "shape": [n, 3], "data_offsets": [0, 24 * n]},
    "score": {"dtype": "F64", "shape": [n], "data_offsets": [24 * n, 32 * n]},
}).ljust(248).encode()
open(sys.argv[1], "wb").write(len(header).to_bytes(8, "little") + header)
score = np.memmap(sys.argv[1], "<f8", "r+", 256 + 24 * n, n)
random = np.random.default_rng(1)
scored, scores = np.sort(random.choice(n, 2000, replace=False)), random.random(2000)
score[scored] = scores
print(json.dumps(scored[scores > 0.5].tolist()))`;

/** Makes `served()` give the megabytes that the widget `w` has been asked for. */
const COUNT_READS = `reads = []
w.on_msg(lambda _, ask, __: ask["op"] == "read" and reads.append(ask["stop"] - ask["start"]))
served = lambda: sum(reads) / 1e6`;

test("a file of over 1 GB is filtered by eye, and the kernel's memory stays flat", async (t) => {
  const path = join(lab.folder, "large.safetensors");
  const expected = pythonJson(WRITE_LARGE, [path], { interpreter: setUpJupyter() });
  assert.ok(statSync(path).size > 2 ** 30);
  await lab.open("");
  await lab.do(`${IMPORTS}, psutil
resident = lambda: psutil.Process().memory_info().rss / 1e6
sizes = [resident()]
w = deckle.view("large.safetensors")
w.on_msg(lambda *_: sizes.append(resident()))
${COUNT_READS}
w`);
  const viewer = lab.viewer();
  await viewer.says(/the 34,000,000 rows shown/);
  assert.ok((await lab.value("served()")) < 5, "opening reads little");

  const started = Date.now();
  await viewer.filter("score > 0.5");
  assert.match(await lab.run("w.indices"), /^NotReadyError: /, "the rows from before the filter");
  await lab.do("_ = await w.wait()");
  const seconds = (Date.now() - started) / 1000;
  await viewer.hasRows(expected.length);
  assert.deepEqual(await lab.value("w.indices"), expected);
  assert.deepEqual(await lab.value("w.steps"), [{ op: "filter", expression: "score > 0.5" }]);
  const [growth, served] = await lab.value("[round(max(sizes) - sizes[0]), round(served())]");
  t.diagnostic(`${served} MB served in ${seconds} s; the kernel grew by ${growth} MB`);
  assert.ok(served < 300, "one column is read");
  assert.ok(growth < 64, `${growth} MB`);
});

test("Run All waits for the rows where it is told to, and is otherwise refused them", async () => {
  // JupyterLab puts off drawing the cells that are far out of sight.
  const filler = Array(40).fill("pass\n\n\n\n");
  await lab.open(
    ...filler,
    `${IMPORTS}\nw = deckle.view(${DIGITS}, steps=${filter("digit == 3")}); w`,
    "print(await w.wait())",
    "print(w.indices, w.indices.dtype)",
    `w.steps = ${filter("digit == 4")}\nprint(await w.wait())`,
    `w.steps = ${filter("digit == 5")}\nprint(w.indices)`,
    ...filler,
  );
  await lab.command("notebook:run-all-cells");
  const [, first, again, second, third] = (await lab.outputs()).slice(filler.length);
  assert.deepEqual(
    [first, again, second],
    ["[ 3 13 23 33]", "[ 3 13 23 33] int64", "[ 4 14 24 34]"],
  );
  assert.match(third, /^NotReadyError: .*await widget\.wait\(\)/);
});

describe("in one notebook", () => {
  before(() => lab.open(""));
  /** Shows a new widget `w`, and gives its viewer once Python has its rows. */
  async function show(args) {
    await lab.command("notebook:clear-all-cell-outputs");
    await lab.do(`${IMPORTS}\nw = deckle.view(${args}); display(w); _ = await w.wait()`);
    return lab.viewer();
  }

  test("the selected rows are the chosen ones, in the order shown", async () => {
    const sort = `{"op": "sort", "column": "digit", "descending": True}`;
    const viewer = await show(`${DIGITS}, steps=[${sort}]`);
    await lab.do("seen = []; w.on_change(lambda w: seen.append(len(w.indices)))");
    await viewer.clickRow(2);
    await viewer.says(/the 1 row selected/);
    await viewer.clickRow(4, "Shift");
    await viewer.says(/the 3 rows selected/);
    assert.deepEqual(await lab.value("[w.indices, seen]"), [
      [29, 39, 8],
      [1, 3],
    ]);
    await viewer.click("Clear");
    await viewer.says(/the 40 rows shown/);
  });

  test("groups and aggregates have no indices, but the items of groups have", async () => {
    const viewer = await show(DIGITS);
    const groups = `w.steps = [{"op": "groupBy", "column": "digit"}]; await w.wait()`;
    assert.match(await lab.run(groups), /^ViewerError: Groups have no row numbers/);
    await viewer.clickRow(7);
    await viewer.click("Items");
    await viewer.says(/has the 4 \w+ shown/);
    assert.deepEqual(await lab.value("w.indices"), [7, 17, 27, 37]);
    const means = `{"op": "aggregate", "by": ["label"], "columns": {"mean": "mean(digit)"}}`;
    const aggregate = `w.steps = [${means}]; await w.wait()`;
    assert.match(await lab.run(aggregate), /^ViewerError: The rows of an aggregate/);
  });

  test("a bad step is an error in Python until it is put right", async () => {
    const viewer = await show(DIGITS);
    for (const [steps, error] of [
      [filter("digti > 3"), /^ViewerError: .*digti/],
      [`[{"op": "shake"}]`, /^ViewerError: .*shake/],
    ]) {
      assert.match(await lab.run(`w.steps = ${steps}; await w.wait()`), error);
      assert.match(await lab.run("w.indices"), error);
    }
    await viewer.says(/not available.*shake/);
    await lab.do(`w.steps = ${filter("digit > 8")}`);
    assert.deepEqual(await lab.value("await w.wait()"), [9, 19, 29, 39]);
  });

  test("the views of one widget move together, and another widget stays apart", async () => {
    await show(`${DIGITS}, height=380`);
    await lab.do(`other = deckle.view(${DIGITS}, height=380); display(other, w)`);
    const [first, other, second] = [0, 1, 2].map((position) => lab.viewer(position));
    await second.says(/the 40 rows shown/);
    await second.filter("digit == 1");
    await first.hasRows(4);
    await first.clickRow(1);
    await second.scrollTo();
    await second.element.getByText("1 row selected").waitFor();
    await other.hasRows(40);
    assert.deepEqual(await lab.value("[w.indices, len(other.indices)]"), [[11], 40]);
  });

  test("each kind of input is read as what it holds", async (t) => {
    const server = await serveFolder(lab.folder, OPEN_TO_ALL);
    t.after(server.close);
    await lab.do(`${IMPORTS}, pandas as pd, polars as pl, pyarrow as pa, pathlib
n = np.arange(12)
columns = {"n": n, "word": [f"w{k}" for k in n]}
text = pd.DataFrame(columns).to_csv(index=False)
pathlib.Path("n.csv").write_text(text)
for part in range(2):
    pd.DataFrame(columns)[6 * part :][:6].to_csv(f"part-{part}.csv", index=False)`);
    const byWord = "n > 8 and word != 'w10'";
    for (const [data, expression] of [
      [`pathlib.Path("n.csv")`, byWord],
      [`"${server.url}n.csv"`, byWord],
      [`["part-0.csv", "part-1.csv"]`, `${byWord} and file == 'part-1.csv'`],
      [`text.replace(",", "x").encode(), separator="x"`, byWord],
      [`pd.DataFrame(columns, index=n[::-1]).astype({"word": "category"})`, byWord],
      ["pl.DataFrame(columns)", byWord],
      ["pa.table(columns).to_reader(5)", byWord],
      ["pd.Series(n % 2 * n)", "values > 8"],
      [`{"n": n, "word": np.array(columns["word"], "T")}`, byWord],
      [`{"n": np.ma.masked_equal(n, 10)}`, "n > 8"],
      [`np.rec.fromarrays([n, n], names="n,ŋ").repeat(2)[::2]`, "n > 8 and `ŋ` != 10"],
    ]) {
      await show(`${data}, steps=${filter(expression)}`);
      assert.deepEqual(await lab.value("w.indices"), [9, 11], data);
    }
  });

  test("a folder's tables are chosen by path, from Python or by eye", async () => {
    const viewer = await show(`${JSON.stringify(example("weather"))}, table="/test"`);
    const rowsOf = (split) =>
      `sum(pq.read_metadata(path).num_rows for path in glob.glob("${example("weather")}/data/${split}-*"))`;
    await lab.do("import glob, pyarrow.parquet as pq");
    assert.equal(await lab.value("len(w.indices)"), await lab.value(rowsOf("test")));
    await viewer.click(/^train/);
    const train = await lab.value(rowsOf("train"));
    await viewer.hasRows(train);
    assert.deepEqual(await lab.value("[len(await w.wait()), w.table]"), [train, "/train"]);
    assert.match(await lab.run(`w.table = "/tset"; await w.wait()`), /^ViewerError: .*tset/);
  });

  test("the first rows of large values in memory cost few bytes", async () => {
    await lab.do(`${IMPORTS}, pyarrow as pa; x = np.zeros(20_000_000)`);
    for (const data of ["x", `{"x": x, "y": x[:]}`, `pa.table({"x": x})`]) {
      await lab.do(`w = deckle.view(${data})\n${COUNT_READS}\ndisplay(w); _ = await w.wait()`);
      await lab.viewer().clickRow(1);
      assert.ok((await lab.value("served()")) < 10, data);
    }
  });

  test("more rows than one message holds arrive whole and in order", async () => {
    await lab.do("x = np.random.default_rng(2).permutation(3_000_000)");
    await show(`{"x": x}, steps=[{"op": "sort", "column": "x", "descending": False}]`);
    assert.equal(await lab.value("np.array_equal(w.indices, np.argsort(x))"), true);
  });

  test("the manual's examples run", async () => {
    copyFileSync(example("reviews.csv"), join(lab.folder, "reviews.csv"));
    const manual = readFileSync(join(root, "docs/notebook.md"), "utf8");
    for (const [, code] of manual.matchAll(/^```python\n(.*?)^```/gms)) {
      await lab.do(code);
      await lab.do("_ = await widget.wait()");
    }
    const expected = await lab.value("chosen.index[chosen.stars == 1].tolist()");
    assert.deepEqual(await lab.value("indices"), expected);
  });

  test("a missing file raises Python's usual error", async () => {
    const error = /^FileNotFoundError: \[Errno 2\] No such file or directory: '.*absent\.csv'$/;
    assert.match(await lab.run(`${IMPORTS}; deckle.view("absent.csv")`), error);
  });

  test("a file that cannot be opened, has changed or is another one gives no rows", async () => {
    const damaged = `w = deckle.view(b"PAR1 and no more"); display(w); await w.wait()`;
    assert.match(await lab.run(damaged), /^ViewerError: data could not be opened/);

    const path = join(lab.folder, "changing.csv");
    writeFileSync(path, "a,b\n1,2\n");
    const viewer = await show(`"changing.csv"`);
    const chooser = viewer.element.locator("input[type=file]:not([webkitdirectory])");
    await chooser.setInputFiles(example("reviews.csv"));
    await viewer.says(/does not show the data/);
    assert.match(await lab.run("w.indices"), /^ViewerError: .*does not show the data/);

    appendFileSync(path, "3,4\n");
    await lab.do("w.steps = []");
    await viewer.says(/changing\.csv' has changed/);
    assert.match(await lab.run("w.indices"), /^OSError: .*has changed/);
  });

  test("the notebook's keys and theme do not fight with the viewer", async () => {
    const viewer = await show(DIGITS);
    const cells = await lab.outputs();
    await viewer.clickRow(0);
    for (const key of ["a", "b", "d", "d", "x", "m", "ArrowDown", "Shift+ArrowDown"]) {
      await lab.page.keyboard.press(key);
    }
    await viewer.says(/the 2 rows selected/);
    assert.deepEqual(await lab.outputs(), cells);
    assert.deepEqual(await lab.value("w.indices"), [1, 2]);

    const theme = () => viewer.element.locator(".app").getAttribute("data-theme");
    assert.equal(await theme(), "light");
    await lab.command("apputils:change-theme", { theme: "JupyterLab Dark" });
    await becomes(theme, "dark");
  });
});

test("a saved notebook holds no data, and a reloaded one still has its choice", async () => {
  await lab.open("");
  await lab.command("@jupyter-widgets/jupyterlab-manager:saveWidgetState");
  await lab.do(`${IMPORTS}
w = deckle.view(("word,n\\n" + ("con" + "fidential,1\\n") * 100_000).encode(), token="sec" + "ret"); w`);
  await lab.viewer().clickRow(3);
  await lab.viewer().says(/the 1 row selected/);
  await lab.command("docmanager:save");
  const saved = readFileSync(lab.path, "utf8");
  assert.match(saved, /widget-state\+json/);
  assert.doesNotMatch(saved, /confidential|secret/);
  assert.ok(saved.length < 10_000, `${saved.length} bytes`);

  await lab.page.reload();
  await lab.viewer().element.getByText("1 row selected").waitFor();
  assert.deepEqual(await lab.value("w.indices"), [3]);
});

test("a view says so when its kernel has restarted or crashed", async () => {
  const gone = /The kernel has restarted or stopped.*Run its cell again/;
  await lab.open("");
  await lab.do(`${IMPORTS}\ndeckle.view(${DIGITS})`);
  await lab.viewer().says(/the 40 rows shown/);
  await lab.page.evaluate(() => jupyterapp.shell.currentWidget.sessionContext.restartKernel());
  await lab.viewer().says(gone);

  await lab.hasKernel();
  await lab.do(`${IMPORTS}\ndeckle.view(${DIGITS})`);
  await lab.viewer(1).says(/the 40 rows shown/);
  await lab.do("import os, threading; threading.Timer(0.5, os._exit, [1]).start()");
  await lab.page.getByRole("dialog").getByRole("button", { name: "Ok" }).click();
  await lab.viewer(1).clickRow(0);
  await lab.viewer(1).says(gone);
});
