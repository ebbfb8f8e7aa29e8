// What a file is, is told from its content: it is unwrapped, opened, or refused by name.
import assert from "node:assert/strict";
import { openAsBlob, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open, toList } from "deckle";
import { corpus, needsCorpus, tempDir } from "../support/index.mjs";
import { run, withFile } from "./python-formats/describe.mjs";

const bytes = (text) => Buffer.from(text, "latin1");

/** Checks that a file is refused with its kind's name, and then a sentence of advice. */
function assertNamed(input, name) {
  return assert.rejects(open(input), ({ code, message }) => {
    assert.match(code, /^(format|unsupported)$/);
    assert.match(message, name);
    assert.match(message, /\. [A-Z].+\.$/);
    return true;
  });
}

test("files of other libraries are refused by name", async () => {
  const folder = tempDir();
  run("foreign.py", folder);
  const kinds = [
    [/joblib$/, /joblib/],
    [/bz2$/, /bzip2/],
    [/xz$/, /xz/],
    [/lz4$/, /lz4/],
    [/zlib$/, /zlib/],
    [/mat$/, /MATLAB 5/],
    [/nc$/, /netCDF-3/],
    [/orc$/, /ORC/],
    [/sqlite$/, /SQLite/],
    [/xlsx$/, /Excel/],
    [/idx/, /idx/],
    [/tfrecord$/, /TFRecord/],
    [/jpg$/, /JPEG/],
    ...["png", "gif", "tiff", "bmp", "webp", "pdf", "wav"].map((suffix) => [
      new RegExp(`${suffix}$`),
      new RegExp(suffix, "i"),
    ]),
  ];
  for (const name of readdirSync(folder)) {
    await assertNamed(join(folder, name), kinds.find(([file]) => file.test(name))[1]);
  }
});

test("other signatures are refused by name", async () => {
  for (const [start, name] of [
    ["PARE\x15\0\x15", /encrypted Parquet/],
    ["Obj\x01\x04\x14avro.codec", /Avro/],
    ["GGUF\x03\0\0\0", /GGUF/],
    ["fLaC\0\0\0\x22", /FLAC/],
    ["ID3\x04\0\0", /MP3/],
    ["\0\0\0\x20ftypisom", /MP4/],
    ["version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n", /Git LFS/],
  ]) {
    await assertNamed(bytes(start), name);
  }
});

test("the corpus's foreign files are refused by name", needsCorpus, async () => {
  for (const [name, kind] of Object.entries({
    "digits.joblib": /joblib/,
    "digits.tfrecord": /TFRecord/,
    "digits_v5.mat": /MATLAB 5/,
    "era5_like_v3.nc": /netCDF-3/,
    "train-images-idx3-ubyte.gz": /idx/,
  })) {
    await assertNamed(corpus("libraries", name), kind);
  }
});

test("text that starts like a signature is text", async () => {
  const words = "ORCID PARENT PAR1 ARROW1 ID3 GIF8 GRIB BMI x^2 BZh FEA1 ZF0x OggS $FL2 GGUF";
  for (const word of words.split(" ")) {
    const rows = await withFile(bytes(`${word},b\n1,2\n`), (file) => file.table().rows());
    assert.deepEqual(rows, [{ [word]: 1, b: 2 }]);
  }
});

const zstd = tempDir();
run("zstd_files.py", zstd);

test("text in zstd is unwrapped, in one frame or several", async () => {
  for (const name of ["one.jsonl.zst", "frames.jsonl.zst", "one.csv.zst"]) {
    const path = join(zstd, name);
    for (const input of [path, await openAsBlob(path), gzipSync(readFileSync(path))]) {
      await withFile(input, async (file) => {
        assert.equal(file.tables[0].length, 20_000);
        assert.deepEqual(await file.table().select([19_999, 0, 9001]).rows(), [
          { id: 19_999, word: "é0" },
          { id: 0, word: "é0" },
          { id: 9001, word: "é6" },
        ]);
      });
    }
  }
});

test("zstd that is longer than what is kept of it reads in any order", async () => {
  for (const name of ["one.npy.zst", "frames.npy.zst"]) {
    await withFile(await openAsBlob(join(zstd, name)), async (file) => {
      for (const row of [2999, 1500, 2200, 0]) {
        assert.deepEqual(toList(await file.read("/", [row])), [Array(1000).fill(row)]);
      }
    });
  }
});

test("zstd that is cut off or damaged says so", async () => {
  const whole = readFileSync(join(zstd, "one.csv.zst"));
  for (const length of [5, 100, whole.length - 1]) {
    await assert.rejects(open(whole.subarray(0, length)), { code: "truncated" });
  }
  await assert.rejects(open(Buffer.concat([whole, bytes("something else")])), { code: "corrupt" });
  // One raw block, and a checksum that is not its own.
  const frame = bytes("\x28\xb5\x2f\xfd\x24\x04\x21\0\0a\n1\n\0\0\0\0");
  await assert.rejects(open(frame), { code: "corrupt", message: /checksum/ });
});
