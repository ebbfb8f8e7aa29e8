// A folder of shards reads as its own library reads it, and so does an export of it.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { open } from "deckle";
import { python, pythonJson, root, tempDir } from "../support/index.mjs";
import { comparable } from "../support/plain.mjs";

const script = fileURLToPath(new URL("folders.py", import.meta.url));
const support = join(root, "tests/support");
const env = { ...process.env, HF_HUB_OFFLINE: "1", HF_HOME: tempDir(), PYTHONPATH: support };
const folder = tempDir();
python(script, ["write", folder], { env });

/** Each has a job for Python, and what that must give. */
const cases = [];
const expect = (title, job, expected) => cases.push({ title, job, expected });
const rowsOf = async (table) => comparable(await table.rows());

async function splitsOf(file) {
  const entries = file.tables.map(async ({ path }) => [
    path.slice(1),
    await rowsOf(file.table(path)),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

const SOURCES = [
  ["hub", "load_dataset"],
  ["card", "load_dataset", "en"],
  ["card", "load_dataset", "de"],
  ["lines", "load_dataset"],
  ["csv", "load_dataset"],
  ["saved", "load_from_disk"],
  ["saved-one", "load_from_disk"],
  ["hive", "pyarrow"],
  ["drift", "pyarrow"],
];
const said = [];
for (const [name, loader, subset] of SOURCES) {
  const path = join(folder, name);
  const file = await open(path, { subset });
  expect(
    `${name} ${subset ?? ""} reads as ${loader} reads it`,
    { loader, path, subset },
    await splitsOf(file),
  );
  said.push(...[...file.notes, ...(await file.check())].map(({ code }) => `${name}: ${code}`));
  await file.close();
}

const EXPORTS = [
  ["hub", "load_dataset", "train", { shardRows: 4 }],
  ["hub", "load_from_disk", "", { format: "datasets" }],
  ["lines", "load_dataset", "train", { shardRows: 3, asSource: true }],
  ["csv", "load_dataset", "train", { shardRows: 100 }],
  ["saved", "load_from_disk", "", {}],
  ["saved", "load_from_disk", "", { shardRows: 2 }],
  ["saved", "load_dataset", "train", { format: "parquet", shardRows: 5 }],
  ["hive", "pyarrow", "", {}],
  ["hive", "load_from_disk", "", { format: "datasets" }],
  ["drift", "pyarrow", "", { shardRows: 2 }],
];
for (const [position, [name, loader, split, options]] of EXPORTS.entries()) {
  const file = await open(join(folder, name));
  const whole = await file.table();
  const table = await whole.select([-1, 0, 3, 3, whole.length >> 1, 1, 2]);
  const path = join(folder, `export-${position}`);
  await table.exportTo(path, {
    ...options,
    onWarning: ({ code }) => said.push(`${name}: ${code}`),
  });
  const title = `an export of ${name} with ${JSON.stringify(options)} opens in ${loader}`;
  expect(title, { loader, path }, { [split]: await rowsOf(table) });
  if (name === "saved" && loader === "load_from_disk") {
    const kept = { label: ["bad", "fair", "good"], license: "mit" };
    expect(`${title}, with its class names and licence`, { loader: "features", path }, kept);
  }
  await file.close();
}

const input = JSON.stringify(cases.map(({ job }) => job));
const loaded = pythonJson(script, ["read"], { input, env });

for (const [position, { title, expected }] of cases.entries()) {
  test(title, () => assert.deepEqual(loaded[position], expected));
}

test("only the shards whose columns differ have anything to say", () => {
  assert.deepEqual(said, ["drift: absent-columns"]);
});

test("shards are named as the Hub names them", () => {
  const names = ["train-00000-of-00002.parquet", "train-00001-of-00002.parquet"];
  assert.deepEqual(readdirSync(join(folder, "export-0")), names);
});

test("a card's default subset is the main one", async () => {
  const file = await open(join(folder, "card"));
  assert.deepEqual(
    file.tables.map(({ path }) => path),
    ["/en/train", "/en/dev", "/de/train"],
  );
  await file.close();
});
