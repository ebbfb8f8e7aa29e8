// `deckle convert` and `deckle split`, whose files are opened by the libraries that they are for.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { open } from "deckle";
import { CLI, deckleIn, outcome } from "../support/cli.mjs";
import { fixture, python, root, serveFolder, tempDir } from "../support/index.mjs";

const cwd = tempDir();
python(join(root, "tests/node/python/shell_files.py"), [], { cwd });
const deckle = deckleIn(cwd);
const write = (name, content) => writeFileSync(join(cwd, name), content);
const read = (name) => readFileSync(join(cwd, name), "utf8");
const list = (folder) => readdirSync(join(cwd, folder), { recursive: true }).sort();
const check = (source) =>
  python(
    `import pandas as pd\nfrom pandas.testing import assert_frame_equal as same\n${source}`,
    [],
    { cwd },
  );

async function succeed(...args) {
  const ran = await deckle(...args);
  assert.equal(ran.status, 0, ran.stderr);
  return ran;
}

async function lengthsIn(folder) {
  const { tables } = await open(join(cwd, folder));
  return Object.fromEntries(tables.map(({ path, length }) => [path, length]));
}

describe("deckle convert", () => {
  test("writes what pandas chooses, from a file or a URL, whole or in shards", async (t) => {
    const server = await serveFolder(cwd);
    t.after(server.close);
    const flags = ["--filter", "score > 0", "--columns", "label", "id"];
    await succeed("convert", "people.csv", "some.parquet", ...flags);
    await succeed(
      "convert",
      `${server.url}people.parquet`,
      "some.data",
      "--format=jsonl",
      ...flags,
    );
    await succeed(
      "convert",
      "people.csv",
      "shards",
      "--format=parquet",
      "--shard-rows=60",
      ...flags,
    );
    assert.deepEqual(list("shards"), [
      "data-00000-of-00002.parquet",
      "data-00001-of-00002.parquet",
    ]);
    check(`wanted = pd.read_csv("people.csv").query("score > 0")[["label", "id"]].reset_index(drop=True)
same(pd.read_parquet("some.parquet"), wanted)
same(pd.read_json("some.data", lines=True), wanted)
same(pd.read_parquet("shards"), wanted)`);
  });

  test("keeps the source's spelling in the source's format", async () => {
    write("prices.txt", 'item;price\r\n"tea";1,50\r\noil;8,00\r\nrice;2,25\r\n');
    await succeed("convert", "prices.txt", "cheap.txt", "--filter", "price < 5");
    assert.equal(read("cheap.txt"), 'item;price\r\n"tea";1,50\r\nrice;2,25\r\n');
  });

  test("writes Cell Ranger's file as itself or as AnnData, and splits for `datasets`", async () => {
    for (const out of ["cells.h5", "cells.h5ad"]) await succeed("convert", "ranger.h5", out);
    await succeed("convert", "clean", "saved", "--format=datasets");
    check(`import anndata, datasets, h5py
assert list(h5py.File("cells.h5")["matrix/data"]) == [5, 6, 7]
assert anndata.read_h5ad("cells.h5ad").X.toarray().tolist() == [[5, 6], [0, 7]]
assert datasets.load_from_disk("saved").num_rows == {"train": 60, "test": 20}`);
  });

  test("tells what a format cannot hold", async () => {
    const { json, stderr } = await succeed("convert", "kinds.parquet", "kinds.csv", "--json");
    assert.deepEqual(json.outputs, [{ path: "/", file: "kinds.csv", format: "csv", length: 3 }]);
    assert.ok(json.warnings.some(({ code }) => code === "nested-as-text"));
    assert.equal(stderr.match(/^deckle: warning: /gm).length, json.warnings.length);
  });

  test("gives a folder every split, and says what a file does not get", async () => {
    await succeed("convert", "clean", "as-csv", "--format=csv");
    await succeed("convert", "clean", "sharded.parquet", "--shard-rows=40");
    for (const folder of ["as-csv", "sharded.parquet"]) {
      assert.deepEqual(await lengthsIn(folder), { "/train": 60, "/test": 20 });
    }
    assert.match(
      (await succeed("convert", "clean", "one.csv")).stderr,
      /\/train is taken, and not \/test/,
    );
    assert.match(
      (await succeed("convert", "damaged", "one.csv")).stderr,
      /test\.parquet.*truncated/,
    );
    const { status, stderr } = await deckle("convert", "damaged", "partial/");
    assert.deepEqual([status, existsSync(join(cwd, "partial"))], [1, false]);
    assert.match(stderr, /test\.parquet/);
  });

  test("keeps a table's name within the folder", async () => {
    check(`import pickle, numpy as np
rows = {"x": np.arange(3), "y": np.arange(3)}
pickle.dump({"..": rows, "a/b": dict(rows)}, open("names.pkl", "wb"))`);
    await succeed("convert", "names.pkl", "named/", "--format=csv");
    assert.deepEqual(list("named"), ["_.csv", "a_b.csv"]);
  });

  test("refuses a target that would harm an input or mislead", async () => {
    write("none.json", "[]");
    symlinkSync("people.csv", join(cwd, "link.csv"));
    const before = [list("."), read("people.csv"), read("none.json")];
    for (const [args, message] of [
      [["people.csv", "link.csv"], /never overwritten/],
      [["people.csv", "none.json", "--steps=none.json"], /never overwritten/],
      [["people.csv", "clean/"], /not empty/],
      [["people.csv", "people.xlsx"], /--format/],
      [["people.csv", "people.h5ad"], /AnnData/],
      [["people.csv", "--columns", "id", "site", "out.csv"], /files before --columns/],
    ]) {
      const { status, stderr } = await deckle("convert", ...args);
      assert.equal(status, 2, stderr);
      assert.match(stderr, message);
    }
    assert.deepEqual([list("."), read("people.csv"), read("none.json")], before);
  });
});

describe("--steps", () => {
  const PICK = '[{ "op": "pick", "rows": "3, 1" }]';

  test("reads a file with or without a BOM", async () => {
    for (const content of [PICK, `\ufeff${PICK}\r\n`, Buffer.from(`\ufeff${PICK}`, "utf16le")]) {
      write("pick.json", content);
      const { json } = await succeed("head", "people.csv", "--steps=pick.json", "--json");
      assert.deepEqual(json.indices, [3, 1]);
    }
  });

  test("refuses what is no list of steps, and row numbers for several splits", async () => {
    for (const [content, message] of [
      ["{}", /bad\.json: Steps are a JSON list/],
      [PICK.slice(0, -1), /bad\.json: Steps are a JSON list/],
      [PICK, /--table/],
      ['[null, { "op": "shuffle", "tables": 1 }]', /Step 1 of 2/],
      ['[{ "op": "without", "tables": [{ "file": "gone.csv", "path": "/" }] }]', /"gone\.csv"/],
    ]) {
      write("bad.json", content);
      const { status, stderr } = await deckle("convert", "clean", "stepped/", "--steps=bad.json");
      assert.notEqual(status, 0);
      assert.match(stderr, message);
    }
  });

  test("opens the files that steps name, beside them or here, and guards those too", async () => {
    mkdirSync(join(cwd, "recipe"));
    write("recipe/banned.csv", "id\n60\n61\n");
    const without = (file, columns) => ({ op: "without", tables: [{ file, path: "/" }], columns });
    write(
      "recipe/steps.json",
      JSON.stringify([without("banned.csv", ["id"]), without("train.csv", ["score"])]),
    );
    await succeed("convert", "test.csv", "kept.csv", "--steps=recipe/steps.json");
    check('assert list(pd.read_csv("kept.csv").id) == list(range(62, 80))');
    const { stderr } = await deckle(
      "convert",
      "test.csv",
      "train.csv",
      "--steps=recipe/steps.json",
    );
    assert.match(stderr, /never overwritten/);
  });
});

describe("deckle split", () => {
  test("writes the package's parts beside nothing else, and they open as splits", async () => {
    const flags = ["--test=0.1", "--seed=3", "--stratify=label", "--json"];
    const { json } = await succeed("split", "people.csv", ...flags);
    assert.deepEqual(list("people-split"), ["test.csv", "train.csv", "validation.csv"]);
    assert.deepEqual(await lengthsIn("people-split"), {
      "/train": 140,
      "/validation": 40,
      "/test": 20,
    });
    const table = await (await open(join(cwd, "people.csv"))).table();
    const parts = await table.split({ test: 0.1, seed: 3, stratify: "label" });
    for (const [k, { file }] of json.outputs.entries()) {
      assert.deepEqual(await (await open(join(cwd, file))).table().rows(), await parts[k].rows());
    }
    assert.match(
      (await deckle("split", "people.csv")).stderr,
      /people-split" is a folder that is not empty/,
    );
  });

  test("keeps groups, order and AnnData, for the libraries that read them", async () => {
    mkdirSync(join(cwd, "empty"));
    await succeed("split", "people.csv", "empty", "--groups=site", "--shuffle", "--format=parquet");
    await succeed(
      "split",
      "people.csv",
      "ordered",
      "--validation=0",
      "--test=.25",
      "--seed=1",
      "--no-shuffle",
    );
    await succeed("split", fixture("faults/genes.h5ad"), "cells");
    assert.deepEqual(list("ordered"), ["test.csv", "train.csv"]);
    check(`import anndata
train, validation = (pd.read_parquet(f"empty/{side}.parquet") for side in ["train", "validation"])
assert not set(train.site) & set(validation.site)
assert sorted([*train.id, *validation.id]) == list(range(200))
same(pd.read_csv("ordered/test.csv"), pd.read_csv("people.csv").tail(50).reset_index(drop=True))
cells, last = anndata.read_h5ad(${JSON.stringify(fixture("faults/genes.h5ad"))})[240:], anndata.read_h5ad("cells/validation.h5ad")
assert (cells.X != last.X).nnz == 0 and list(cells.obs_names) == list(last.obs_names)`);
  });

  test("refuses shares that leave no parts", async () => {
    for (const flags of [
      ["--test=20"],
      ["--validation=0"],
      ["--validation=.6", "--test=.6"],
      ["--shuffle", "--no-shuffle"],
    ]) {
      assert.equal((await deckle("split", "people.csv", "never", ...flags)).status, 2, `${flags}`);
    }
    assert.ok(!existsSync(join(cwd, "never")));
  });
});

test("a warning tells when an output holds the arrays of other splits", async () => {
  check(`import h5py, numpy as np
arrays = dict(x_train=np.ones((10, 2)), y_train=np.arange(10), x_test=np.ones((4, 2)), y_test=np.arange(4))
np.savez("mnist.npz", **arrays)
with h5py.File("groups.h5", "w") as file:
    for name, array in arrays.items():
        file["/".join(name.split("_")[::-1])] = array`);
  for (const [args, count] of [
    [["convert", "mnist.npz", "both/"], 1],
    [["split", "mnist.npz"], 1],
    [["convert", "mnist.npz", "apart/", "--format=h5"], 0],
    [["convert", "groups.h5", "groups/"], 0],
  ]) {
    const { warnings } = (await succeed(...args, "--json")).json;
    assert.equal(warnings.filter(({ code }) => code === "other-splits").length, count, `${args}`);
  }
  check(`import h5py, numpy as np
assert len(np.load("both/train.npz")["x_test"]) == len(np.load("mnist-split/validation.npz")["x_test"]) == 4
assert {name: len(array) for name, array in h5py.File("apart/train.h5").items()} == dict(x=10, y=10)
assert list(h5py.File("groups/train.h5")) == ["train"]`);
});

test("Ctrl-C leaves neither half a file nor half a folder", async () => {
  write("many.csv", `n,text\n${"1,some words\n2,other words\n".repeat(200_000)}`);
  for (const args of [
    ["convert", "old.jsonl"],
    ["split", "parts", "--format=jsonl"],
  ]) {
    const folder = tempDir();
    writeFileSync(join(folder, "old.jsonl"), "old");
    const child = spawn(CLI, args.toSpliced(1, 0, join(cwd, "many.csv")), { cwd: folder });
    const ended = outcome(child);
    while (readdirSync(folder).length === 1 && child.exitCode === null) await sleep(2);
    child.kill("SIGINT");
    const { signal, stderr } = await ended;
    assert.deepEqual([signal, stderr, readdirSync(folder)], ["SIGINT", "", ["old.jsonl"]]);
    assert.equal(readFileSync(join(folder, "old.jsonl"), "utf8"), "old");
  }
});
