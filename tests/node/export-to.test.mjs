// Exports to a path, which is whole or absent, and never in the place of an input.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { pbkdf2 } from "node:crypto";
import {
  closeSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { column, converted, folderOf, ids, idsByPath, opened } from "../support/folders.mjs";
import { root, tempDir } from "../support/index.mjs";

/** 12 MB, which an export writes in several steps. */
const LONG_TEXT = `text\n${`${"x".repeat(999)}\n`.repeat(12_000)}`;

const tableOf = async (t, input) => (await opened(t, input)).table();

test("the path's suffix tells the format, unless the options do", async (t) => {
  const [table, folder] = [await tableOf(t, Buffer.from(ids(1, 2))), folderOf({ "old.h5": "old" })];
  const targets = [
    ["a.PARQUET", {}, "parquet"],
    ["old.h5", {}, "hdf5"],
    ["b.data", {}, "csv"],
    ["c.csv", { format: "arrow" }, "arrow"],
    ["saved", { format: "datasets" }, "datasets"],
    ["saved.zip", { format: "datasets" }, "datasets"],
    ["shards.zip", { shardRows: 1 }, "csv"],
  ];
  for (const [name, options, format] of targets) {
    await table.exportTo(pathToFileURL(join(folder, name)), options);
    const copy = await opened(t, join(folder, name));
    assert.deepEqual([copy.format, await column(copy.table())], [format, [1, 2]], name);
  }
  assert.deepEqual(readdirSync(folder).sort(), targets.map(([name]) => name).sort());
  assert.equal(readFileSync(join(folder, "saved.zip"), "latin1").slice(0, 2), "PK");
  for (const name of ["a.csv.gz", "a.csv.zip", "saved"]) {
    await assert.rejects(table.exportTo(join(folder, name)), { code: "argument" });
  }
  const arrays = await opened(t, await table.export({ format: "npy", shardRows: 1 }));
  assert.deepEqual(await column(arrays.table(), "values"), [1, 2]);
});

test("shards go to a Blob as a zip, and keep their split", async (t) => {
  const table = await tableOf(t, folderOf({ "test.csv": ids(1, 2, 3) }));
  const copy = await opened(t, await table.export({ format: "parquet", shardRows: 2 }));
  assert.deepEqual(await idsByPath(copy), { "/test": [1, 2, 3] });
  assert.deepEqual(
    (await copy.table()).shards.map(({ length }) => length),
    [2, 1],
  );
  for (const shardRows of [0, -1, 1.5])
    await assert.rejects(table.export({ shardRows }), { code: "argument" });
});

test("an input is never overwritten, by whatever name", async (t) => {
  const [source, elsewhere] = [folderOf({ "d/0.csv": ids(1), "d/1.csv": ids(2) }), tempDir()];
  const shard = join(source, "d/1.csv");
  symlinkSync(shard, join(elsewhere, "soft.csv"));
  linkSync(shard, join(elsewhere, "hard.csv"));
  const refusal = { code: "argument", message: /is an input/ };
  for (const input of [source, shard, [shard]]) {
    const table = await tableOf(t, input);
    for (const target of [shard, join(elsewhere, "soft.csv"), join(elsewhere, "hard.csv")]) {
      await assert.rejects(table.exportTo(target), refusal);
    }
  }
  await assert.rejects((await tableOf(t, source)).exportTo(source, { shardRows: 1 }), refusal);
  assert.equal(readFileSync(shard, "utf8"), ids(2));
});

test("a folder replaces an empty one, but nothing that has content", async (t) => {
  const [table, folder] = [
    await tableOf(t, Buffer.from(ids(1))),
    folderOf({ "full/x": "x", file: "y" }),
  ];
  mkdirSync(join(folder, "empty"));
  await table.exportTo(join(folder, "empty"), { shardRows: 1 });
  for (const name of ["full", "file", "absent/out"]) {
    await assert.rejects(table.exportTo(join(folder, name), { shardRows: 1 }), {
      code: "argument",
    });
  }
  const left = ["empty", "empty/data-00000-of-00001.csv", "file", "full", "full/x"];
  assert.deepEqual(readdirSync(folder, { recursive: true }).sort(), left);
});

test("a failure or an abort leaves the target as it was, and nothing beside it", async (t) => {
  const whole = await converted(ids(1, 2), "parquet");
  const table = await tableOf(
    t,
    folderOf({ "0.parquet": whole, "1.parquet": Buffer.from(whole).fill(0xff, 4, 30) }),
  );
  const folder = folderOf({ "out.csv": "old" });
  await assert.rejects(table.exportTo(join(folder, "out.csv")), { message: /1\.parquet/ });
  await assert.rejects(table.exportTo(join(folder, "shards"), { shardRows: 1 }), {
    message: /1\.parquet/,
  });

  const controller = new AbortController();
  const onProgress = ({ done }) => done > 0 && controller.abort();
  const options = { shardRows: 1, signal: controller.signal, onProgress };
  await assert.rejects(table.select([0, 1, 0]).exportTo(join(folder, "shards"), options), {
    code: "aborted",
  });
  assert.deepEqual(
    [readdirSync(folder), readFileSync(join(folder, "out.csv"), "utf8")],
    [["out.csv"], "old"],
  );
});

test("a disk that fills up late is an error too, and leaves nothing", () => {
  const folder = folderOf({ "long.csv": LONG_TEXT });
  const script = `
import { open } from "deckle";
const file = await open(process.argv[1] + "/long.csv");
await file.table().exportTo(process.argv[1] + "/out.csv").catch((error) => console.log(error.code, error.message));`;
  // The limits, in KiB, are met by a write in the middle and by the last one.
  for (const limit of [6000, 11_700]) {
    const command = `ulimit -f ${limit}; exec "$0" --input-type=module -e "$1" "$2"`;
    const options = { cwd: root, encoding: "utf8" };
    const { stdout } = spawnSync(
      "bash",
      ["-c", command, process.execPath, script, folder],
      options,
    );
    assert.match(stdout, /^io .*EFBIG/);
    assert.deepEqual(readdirSync(folder), ["long.csv"]);
  }
});

test("an abort while the disk is behind leaves no write for a file that is opened next", async (t) => {
  const folder = folderOf({ "long.csv": LONG_TEXT });
  const table = await tableOf(t, join(folder, "long.csv"));
  // Node's threads for files are kept busy, so each write waits its turn.
  let isBusy = true;
  const occupy = () => promisify(pbkdf2)("", "", 100_000, 32, "sha256");
  const threads = Array.from({ length: 8 }, async () => {
    while (isBusy) await occupy();
  });
  const controller = new AbortController();
  const onProgress = ({ done, total }) => done > total / 2 && setTimeout(() => controller.abort());
  const exporting = table.exportTo(join(folder, "out.csv"), {
    signal: controller.signal,
    onProgress,
  });
  const outcome = await exporting.catch(({ code }) => code);
  const next = openSync(join(folder, "next"), "w");
  isBusy = false;
  await Promise.all(threads);
  await occupy();
  closeSync(next);
  assert.deepEqual([outcome, readFileSync(join(folder, "next")).length], ["aborted", 0]);
});
