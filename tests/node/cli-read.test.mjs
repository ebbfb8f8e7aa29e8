// `deckle head` and `deckle stats`, and through them what all commands share.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { setUpPython } from "../../scripts/setup/python.mjs";
import { CLI, deckleIn, outcome, startCli } from "../support/cli.mjs";
import { serveHub } from "../support/hub.mjs";
import {
  answerRange,
  fixture,
  listen,
  python,
  pythonJson,
  root,
  tempDir,
} from "../support/index.mjs";

const cwd = tempDir();
python(join(root, "tests/node/python/shell_files.py"), [], { cwd });
const deckle = deckleIn(cwd);
const write = (name, content) => writeFileSync(join(cwd, name), content);
const namesIn = async (...args) =>
  (await deckle("head", "--json", ...args)).json.columns.map(({ name }) => name);

function onTerminal(width, ...args) {
  const script = join(root, "tests/node/python/terminal.py");
  return outcome(spawn(setUpPython(), [script, width, CLI, ...args], { cwd }));
}

describe("deckle head", () => {
  test("lines up short forms, also of wide characters", async () => {
    const ran = await deckle("head", "kinds.parquet", "--columns", "a,b", "float", "bytes", "time");
    assert.deepEqual([ran.status, ran.stderr], [0, ""]);
    assert.deepEqual(ran.stdout.split("\n"), [
      "   a,b                 float  bytes                                               time",
      "   str               float32  bytes                        datetime64[ns, Europe/Oslo]",
      "0  日本語                0.5  0xff00               1970-01-01T01:00:00.000000001+01:00",
      "1  x\\u001b[2J\\u202e      NaN  (100 B) 0xfefefefe…            2001-09-09T03:46:40+02:00",
      "2  two\\nlines           -inf  null                                                null",
      "",
      "3 rows",
      "",
    ]);
  });

  test("names classes, pictures and a sparse row's genes", async () => {
    const pictures = await deckle(
      "head",
      "-n1",
      join(root, "www/public/examples/landscapes.parquet"),
    );
    assert.match(pictures.stdout, /\n0 {2}image, \d+ B {2}meadow \(0\) .*\n\n1 of 120 rows\n$/);
    const cells = await deckle(
      "head",
      "-n1",
      fixture("faults/genes.h5ad"),
      "--columns=layers/counts",
    );
    assert.match(cells.stdout, /\n0 {2}\(17\) \{MS4A1: 2, /);
  });

  test("fits a terminal, and names the columns that it leaves out", async () => {
    const { stdout } = await onTerminal(60, "head", "kinds.parquet", "--columns=list,big,time,a");
    const lines = stdout.split("\r\n").map((line) => line.split("\r").at(-1));
    assert.equal(Math.max(...lines.map((line) => line.length)), 60);
    assert.match(lines[2], /^0 {2}\(100\) \[0, 1, 2, .*… {2}9223372036854775807$/);
    assert.equal(lines[6], "3 rows, and 2 more columns: time, a");
  });

  test("spells every value exactly in JSON", async () => {
    const { json, stdout } = await deckle("head", "kinds.parquet", "--json");
    assert.doesNotMatch(stdout, /[^\n -~日本語]/);
    assert.deepEqual(json.rows[0], {
      big: { $number: "9223372036854775807" },
      float: 0.5,
      bytes: { $bytes: "/wA=" },
      time: "1970-01-01T01:00:00.000000001+01:00",
      record: { n: 1, when: "2020-01-02T03:04:05" },
      list: Array.from({ length: 100 }, (_, k) => k),
      "a,b": "日本語",
      a: true,
      "\x9b2J": "u",
    });
    assert.deepEqual(
      json.rows.slice(1).map(({ big, float, time, list }) => [big, float, time, list]),
      [
        [1, { $number: "NaN" }, "2001-09-09T03:46:40+02:00", []],
        [null, { $number: "-Infinity" }, null, null],
      ],
    );
  });

  test("takes the steps, then the filter, then the columns, as pandas does", async () => {
    const steps = [
      { op: "sort", column: "score", descending: true },
      { op: "pick", rows: ":20" },
    ];
    write("top.json", JSON.stringify(steps));
    const flags = ["--columns", "site", "--filter", "label == 'dog'", "--steps", "top.json"];
    const { json } = await deckle("head", ...flags, "people.csv", "-n", "3", "--json");
    const source = `import pandas as pd
top = pd.read_csv("people.csv").nlargest(20, "score").query("label == 'dog'")
print(top[["site"]].reset_index().to_json(orient="records"))`;
    const expected = pythonJson(source, [], { cwd });
    assert.equal(json.length, expected.length);
    assert.deepEqual(
      json.rows.map((row, k) => ({ index: json.indices[k], ...row })),
      expected.slice(0, 3),
    );
  });

  test("takes columns in every spelling", async () => {
    for (const [words, names] of [
      [
        ["--columns", "big, a", "--columns=time"],
        ["big", "a", "time"],
      ],
      [["--columns", "a,b"], ["a,b"]],
      [
        ["--columns", "a\\,b,a", "list"],
        ["a,b", "a", "list"],
      ],
    ]) {
      assert.deepEqual(await namesIn("kinds.parquet", ...words), names);
    }
  });

  test("shows the columns beside one that it cannot read, and fails", async () => {
    const { status, json } = await deckle(
      "head",
      fixture("faults/after_union_V4.stream"),
      "--json",
    );
    assert.deepEqual([status, json.warnings[0].path], [1, "/u"]);
    assert.equal(Object.keys(json.rows[0]).length, json.columns.length - 1);
  });
});

describe("deckle head of a large text", () => {
  const LENGTH = 5000;
  const records = Array.from({ length: LENGTH }, (_, id) => ({ id, text: "word ".repeat(200) }));
  const lines = records
    .map((record) => `${JSON.stringify({ ...record, tags: [1, 2] })}\n`)
    .join("");
  const csv = `id,text\n${records.map(({ id, text }) => `${id},"${text}."\n`).join("")}`;
  write("large.csv", `${csv}late,end\n`);
  write("large.jsonl", `${lines}{"id": 0, "late": true}\n`);
  const head = async (...args) => (await deckle("head", "--json", ...args)).json;
  const codesOf = ({ notes }) => notes.map(({ code }) => code);

  test("states no length, and says that the types are those of the first rows", async () => {
    const { status, stdout, stderr } = await deckle("head", "large.csv", "-n2", "--columns=id");
    assert.equal(status, 0);
    assert.equal(stdout, "      id\n   int64\n0      0\n1      1\n\n2 rows of an unknown number\n");
    assert.match(stderr, /^deckle: note: large\.csv: Only the first 101 rows .* types .*--scan/);

    const json = await head("large.jsonl", "-n", "150");
    assert.deepEqual([json.length, codesOf(json)], [null, ["first-rows"]]);
    assert.deepEqual(
      json.columns.map(({ shape }) => shape),
      [[null], [null], [null]],
    );
    assert.deepEqual(json.indices, [...Array(150).keys()]);
    assert.deepEqual(json.rows[149], { ...records[149], tags: [1, 2] });
  });

  test("reads it all if the flags need that", async () => {
    write("last.json", JSON.stringify([{ op: "pick", rows: "-1:" }]));
    const scanned = await head("large.csv", "--scan");
    assert.deepEqual([scanned.length, scanned.columns[0].dtype], [LENGTH + 1, "str"]);
    for (const flag of ["--filter=id == 'late'", "--steps=last.json"]) {
      const { length, indices } = await head("large.csv", flag);
      assert.deepEqual([length, indices], [1, [LENGTH]]);
    }
    const late = await head("large.jsonl", "--columns=late");
    assert.deepEqual([late.length, late.columns[0].dtype, codesOf(late)], [LENGTH + 1, "bool", []]);
  });

  test("fetches the start of a URL, and counts the rows of one that ends there", async (t) => {
    const files = { "/a.csv.gz": gzipSync(csv, { level: 0 }), "/b.csv": Buffer.from("n\n1\n2\n") };
    let sent = 0;
    const server = await listen((request, response) => {
      const before = request.socket.bytesWritten;
      const { socket } = request;
      response.on("close", () => {
        sent += socket.bytesWritten - before;
      });
      answerRange(request, response, { bytes: files[request.url.split("?")[0]] });
    });
    t.after(server.close);
    const long = await head(`${server.url}a.csv.gz?download=true`);
    assert.deepEqual([long.length, long.rows[9].id], [null, 9]);
    assert.ok(sent > 0 && sent < csv.length / 2, `${sent} bytes`);
    const short = await head(`${server.url}b.csv`, "-n1");
    assert.deepEqual([short.length, short.notes], [2, []]);
  });

  test("gives the errors that a scan gives", async () => {
    write("broken.jsonl", `{"id": 1}\n{"id": oops\n${lines}`);
    for (const args of [
      ["broken.jsonl"],
      ["large.csv", "--columns=txet"],
      ["large.csv", "--table=/a"],
    ]) {
      const [quick, scanned] = await Promise.all([
        deckle("head", ...args),
        deckle("head", ...args, "--scan"),
      ]);
      assert.notEqual(quick.status, 0);
      assert.deepEqual(quick, scanned);
    }
  });

  test("keeps the length, the columns and the other tables of what is no lone text", async () => {
    const source = `import numpy as np, shutil, zipfile
smpl = {"body_pose": np.zeros((20_000, 23, 3))}
np.savez("bodies.npz", __key_strict__=False, __data_len__=20_000, bbox_xywh=np.ones((20_000, 5)), smpl=smpl)
shutil.copy("bodies.npz", "bodies.csv")
with zipfile.ZipFile("splits.csv.zip", "w") as archive:
    for name in ["train.csv", "test.csv"]:
        archive.write("large.csv", name)`;
    python(source, [], { cwd });
    for (const name of ["bodies.npz", "bodies.csv"]) {
      const json = await head(name, "-n1");
      assert.deepEqual([json.length, codesOf(json)], [20_000, []]);
      assert.ok(json.columns.some(({ name }) => name.includes("body_pose")));
    }
    const { length, warnings } = await head("splits.csv.zip");
    assert.deepEqual([length, warnings[0].code], [LENGTH + 1, "other-tables"]);
  });
});

describe("deckle stats", () => {
  test("agrees with pandas", async () => {
    const { json } = await deckle("stats", "people.parquet", "--filter", "id >= 50", "--json");
    const source = `import json, pandas as pd
rows = pd.read_parquet("people.parquet").query("id >= 50")
print(json.dumps([rows.score.mean(), rows.score.std(ddof=0), rows.label.value_counts().to_dict()]))`;
    const [mean, std, counts] = pythonJson(source, [], { cwd });
    const [, score, , label] = json.columns.map(({ stats }) => stats);
    assert.ok(Math.abs(score.mean - mean) < 1e-12 && Math.abs(score.std - std) < 1e-12);
    assert.deepEqual(
      Object.fromEntries(label.top.map(({ value, count }) => [value, count])),
      counts,
    );
  });

  test("prints figures, times, sizes and the commonest values", async () => {
    const { stdout } = await deckle("stats", "kinds.parquet");
    assert.match(stdout, /\nbig +int64 +2 +1 +1 +9223372036854775807 /);
    assert.match(stdout, /\ntime: from 1970-01-01T01:00:00\.000000001\+01:00 to 2001-09-09T/);
    assert.match(stdout, /\nlist: 0 to 100 items a row, 1 empty, 1 missing\n/);
    assert.match(stdout, /\n\\u009b2J: 2 distinct: u ×2, v ×1\n/);
    assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\u202e]/u);
  });
});

describe("every command", () => {
  test("has its own help, which the general one lists", async () => {
    const { stdout } = await deckle("--help");
    for (const name of ["head", "stats", "convert", "split", "diff", "audit"]) {
      assert.match(stdout, new RegExp(`\n  deckle ${name} `));
      const own = await deckle(name, "--help");
      assert.equal(own.status, 0);
      assert.match(
        own.stdout,
        new RegExp(`^Usage: deckle ${name} .*--table.*--separator.*Exit`, "s"),
      );
    }
  });

  test("tells a wrong command line from a file that cannot be read, in JSON too", async () => {
    for (const [args, status, code, message] of [
      [["absent.csv"], 1, "not-found", /no file "absent\.csv"/],
      [["damaged", "--table=/test"], 1, "truncated", /test\.parquet/],
      [["people.csv", "--colour"], 2, "argument", /--colour/],
      [["people.csv", "-n", "1.5"], 2, "argument", /whole number/],
      [["people.csv", "--table=/a", "--table=/b"], 2, "argument", /twice/],
      [["--columns", "id", "site", "people.csv"], 2, "argument", /files before --columns/],
      [["people.csv", "--columns=lable"], 2, "not-found", /Did you mean "label"/],
      [["people.csv", "--filter=id >"], 2, "syntax", /\nid >\n +\^/],
    ]) {
      const ran = await deckle("head", ...args, "--json");
      assert.deepEqual([ran.status, ran.json.error.code], [status, code], `${args}`);
      assert.match(ran.json.error.message, message);
      assert.match(ran.stderr, message);
    }
  });

  test("tells notes, and takes the flags that they offer", async () => {
    write("ratios.csv", "n\n1\n2\n3\n#DIV/0!\n5\n6\n7\n8\n9\n10\n");
    const { json, stderr } = await deckle("stats", "ratios.csv", "--json");
    assert.deepEqual([json.notes[0].input, json.notes[0].code], ["ratios.csv", "mostly-numbers"]);
    assert.match(stderr, /^deckle: note: ratios\.csv: .*--missing='#DIV\/0!'\n$/);
    const again = await deckle("stats", "ratios.csv", "--json", "--missing=#DIV/0!", "--memory=64");
    assert.deepEqual([again.json.columns[0].stats.max, again.stderr], [10, ""]);
  });

  test("reads the Hub, and says which table it took", async (t) => {
    const hub = await serveHub(join(cwd, "clean"));
    t.after(hub.close);
    const head = (...args) =>
      deckleIn(cwd, { HF_ENDPOINT: hub.url })(
        "head",
        "hf://datasets/owner/name",
        "--json",
        ...args,
      );
    const [main, named] = [await head(), await head("--table", "test")];
    assert.match(main.stderr, /Only the table \/train is taken, and not \/test/);
    assert.deepEqual([main.json.length, main.json.warnings[0].code], [60, "other-tables"]);
    assert.deepEqual([named.json.length, named.stderr], [20, ""]);
  });

  test("shows progress on a terminal alone, and wipes it", async (t) => {
    const bytes = readFileSync(join(cwd, "people.csv"));
    const slow = await listen((request, response) => {
      setTimeout(() => answerRange(request, response, { bytes }), 400);
    });
    t.after(slow.close);
    const args = ["stats", `${slow.url}people.csv`];
    const [shown, piped] = await Promise.all([onTerminal(200, ...args), deckle(...args)]);
    const [, progress, result] = /^(.*)\r +\r(column .*)$/s.exec(shown.stdout);
    assert.match(progress, /^\rOpening http:/);
    assert.deepEqual([result.replaceAll("\r\n", "\n"), piped.stderr], [piped.stdout, ""]);
  });

  test("ends quietly at a closed pipe", async () => {
    write("long.csv", `text\n${`${"word ".repeat(15)}end\n`.repeat(3000)}`);
    const script = 'set -o pipefail; "$0" head -n 3000 long.csv | head -1';
    const ran = await outcome(spawn("bash", ["-c", script, CLI], { cwd }));
    assert.deepEqual([ran.status, ran.stdout, ran.stderr], [0, "      text\n", ""]);
  });

  test("leaves a lone word to the page, if a file or folder has that name", async (t) => {
    assert.equal((await deckle("split")).status, 2);
    mkdirSync(join(cwd, "split"));
    write("split/a.csv", "n\n1\n");
    const server = await startCli(CLI, ["split"], { cwd });
    t.after(server.close);
    assert.deepEqual(await (await fetch(`${server.url}files/0.json`)).json(), ["a.csv"]);
  });
});
