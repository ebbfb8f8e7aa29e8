import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open, peek } from "deckle";
import { fixture, tempDir } from "../support/index.mjs";
import { reference } from "../support/plain.mjs";

const ROWS = 60_000;
const records = Array.from({ length: ROWS }, (_, row) => ({
  id: row === 50 ? "late" : row,
  text: `数据, "${Math.sin(row)}"\nand more`,
}));
const csv = ["id,text", ...records.map(({ id, text }) => `${id},"${text.replaceAll('"', '""')}"`)]
  .map((line) => `${line}\r\n`)
  .join("");

/** A reader of some bytes, which counts those that it is asked for. */
function counting(bytes) {
  const reader = {
    size: bytes.length,
    given: 0,
    read(start, end) {
      reader.given += end - start;
      return new Uint8Array(bytes.subarray(start, end));
    },
  };
  return reader;
}

const TEXTS = {
  CSV: Buffer.from(csv),
  "CSV in UTF-16": Buffer.from(`\ufeff${csv}`, "utf16le"),
  "gzipped CSV": gzipSync(csv, { level: 0 }),
  "JSON Lines": Buffer.from(records.map((record) => JSON.stringify(record)).join("\n")),
  "a JSON array on one line": Buffer.from(JSON.stringify(records)),
};

for (const [name, bytes] of Object.entries(TEXTS)) {
  test(`the first rows of ${name} have their own dtypes, and the rest is not read`, async () => {
    const reader = counting(bytes);
    const encoding = name.includes("UTF-16") ? "utf-16le" : undefined;
    const first = await peek(reader, { rows: 50, encoding });
    assert.deepEqual(await first.rows(), records.slice(0, 50));
    assert.equal(first.columns[0].dtype, "int64");
    assert.ok(reader.given < bytes.length / 3, `${reader.given} of ${bytes.length} bytes`);
    await first.close();

    for (const rows of [0, 51, 9000, ROWS + 1]) {
      const more = await peek(bytes, { rows, encoding });
      assert.equal(more.length, Math.min(rows, ROWS));
      const last = rows && records[more.length - 1];
      assert.deepEqual(await more.rows(-1), rows ? [{ ...last, id: `${last.id}` }] : []);
      await more.close();
    }
  });
}

test("a fault after the rows is not met, and one within them is", async () => {
  const broken = Buffer.from(`${'{"a": 1}\n'.repeat(5)}{"a": oops\n${'{"a": 1}\n'.repeat(40_000)}`);
  const first = await peek(broken, { rows: 5 });
  assert.equal(first.length, 5);
  await first.close();
  await assert.rejects(peek(broken, { rows: 6 }), { code: "corrupt", message: /Line 6/ });
  await assert.rejects(peek(broken, { rows: -1 }), { code: "argument" });
});

test("any other format gives the first rows of its table, and closing ends the file", async () => {
  for (const [name, path] of [["nag_v3.h5", "/level_1"], ["human_multi.npz"], ["sentences.tsv"]]) {
    const [file, first] = [
      await open(fixture("samples", name)),
      await peek(fixture("samples", name), { rows: 3, path }),
    ];
    const expected = await file.table(path).apply(first.steps);
    assert.deepEqual(
      [first.columns, await first.rows()],
      [expected.columns, await expected.rows()],
    );
    assert.deepEqual([first.length, first.format, first.notes], [3, file.format, file.notes]);
    const derived = await first.select(0);
    await Promise.all([first.close(), file.close()]);
    await assert.rejects(derived.rows(), { code: "closed" });
  }
});

test("a large HumanData file's bodies are not inflated, and a note says so", async () => {
  const path = join(tempDir(), "people.npz");
  const script = `
rng = np.random.default_rng(0)
smpl = {"betas": rng.random((20_000, 10)), "body_pose": rng.random((20_000, 23, 3))}
np.savez_compressed(sys.argv[1], __key_strict__=False, __data_len__=20_000, bbox_xywh=rng.random((20_000, 5)), smpl=smpl)`;
  reference(script, [path]);
  const reader = counting(readFileSync(path));
  const [first, file] = [await peek(reader), await open(path)];
  assert.deepEqual(await first.rows(), await file.table().extract("bbox_xywh").rows(0, 100));
  assert.ok(reader.given < reader.size / 4);
  assert.equal(first.notes[0].code, "omitted-columns");
  assert.match(first.notes[0].message, /smpl/);
  await Promise.all([first.close(), file.close()]);
});

test("a class folder's metadata is read whole", async () => {
  const folder = tempDir();
  const script = `
from PIL import Image
for row in range(6):
    Image.new("L", (2, 2), row).save(f"{sys.argv[1]}/{row}.png")
with open(f"{sys.argv[1]}/metadata.csv", "w") as file:
    file.write("file_name,score\\n" + "".join(f"{row}.png,{row}\\n" for row in range(6)))`;
  reference(script, [folder]);
  const first = await peek(folder, { rows: 2 });
  assert.deepEqual([first.length, first.notes], [2, []]);
  await first.close();
});
