import assert from "node:assert/strict";
import { File } from "node:buffer";
import {
  appendFileSync,
  copyFileSync,
  openAsBlob,
  readFileSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join, relative } from "node:path";
import { mock, test } from "node:test";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { DeckleError, open } from "deckle";
import { python, root, tempDir, workload } from "../support/index.mjs";
import { assertIsSample, endlessFile, ITEMS, ROWS, SAMPLE } from "../support/ragged.mjs";

const bytes = new Uint8Array(readFileSync(SAMPLE));

/** A Blob that shows each slice to `onRead`, and waits for it. */
function watchedBlob(contents, onRead) {
  const blob = new Blob([contents]);
  blob.slice = (start, end) => ({
    async arrayBuffer() {
      await onRead(start, end);
      return new Blob([contents.subarray(start, end)]).arrayBuffer();
    },
  });
  return blob;
}

const INPUTS = {
  "a path": () => SAMPLE,
  "a relative path": () => relative(".", SAMPLE),
  "a file: URL": () => pathToFileURL(SAMPLE),
  "a reader": () => ({ size: bytes.length, read: async (start, end) => bytes.slice(start, end) }),
  "a Buffer": () => Buffer.from(bytes),
  "an ArrayBuffer": () => bytes.slice().buffer,
  "an ArrayBuffer of another realm": () =>
    runInNewContext("new Uint8Array(b).buffer", { b: bytes }),
  "a view into a larger buffer": () => Uint8Array.from([7, 7, 7, ...bytes, 7]).subarray(3, -1),
  "a Blob": () => new Blob([bytes]),
  "a File": () => new File([bytes], "groups.bin"),
  "a Blob on disk": () => openAsBlob(SAMPLE),
};

for (const [name, make] of Object.entries(INPUTS)) {
  test(`opens ${name}`, async () => {
    const file = await open(await make());
    assert.equal(file.format, "hdf5");
    await assertIsSample(file);
    await file.close();
  });
}

test("names what is wrong with an input", async () => {
  const folder = tempDir();
  writeFileSync(join(folder, "empty.h5"), "");
  for (const [input, code, message] of [
    [join(folder, "absent.h5"), "not-found", /no file ".*absent\.h5"/],
    [folder, "empty", /"empty.h5"/],
    [join(folder, "empty.h5"), "empty", /empty/],
    [bytes.subarray(0, 5000), "truncated", /truncated/i],
    [undefined, "argument", /not Undefined/],
    [[1, 2], "argument", /not Number/],
    [Promise.resolve(bytes), "argument", /not Promise/],
    ["s3://bucket/groups.h5", "argument", /https:/],
  ]) {
    await assert.rejects(open(input), { name: "DeckleError", code, message });
  }
});

test("names what is wrong with options", async () => {
  for (const [options, message] of [
    ["groups.h5", /must be an object/],
    [{ signal: new AbortController() }, /controller\.signal/],
    [{ onProgress: true }, /onProgress/],
    [{ wasm: "deckle.wasm" }, /\{ core, arrow \}/],
  ]) {
    await assert.rejects(open(SAMPLE, options), { code: "argument", message });
  }
});

test("takes the wasm as a path, a URL, bytes or a module", async () => {
  const path = join(root, "dist/deckle.wasm");
  const wasm = readFileSync(path);
  for (const core of [path, pathToFileURL(path), wasm, await WebAssembly.compile(wasm)]) {
    const file = await open(bytes, { wasm: { core } });
    await assertIsSample(file);
    await file.close();
  }
  await assert.rejects(open(bytes, { wasm: { core: SAMPLE } }), {
    code: "io",
    message: /wasm could not be loaded from .*csr_data\.h5/,
  });
});

test("reads only a part of a file to give a part of it", async () => {
  const contents = readFileSync(workload("csr.h5"));
  let read = 0;
  const file = await open(watchedBlob(contents, (start, end) => (read += end - start)));
  assert.equal((await file.table().rows(0, 10)).length, 10);
  assert.ok(read < contents.length / 2, `read ${read} of ${contents.length} bytes`);
  await file.close();
});

test("refuses to read a file that has changed", async () => {
  const path = join(tempDir(), "groups.h5");
  copyFileSync(SAMPLE, path);
  const file = await open(path);
  appendFileSync(path, "more");
  await assert.rejects(file.read("/0"), { code: "changed" });
  await file.close();
});

for (const [name, inputOf] of [
  ["a path", (path) => path],
  ["a Blob on disk", openAsBlob],
]) {
  test(`${name} that is rewritten during one read gives no mixed values`, async () => {
    const path = join(tempDir(), "dense.npy");
    python("import sys, numpy\nnumpy.save(sys.argv[1], numpy.ones(3_000_000))", [path]);
    // Written long ago, whatever the grain of the file system's clock.
    utimesSync(path, 0, 0);
    const file = await open(await inputOf(path));
    const zeros = readFileSync(path).fill(0, 128);
    const onProgress = mock.fn(
      () => {},
      () => writeFileSync(path, zeros, { flag: "r+" }),
      { times: 1 },
    );
    await assert.rejects(file.read("/", null, { onProgress }), { code: "changed" });
    await file.close();
  });
}

test("a signal stops a read that waits for bytes, and the file stays usable", async () => {
  const controller = new AbortController();
  let onRead = () => {};
  const file = await open(watchedBlob(readFileSync(workload("csr.h5")), () => onRead()));
  onRead = () => new Promise(() => controller.abort("enough"));
  await assert.rejects(file.read("/1", null, { signal: controller.signal }), (error) => {
    assert.ok(error instanceof DeckleError);
    assert.deepEqual([error.code, error.cause], ["aborted", "enough"]);
    return true;
  });
  onRead = () => {};
  assert.equal((await file.read("/1")).shape[1], 3);
  await file.close();
});

test("a long scan reports progress, and lets other calls, timers and its signal through", async () => {
  const file = await open(endlessFile());
  const controller = new AbortController();
  const reports = [];
  const table = await file.table("/x");
  const scan = table.stats(table.columns[0].name, {
    signal: controller.signal,
    onProgress: (progress) => reports.push(progress),
  });
  while (reports.length < 2) await new Promise((resolve) => setTimeout(resolve, 1));
  assert.deepEqual((await file.read("/x", -1)).data, Float32Array.of(1.5));
  controller.abort();
  await assert.rejects(scan, { code: "aborted" });
  assert.ok(reports[0].done < reports.at(-1).done && reports.at(-1).done < reports[0].total);
  await file.close();
});

test("what onProgress throws ends the call", async () => {
  const file = await open(endlessFile());
  const mistake = new Error("mine");
  const onProgress = () => assert.fail(mistake);
  await assert.rejects(file.check({ values: true, onProgress }), (error) => error === mistake);
  await file.close();
});

test("a signal that has already fired stops open", async () => {
  await assert.rejects(open(SAMPLE, { signal: AbortSignal.abort() }), { code: "aborted" });
});

test("an index may be reused as soon as it has been passed", async () => {
  const file = await open(SAMPLE);
  const table = await file.table();
  const index = Int32Array.from(ROWS);
  const selected = table.select(index);
  index.fill(2);
  assert.deepEqual(
    [...(await selected.sizes())],
    ITEMS.map((items) => items.length),
  );
  await file.close();
});

test("a reader is asked for little, and may use one buffer for every answer", async () => {
  const path = workload("csr.h5");
  const [whole, buffer] = [readFileSync(path), Buffer.alloc(1 << 22)];
  let asked = 0;
  const read = (start, end) => {
    asked += end - start;
    return buffer.subarray(0, whole.copy(buffer, 0, start, end));
  };
  const files = [await open({ size: whole.length, read }), await open(path)];
  const [given, stored] = await Promise.all(
    files.map((file) => file.table().select([1999, 0, 900]).rows()),
  );
  assert.deepEqual(given, stored);
  assert.ok(asked < whole.length / 2, `${asked} of ${whole.length} bytes`);
  await Promise.all(files.map((file) => file.close()));
});

test("a reader's wrong answers are errors that say which call gave them", async () => {
  const size = bytes.length;
  const cases = [
    [{ size, read: () => bytes.subarray(1) }, "io", /^read\(0, \d+\) gave \d+ bytes in place of/],
    [{ size, read: () => "text" }, "io", /must give a Uint8Array/],
    [{ size, read: () => Promise.reject(new Error("offline")) }, "io", /failed: offline/],
    [{ size: -1, read: () => bytes }, "argument", /whole number of bytes/],
  ];
  for (const [reader, code, message] of cases)
    await assert.rejects(open(reader), { code, message });
});

test("readers have names as files do, in a list and in a folder", async () => {
  const csv = new TextEncoder().encode("id,label\n1,cat\n");
  const reader = { size: csv.length, read: (start, end) => csv.subarray(start, end) };
  const names = ["train-0.csv", "test-0.csv"];
  for (const naming of [(name) => ({ name }), (name) => ({ webkitRelativePath: `pets/${name}` })]) {
    const file = await open(names.map((name) => ({ ...reader, ...naming(name) })));
    assert.deepEqual((await file.table("/test")).shards, [{ name: "test-0.csv", length: 1 }]);
    await file.close();
  }
});
