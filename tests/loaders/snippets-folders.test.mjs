// "Copy as Python" for folders: each snippet is run, and must load the rows of its table.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { serveHub } from "../support/hub.mjs";
import { python, root, tempDir } from "../support/index.mjs";
import { Cases } from "./snippets/cases.mjs";

const made = tempDir();
before(() => python(join(root, "tests/loaders/snippets/folders.py"), [made]));

const foldersIn = (kind) => readdirSync(join(made, kind)).map((name) => join(made, kind, name));
const picking = (rows) => () => [[{ op: "pick", rows }]];

test("shards load with their splits and partitions, after every kind of step", async () => {
  const cases = new Cases();
  for (const folder of foldersIn("loading")) await cases.add(folder);
  const text = { dtypes: { year: "str" } };
  await cases.add(join(made, "loading/hive_csv"), { text, chains: picking("::-1") });
  assert.deepEqual(cases.refusals, []);
  assert.equal(cases.faults().join("\n"), "");
});

test("only the shards that hold the rows are read", async () => {
  const cases = new Cases();
  const byFile = { op: "filter", expression: 'file == "data/train-10.parquet"' };
  await cases.add(join(made, "loading/splits"), { at: "/train", chains: () => [[byFile]] });
  assert.deepEqual(cases.made[0].code.match(/train-\d+/g), ["train-10"]);
  assert.deepEqual(cases.faults(), []);
});

test("shards that Python would join in another way get no snippet", async () => {
  const cases = new Cases();
  for (const folder of foldersIn("refused")) await cases.add(folder, { chains: picking(":") });
  const chains = () => [[{ op: "groupBy", column: "file" }]];
  await cases.add(join(made, "loading/feather"), { chains });
  assert.deepEqual(cases.made, []);
  assert.deepEqual(cases.refusals, [
    "absent: Some shards lack columns that others have.",
    "arrays: Of a folder, only local Zarr stores and whole tables of Parquet, Arrow, CSV or JSON shards get a script.",
    "dialects: The shard “2.csv” is not written as the others are.",
    "indexed: Each shard has a pandas index that is not stored.",
    "feather: A row's `file` is not a column in Python. Filter by it instead.",
  ]);
});

test("a dataset on the Hub loads through huggingface_hub, and so does one of its files", async (t) => {
  const folder = join(made, "loading/splits");
  /** `huggingface_hub` first asks for what its cache goes by. */
  function intercept({ method, url }, response) {
    if (method !== "HEAD") return undefined;
    const bytes = readFileSync(join(folder, url.split("/resolve/main/")[1]));
    const etag = createHash("sha1").update(bytes).digest("hex");
    const headers = { etag, "x-repo-commit": "0".repeat(40), "content-length": bytes.length };
    return response.writeHead(200, headers).end();
  }
  const server = await serveHub(folder, { intercept });
  t.after(server.close);
  const cases = new Cases();
  for (const path of ["", "data", "data/test-2.parquet"]) {
    const hub = { repository: "owner/name", path, endpoint: server.url };
    await cases.add(join(folder, path), { hub, chains: picking("::-4") });
  }
  assert.equal(cases.made.length, 5);
  const env = { HF_HOME: tempDir(), HF_ENDPOINT: server.url, HF_HUB_DISABLE_TELEMETRY: "1" };
  assert.deepEqual(await cases.faultsWhileServing(env), []);
});

test("the arrays and the cells of a Zarr store load", async () => {
  const cases = new Cases();
  for (const folder of foldersIn("zarr")) await cases.add(folder, { at: "/" });
  await cases.add(join(made, "zarr/arrays3.zarr"), { at: "/x" });
  assert.deepEqual(cases.refusals, []);
  assert.equal(cases.faults().join("\n"), "");
});
