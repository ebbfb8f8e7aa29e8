// Zarr over HTTP, and stores that are stale, damaged or too large.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { DeckleError, open } from "deckle";
import { tempDir } from "../support/index.mjs";
import { bucket, listed, run } from "./zarr/support.mjs";

const folder = tempDir();
run("stores.py", folder);
const server = await bucket(folder);
after(server.close);

const upTo = (length) => Array.from({ length }, (_, number) => number);
const SMALL = [...upTo(8), -1, -1, -1, -1];

async function within(input, work) {
  const file = await open(input);
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

const read = (input, ...args) => within(input, (file) => listed(file.read(...args)));

function copyOf(name) {
  const copy = join(tempDir(), name);
  cpSync(join(folder, name), copy, { recursive: true });
  return copy;
}

test("the first 100 rows of a consolidated array take at most 5 requests", async () => {
  for (const name of ["long-2", "long-3", "long-plain", "long-sharded"]) {
    server.requests.length = 0;
    const rows = await read(`${server.url}${name}.zarr`, "x", { stop: 100 });
    assert.deepEqual(
      rows.map(([first]) => first),
      upTo(100),
    );
    assert.ok(server.requests.length <= 5, JSON.stringify(server.requests));
  }
});

test("of a shard, only the index and the needed chunks are fetched", async () => {
  server.requests.length = 0;
  const rows = await read(`${server.url}long-sharded.zarr`, "x", [11_000, 39_999], { axes: [0] });
  assert.deepEqual(rows.flat(), [11_000, 39_999]);
  const lengths = server.requests.slice(1).map(({ range }) => {
    const [start, last] = range.match(/\d+/g).map(Number);
    return last + 1 - start;
  });
  const bothShards = 2 * readFileSync(join(folder, "long-sharded.zarr/x/c/0/0")).length;
  assert.ok(lengths.reduce((sum, len) => sum + len) < bothShards / 2, `${lengths}`);
});

test("a failed fetch is an error, and only an absent chunk is the fill value", async () => {
  for (const status of [403, 500]) {
    await within(`${server.url}small-3.zarr`, async (file) => {
      server.refusals.set("/small-3.zarr/a/c/1", status);
      await assert.rejects(file.read("a"), { code: "network", message: new RegExp(status) });
      server.refusals.clear();
      assert.deepEqual(await listed(file.read("a")), SMALL);
    });
  }
});

for (const version of [2, 3]) {
  test(`a group of version ${version} that cannot be listed opens by path`, () =>
    within(`${server.url}loose-${version}.zarr`, async (file) => {
      assert.deepEqual(
        file.notes.map(({ code }) => code),
        ["unlisted"],
      );
      await assert.rejects(file.list("inner"), /cannot be listed/);
      assert.deepEqual(await listed(file.read("inner/b")), SMALL);
      assert.deepEqual(await listed(file.table("a").read("values")), SMALL);
      await assert.rejects(file.read("absent"), { code: "not-found" });
    }));

  test(`the root of version ${version} may be an array`, async () => {
    for (const place of [`${folder}/`, server.url]) {
      assert.deepEqual(await read(`${place}lone-${version}.zarr`, "/"), upTo(6));
    }
  });

  test(`stale consolidated metadata of version ${version} is noted and not used`, async () => {
    const isStale = (file) => file.notes.some(({ code }) => code === "stale-metadata");
    assert.equal(await within(join(folder, `small-${version}.zarr`), isStale), false);
    assert.equal(await within(join(folder, `stale-${version}.zarr`), isStale), true);
    assert.deepEqual(await read(join(folder, `stale-${version}.zarr`), "a"), [...SMALL, 5]);
  });
}

test("a read of more chunks than one step takes is whole", async () => {
  assert.deepEqual(await read(join(folder, "many.zarr"), "/"), upTo(1100));
});

test("an unknown codec is named, and spoils only its own array", () =>
  within(join(folder, "bz2.zarr"), async (file) => {
    await assert.rejects(file.read("odd"), { code: "unsupported", message: /"bz2"/ });
    assert.deepEqual(await listed(file.read("a")), SMALL);
    assert.deepEqual(
      (await file.check()).map(({ path }) => path),
      ["/odd"],
    );
  }));

test("an array that was never written can be read, but not filled in by an export", () =>
  within(join(folder, "vast.zarr"), async (file) => {
    assert.deepEqual(await listed(file.read("/", [999_999], { axes: [[5]] })), [[0]]);
    for (const format of ["zarr", "hdf5"]) {
      await assert.rejects(file.table().export({ format }), { code: "limit" });
    }
  }));

test("a chunk that is cut short is an error that names it", async () => {
  const store = copyOf("victim.zarr");
  for (const name of ["zstd", "blosc", "plain", "sharded", "text"]) {
    const path = join(store, name, "c/1");
    const bytes = readFileSync(path);
    for (const length of [bytes.length - 1, 9, 0]) {
      writeFileSync(path, bytes.subarray(0, length));
      const expected = { code: /corrupt|truncated/, message: new RegExp(`"${name}/c/1"`) };
      await assert.rejects(read(store, name), expected, `${name} at ${length}`);
    }
  }
});

test("damage to a shard's index is found by its checksum", async () => {
  const store = copyOf("victim.zarr");
  const bytes = readFileSync(join(store, "sharded/c/0"));
  bytes[bytes.length - 20] ^= 1;
  writeFileSync(join(store, "sharded/c/0"), bytes);
  await assert.rejects(read(store, "sharded"), { code: "corrupt", message: /checksum/ });
});

test("damaged metadata is an error of that array alone", async () => {
  const store = copyOf("victim.zarr");
  const path = join(store, "sharded/zarr.json");
  const text = readFileSync(path, "utf8");
  const grid = (chunk_shape) => ({ name: "regular", configuration: { chunk_shape } });
  const changes = [
    ...[[-1], [1e30], [2, 3], "600", null].map((shape) => ({ shape })),
    ...[[0], [250], [2 ** 40 * 100], []].map((shape) => ({ chunk_grid: grid(shape) })),
    ...[1.5, 2 ** 40, "NaN", [1, 2], {}].map((fill_value) => ({ fill_value })),
    ...[null, [{}], [{ name: "vlen-utf8" }]].map((codecs) => ({ codecs })),
    ...["int128", 4, { name: "raw_bytes" }].map((data_type) => ({ data_type })),
    { chunk_key_encoding: { name: "default", configuration: { separator: "/../" } } },
    { storage_transformers: [{ name: "other" }] },
    { extra: { must_understand: true } },
    { zarr_format: 4 },
    { node_type: "link" },
  ];
  const documents = changes.map((change) => JSON.stringify({ ...JSON.parse(text), ...change }));
  for (const document of [...documents, "", text.slice(0, -9), `{"a":${"[".repeat(9999)}`]) {
    writeFileSync(path, document);
    await within(store, async (file) => {
      await assert.rejects(file.read("sharded"), { code: /corrupt|limit|unsupported/ }, document);
      assert.deepEqual(await listed(file.read("plain", { stop: 3 })), upTo(3));
    });
  }
});

test("no changed byte of a chunk causes a trap", async () => {
  const store = copyOf("victim.zarr");
  const names = ["zstd", "blosc", "sharded", "text"];
  const originals = names.map((name) => readFileSync(join(store, name, "c/0")));
  for (let position = 0; position < 60; position++) {
    names.forEach((name, number) => {
      const bytes = Buffer.from(originals[number]);
      bytes[position % bytes.length] ^= 0x95;
      writeFileSync(join(store, name, "c/0"), bytes);
    });
    await within(store, async (file) => {
      for (const name of names) {
        await file.read(name).catch((error) => {
          assert.ok(error instanceof DeckleError);
          assert.match(error.code, /corrupt|truncated|unsupported/, error.message);
        });
      }
    });
  }
});
