import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { open } from "deckle";
import { startCli } from "../support/cli.mjs";
import { serveHub } from "../support/hub.mjs";
import { fixture, listen, python, root, tempDir } from "../support/index.mjs";
import { assertIsSample, SAMPLE } from "../support/ragged.mjs";

const CLI = join(root, "dist/cli.js");
const deckle = (...args) => spawnSync(CLI, args, { encoding: "utf8", timeout: 120_000 });

function hdf5(statements) {
  const path = join(tempDir(), "made.h5");
  python(`import h5py, sys\nwith h5py.File(sys.argv[1], "w") as f: ${statements}`, [path]);
  return path;
}

function textFile(name, content) {
  const path = join(tempDir(), name);
  writeFileSync(path, content);
  return path;
}

/** Unlike `fetch`, this sends a path and a Host header just as they are given. */
async function askOf(server, path, options) {
  const [response] = await once(request(server.url, { path, ...options }).end(), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

describe("deckle info", () => {
  test("prints tables and columns", () => {
    const { status, stdout } = deckle("info", SAMPLE, "--memory=64");
    assert.equal(status, 0);
    assert.match(stdout, /csr_data\.h5: hdf5, 1 table\n\n\/: ragged, 80 rows\n/);
    assert.match(stdout, /\n {2}1 {2}ragged {2}list of float32\[3\]\n/);
    assert.match(stdout, /No findings\.\n$/);
  });

  test("prints JSON", () => {
    const { format, tables, findings } = JSON.parse(deckle("info", "--json", SAMPLE).stdout);
    assert.deepEqual([format, tables[0].length, findings], ["hdf5", 80, []]);
    assert.deepEqual(
      tables[0].columns.map(({ name }) => name),
      ["0", "1", "2"],
    );
  });

  test("fails on an unsound file", () => {
    const path = hdf5('f["pointers"], f["is_index_value"], f["0"] = [0, 3, 2, 4], [0], [1] * 4');
    const { status, stdout } = deckle("info", path, "--json");
    assert.equal(status, 1);
    assert.match(JSON.parse(stdout).findings[0].message, /pointers/i);
  });

  test("scans values only when asked", () => {
    const path = hdf5('f["x"] = [1.0, float("nan")]');
    assert.deepEqual(
      [deckle("info", path).status, deckle("info", path, "--values").status],
      [0, 1],
    );
  });

  test("fails on a file that cannot be read", () => {
    const { status, stdout, stderr } = deckle("info", "--json", "absent.h5");
    assert.equal(status, 1);
    assert.equal(JSON.parse(stdout).error.code, "not-found");
    assert.match(stderr, /^deckle: There is no file "absent\.h5"/);
  });

  test("keeps a name from commanding the terminal", () => {
    const { stdout } = deckle("info", hdf5('f["a\\x1b[2J"], f["b"] = [1], [2]'));
    assert.ok(stdout.includes("a\\u001b[2J") && !stdout.includes("\x1b"), stdout);
  });

  test("prints no C1 or bidirectional control raw, in a report or an error", () => {
    const name = "a\u009b2J\u202eb\u2066\u061c\u007f";
    const path = textFile("names.csv", `"${name}",b\n1,2\n`);
    const absent = join(tempDir(), name);
    for (const args of [[path], [path, "--json"], [absent], [absent, "--json"]]) {
      const { stdout, stderr } = deckle("info", ...args);
      assert.match(stdout + stderr, /a\\u009b2J\\u202eb\\u2066\\u061c\\u007f/);
      assert.match(stdout + stderr, /^[ -~\n]*$/);
    }
    assert.equal(JSON.parse(deckle("info", path, "--json").stdout).tables[0].columns[0].name, name);
  });
});

describe("deckle info, on a file with notes", () => {
  const report = (...args) => JSON.parse(deckle("info", "--json", ...args).stdout);
  const numbersWith = (cell) => `n\n${[1, 2, 3, cell, 5, 6, 7, 8, 9, 10].join("\n")}\n`;

  test("prints them, succeeds, and does not say that there are no findings", () => {
    const path = textFile("ratios.csv", numbersWith("#DIV/0!"));
    const { status, stdout } = deckle("info", path);
    assert.equal(status, 0);
    assert.match(
      stdout,
      /\n1 note:\n {2}mostly-numbers {2}\/n {2}.*line 5.*\n.*--missing='#DIV\/0!'\n/,
    );
    assert.doesNotMatch(stdout, /No findings/);
    const [{ code, options }] = report(path).notes;
    assert.deepEqual([code, options], ["mostly-numbers", { missing: ["#DIV/0!"] }]);
  });

  test("gives flags that a shell turns into the note's options", async () => {
    for (const path of [
      textFile("shell.csv", numbersWith("-it's $x")),
      textFile("control.csv", numbersWith("a\u009b\u202e")),
      textFile("column.csv", numbersWith("−4").replace("n", "a=b c")),
      textFile("entries.json", '{"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}'),
      textFile("lists.json", '{"one": [{"x": 1}], "two": [{"x": 2}, {"x": 3}]}'),
      ...["blank_rows.csv", "thousands.csv", "stray_quotes.tsv"].map((name) =>
        fixture("faults", name),
      ),
    ]) {
      const [, flags] = /the other way: (.*)/.exec(deckle("info", path).stdout);
      assert.match(flags, /^[ -~]+$/);
      const pasted = spawnSync("bash", ["-c", `"$0" info --json "$1" ${flags}`, CLI, path]);
      const { tables, notes } = JSON.parse(pasted.stdout);

      const first = await open(path);
      const second = await open(path, first.notes.find(({ options }) => options).options);
      const { length, columns } = await second.table();
      assert.deepEqual(
        [tables[0].length, tables[0].columns, notes],
        [length, columns, second.notes],
        flags,
      );
      assert.notDeepEqual(notes, first.notes, flags);
    }
  });

  test("takes every option for delimited text", () => {
    const lines =
      "title\ncafé\tprice\tday\tzip\n'a\\'\tb'\t1.234,5\t1/2/2024\t1\n\t\t\t\nc\t?\t3/2/2024\t2\n";
    const { tables, notes } = report(
      textFile("all.txt", Buffer.from(lines, "latin1")),
      ...["--separator=\\t", "--header=1", "--decimal=,", "--thousands=.", "--encoding=latin1"],
      ...[
        "--quote='",
        "--escape=\\",
        "--dtype=zip=str",
        "--dates=dmy",
        "--missing=?",
        "--blank-rows=keep",
      ],
    );
    assert.deepEqual([tables[0].length, notes], [3, []]);
    assert.deepEqual(
      tables[0].columns.map(({ name, dtype }) => `${name} ${dtype}`),
      ["café str", "price float64", "day datetime64[D]", "zip str"],
    );
  });
});

test("--help and --version succeed, and wrong usage exits with 2", () => {
  assert.match(deckle("--help").stdout, /deckle info FILE/);
  const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  assert.equal(deckle("--version").stdout, `${version}\n`);
  for (const args of [
    ["--colour"],
    ["info"],
    ["--port", "http"],
    ["--json", SAMPLE],
    ["info", SAMPLE, "--header=yes"],
    ["info", SAMPLE, "--dtype=str"],
    ["info", SAMPLE, "--memory=63"],
    ["--memory=64", SAMPLE],
    ["--separator=;"],
    ["info", SAMPLE, "--shards=yes"],
  ]) {
    const { status, stderr } = deckle(...args);
    assert.deepEqual([status, stderr.includes("--help")], [2, true], String(args));
  }
});

describe("deckle FILE...", () => {
  const NAME = `a "b" <c> & 100% $&.html`;
  let server;

  before(async () => {
    const cwd = join(tempDir(), ".cache");
    mkdirSync(cwd);
    copyFileSync(SAMPLE, join(cwd, NAME));
    writeFileSync(join(cwd, "private.txt"), "private");
    server = await startCli(CLI, [NAME, SAMPLE], { cwd });
  });
  after(() => server.close());

  const ask = (path, options) => askOf(server, path, options);

  test("serves the page with the files named in it, and the page's own files", async () => {
    assert.equal(new URL(server.url).hostname, "127.0.0.1");
    const { body } = await ask("/");
    const entities = { quot: '"', lt: "<", gt: ">", amp: "&" };
    const json = /<meta name="deckle-files" content="([^"<>]*)">/
      .exec(body)[1]
      .replace(/&(\w+);/g, (_, name) => entities[name]);
    assert.deepEqual(JSON.parse(json), [
      { name: NAME, url: "files/0" },
      { name: "csr_data.h5", url: "files/1" },
    ]);
    const script = await ask(
      new URL(/<script[^>]* src="([^"]+)"/.exec(body)[1], server.url).pathname,
    );
    assert.match(script.headers["content-type"], /javascript/);
  });

  test("serves each file by range, as data", async () => {
    const { status, headers, body } = await ask("/files/0", { headers: { range: "bytes=1-3" } });
    assert.deepEqual([status, body], [206, "HDF"]);
    assert.equal(headers["content-type"], "application/octet-stream");
    assert.equal(headers["access-control-allow-origin"], undefined);
    await assertIsSample(await open(`${server.url}files/1`));
  });

  test("serves no other file", async () => {
    const outside = ["/../../package.json", "/%2e%2e/%2e%2e/package.json", "/files/../private.txt"];
    for (const path of ["/files/2", "/private.txt", "/assets/", "/%", ...outside]) {
      assert.ok([400, 403, 404].includes((await ask(path)).status), path);
    }
    assert.equal((await ask("/files/0", { method: "PUT" })).status, 405);
  });

  test("answers to loopback names only, on any port", async () => {
    for (const [host, status] of [
      ["localhost:9000", 200],
      ["[::1]:9000", 200],
      ["deckle.invalid", 403],
      ["localhost.deckle.invalid", 403],
    ]) {
      assert.equal((await ask("/files/0", { headers: { host } })).status, status, host);
    }
  });

  test("fails at once on a missing file or a port in use", async (t) => {
    const taken = await listen(() => {});
    t.after(taken.close);
    for (const [args, message] of [
      [["absent.h5"], /no file "absent\.h5"/],
      [["--port", new URL(taken.url).port], /in use/],
    ]) {
      const { status, stderr } = deckle(...args);
      assert.equal(status, 1);
      assert.match(stderr, message);
    }
  });
});

describe("deckle info DIR", () => {
  const WEATHER = join(root, "www/public/examples/weather");
  const pathsIn = (...args) =>
    JSON.parse(deckle("info", "--json", ...args).stdout).tables.map(({ path }) => path);

  test("counts each table's shards, and names them in JSON", () => {
    const { stdout } = deckle("info", WEATHER);
    assert.match(stdout, /\n\/train: records, 810 rows in 3 shards\n/);
    assert.match(stdout, /\n\/test: records, 270 rows in 1 shard\n/);
    assert.deepEqual(JSON.parse(deckle("info", WEATHER, "--json").stdout).tables[1].shards, [
      { name: "data/test-00000-of-00001.parquet", length: 270 },
    ]);
  });

  test("takes --subset and --shards, and offers them in notes", () => {
    assert.deepEqual(pathsIn(WEATHER, "--subset=test"), ["/"]);
    assert.equal(pathsIn(WEATHER, "--shards=false").length, 4);
    const folder = tempDir();
    writeFileSync(join(folder, "cats.csv"), "lives\n9\n");
    writeFileSync(join(folder, "dogs.csv"), "tricks\n3\n");
    assert.match(deckle("info", folder).stdout, /the other way: --shards=true\n/);
    assert.deepEqual(pathsIn(folder, "--shards=true"), ["/"]);
  });

  test("reads a private dataset on the Hub, and never prints its token", async (t) => {
    const hub = await serveHub(WEATHER, { token: "hf_secret" });
    t.after(hub.close);
    const run = (HF_TOKEN) =>
      promisify(execFile)(CLI, ["info", "hf://datasets/owner/name"], {
        env: { ...process.env, HF_ENDPOINT: hub.url, HF_TOKEN },
      });
    assert.match((await run("hf_secret")).stdout, /810 rows in 3 shards/);
    const { code, stderr } = await run("hf_wrong").catch((error) => error);
    assert.deepEqual([code, /HF_TOKEN/.test(stderr), /hf_wrong/.test(stderr)], [1, true, false]);
  });
});

describe("deckle DIR", () => {
  const ODD = "part 2 #?%41é.csv";
  const outer = tempDir();
  const folder = join(outer, "data");
  let server;
  const ask = (path) => askOf(server, path);
  const listing = async () => JSON.parse((await ask("/files/0.json")).body).sort();

  before(async () => {
    for (const inner of [".git", "inner"]) mkdirSync(join(folder, inner), { recursive: true });
    const files = {
      "inner/part 1.csv": "n\n1\n",
      [`inner/${ODD}`]: "n\n2\n",
      "inner/.zattrs": "{}",
    };
    for (const [key, content] of Object.entries(files)) writeFileSync(join(folder, key), content);
    for (const key of [".env", ".git/config", "../private.txt"]) {
      writeFileSync(join(folder, key), "private");
    }
    writeFileSync(join(outer, "blob"), "n\n3\n");
    symlinkSync(join(outer, "blob"), join(folder, "inner/part 3.csv"));
    symlinkSync(folder, join(folder, "inner/loop"));
    server = await startCli(CLI, ["."], { cwd: folder });
  });
  after(() => server.close());

  test("lists the folder apart from the page, and serves what it lists", async () => {
    const { body } = await ask("/");
    assert.match(body, /name&quot;:&quot;data&quot;/);
    assert.doesNotMatch(body, /part 1/);
    const files = await listing();
    assert.deepEqual(files, [
      "inner/.zattrs",
      "inner/part 1.csv",
      `inner/${ODD}`,
      "inner/part 3.csv",
    ]);
    const file = await open({ url: `${server.url}files/0`, files });
    assert.deepEqual(await file.table().rows(), [{ n: 1 }, { n: 2 }, { n: 3 }]);
  });

  test("serves nothing else", async () => {
    const outside = [
      "../private.txt",
      "..%2fprivate.txt",
      "%2e%2e/private.txt",
      `${outer}/private.txt`,
    ];
    const inside = ["", "inner", ".env", ".git/config", "inner/loop/.env", "inner/../.env", "%"];
    for (const key of [...outside, ...inside]) {
      assert.equal((await ask(`/files/0/${key}`)).status, 404, key);
    }
  });

  test("serves a new file once it has been listed", async () => {
    writeFileSync(join(folder, "new.txt"), "new");
    assert.equal((await ask("/files/0/new.txt")).status, 404);
    assert.ok((await listing()).includes("new.txt"));
    assert.equal((await ask("/files/0/new.txt")).body, "new");
  });

  test("a listed folder is checked as any other, and its keys stay below it", async () => {
    const url = `${server.url}files/0/inner/`;
    for (const [files, message] of [
      [["part-00000-of-00002.csv"], /part-00001-of-00002/],
      [["part 1.csv", "part 4.csv"], /part 4\.csv/],
      [["../inner/part 1.csv"], /not below the folder/],
      ["part 1.csv", /an array of paths/],
    ]) {
      await assert.rejects(open({ url, files }), message);
    }
  });
});
