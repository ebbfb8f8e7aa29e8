// Each system's files, through its class and as a table.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";
import { CSRBatch, CSRData, HumanData, LabelTensor, open, ready, toList } from "deckle";
import { fromSet } from "../../scripts/conformance/csr.mjs";
import { fromRecord } from "../../scripts/conformance/human.mjs";
import { toIndex } from "../../scripts/conformance/json.mjs";
import { fromTensor } from "../../scripts/conformance/labelled.mjs";
import { fixture, python, pythonJson, root, tempDir, workload } from "../support/index.mjs";

await ready();

function samples(prefix) {
  const names = readdirSync(fixture("samples")).filter(
    (name) => name.startsWith(prefix) && !name.endsWith(".json"),
  );
  assert.ok(names.length > 0);
  return names
    .map((name) => fixture("samples", name))
    .map((path) => ({ path, ...JSON.parse(readFileSync(`${path}.expected.json`, "utf8")) }));
}

async function saved(blob, name) {
  const path = join(tempDir(), name);
  writeFileSync(path, new Uint8Array(await (await blob).arrayBuffer()));
  return path;
}

async function opened(t, input) {
  const file = await open(input);
  t.after(() => file.close());
  return file;
}

/** A Blob that counts the bytes that are asked of it. */
class Watched extends Blob {
  asked = 0;
  slice(start, end) {
    this.asked += end - start;
    return super.slice(start, end);
  }
}

const PACKERS = {
  uint8: (data) => Uint8Array.from(data),
  int64: (data) => BigInt64Array.from(data, BigInt),
  float16: (data) => Uint16Array.from(data, halfBits),
  float32: (data) => Float32Array.from(data),
  float64: (data) => Float64Array.from(data),
};

function halfBits(float) {
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(float))), -14);
  const sign = float < 0 || Object.is(float, -0) ? 0x8000 : 0;
  return sign + ((exponent + 14) << 10) + Math.abs(float) * 2 ** (10 - exponent);
}

/** Compares with an expected file's summary, in which a long array is known by its hash. */
function assertSummary(found, summary) {
  const hashed = (_, value) => {
    if (!value?.dtype || !(value.sha256 || value.data.length > 32)) return value;
    const sha256 =
      value.sha256 ?? createHash("sha256").update(PACKERS[value.dtype](value.data)).digest("hex");
    return { dtype: value.dtype, shape: value.shape, sha256 };
  };
  assert.deepEqual(...[found, summary].map((whole) => JSON.parse(JSON.stringify(whole, hashed))));
}

const flat = (values) => [toList(values)].flat(Number.POSITIVE_INFINITY);

describe("ragged sets", () => {
  for (const { path, layout, stored, summary, selection } of samples("csr_")) {
    const index = toIndex(selection.index);

    test(`${basename(path)} loads whole, in part and as a table`, async (t) => {
      const whole = await CSRData.load(path);
      assertSummary(fromSet(whole), summary.csr);
      assert.deepEqual(fromSet(whole.select(index)), selection.csr);
      assert.deepEqual(fromSet(await CSRData.load(readFileSync(path), { index })), selection.csr);

      const table = await (await opened(t, path)).table().select(index);
      const columns = await Promise.all(table.columns.map(({ name }) => table.read(name)));
      assert.deepEqual(
        columns.map(flat),
        selection.csr.values.map(({ data }) => data),
      );
      assert.deepEqual([...columns[0].pointers], selection.csr.pointers);
      assert.deepEqual(fromSet(await CSRData.load(await table.export())), selection.csr);
    });

    test(`h5py finds ${basename(path)} the same after a save`, async () => {
      const { dtype: fpDtype } = stored.datasets[1] ?? stored.datasets.value_1;
      const copy = await saved((await CSRData.load(path)).save({ layout, fpDtype }), "copy.h5");
      const dump = `import h5py, json, sys
print(json.dumps([{k: [v.dtype.str, v[()].tolist()] for k, v in h5py.File(p).items()} for p in sys.argv[1:]]))`;
      assert.deepEqual(...pythonJson(dump, [copy, path]));
    });
  }

  test("a partial load reads little of the file", async () => {
    const pointers = Float64Array.from({ length: 200_001 }, (_, k) => 20 * k);
    const set = new CSRData(pointers, [Float32Array.from({ length: 4_000_000 }, (_, k) => k)]);
    const blob = new Watched([await set.save()]);
    assert.ok((await CSRData.load(blob, { index: [-1, 5] })).equals(set.select([-1, 5])));
    assert.ok(blob.asked > 0 && blob.asked < blob.size / 10, `${blob.asked} of ${blob.size} bytes`);
  });

  test("a set without groups or columns survives its file", async () => {
    for (const set of [new CSRData([0]), new CSRData([0, 0], [new Float32Array(0)])]) {
      assert.ok((await CSRData.load(await set.save())).equals(set));
      assert.ok((await CSRData.load(await CSRBatch.fromList([set]).save())) instanceof CSRBatch);
    }
  });

  test("a set inside a hierarchy loads by its path, and the hierarchy does not", async () => {
    const path = fixture("samples/nag_v3.h5");
    const cluster = await CSRData.load(path, { path: "level_1/_cluster_/sub" });
    const parents = await LabelTensor.load(path, { path: "level_0/super_index" });
    assert.deepEqual([...cluster.toSuperIndex()], toList(parents.values));
    await assert.rejects(CSRData.load(path), { code: "format", message: /Give the set's path/ });
    await assert.rejects(cluster.save({ layout: 3 }), {
      code: "argument",
      message: /"2.1" or "3"/,
    });
  });
});

describe("labelled tensors", () => {
  for (const { path, summary, selection } of samples("label_tensor")) {
    const index = toIndex(selection.index);

    test(`${basename(path)} loads, saves and exports`, async (t) => {
      const whole = await LabelTensor.load(path);
      assertSummary(fromTensor(whole), summary);
      assert.deepEqual(fromTensor(whole.get(index).extract(selection.labels)), selection.tensor);
      assert.deepEqual(await LabelTensor.load(await whole.save()), whole);

      const table = await (await opened(t, path)).table();
      assert.deepEqual(
        [table.layout, table.columns[0].axes.at(-1).labels],
        ["label-tensor", whole.labels],
      );
      const some = await table.select(index).extract(selection.labels);
      assert.deepEqual(flat(await some.read("u")), flat(whole.get(index).extract("u").values));
      const exported = await some.export({ onWarning: assert.fail });
      assert.deepEqual(fromTensor(await LabelTensor.load(exported)), selection.tensor);
      assert.deepEqual(
        await LabelTensor.load(await table.select([5, 0]).export()),
        whole.get([5, 0]),
      );
    });
  }

  test("check finds a repeated label", async (t) => {
    const file = await opened(
      t,
      await new LabelTensor([[1, 2]], ["x", "y"]).extract(["x", "x"]).save(),
    );
    assert.deepEqual(await file.check(), [
      { code: "repeated-names", path: "/", message: 'The label "x" repeats on axis 1.' },
    ]);
  });

  test("labels that do not fit the shape are a finding, and stop a load", async (t) => {
    const bytes = Buffer.from(
      await (await new LabelTensor([[1, 2]], ["x", "y"]).save()).arrayBuffer(),
    );
    const rewrite = `import sys, zipfile
source, target = zipfile.ZipFile(sys.argv[1]), zipfile.ZipFile(sys.argv[2], "w")
for name in source.namelist():
    target.writestr(name, source.read(name).replace(b"X\\x01\\0\\0\\0y", b""))
target.close()`;
    const broken = join(tempDir(), "broken.pt");
    python(rewrite, [await saved(new Blob([bytes]), "sound.pt"), broken]);
    assert.deepEqual(
      (await (await opened(t, broken)).check()).map(({ code }) => code),
      ["length-mismatch"],
    );
    await assert.rejects(LabelTensor.load(broken), {
      code: "corrupt",
      message: /do not fit the shape/,
    });
  });
});

describe("human records", () => {
  const assertCuts = (cuts) => python(join(root, "tests/support/human.py"), [JSON.stringify(cuts)]);

  for (const { path, summary, selection } of samples("human_")) {
    const { start, stop, step, record } = selection;

    test(`${basename(path)} loads, and is a sound table of frames`, async (t) => {
      const whole = await HumanData.load(path, { kind: summary.kind });
      assertSummary(fromRecord(whole), summary);
      assert.deepEqual(fromRecord(whole.getSlice(start, stop, step)), record);
      assert.deepEqual(await HumanData.load(await whole.save()), whole);

      const file = await opened(t, path);
      assert.deepEqual(file.tables, [
        { path: "/", layout: "humandata", length: summary.num_frames },
      ]);
      assert.deepEqual(await file.check(), []);
      const table = await file.table().select({ start, stop, step });
      const cut = Object.entries(record.fields)
        .filter(([key]) => !/^misc|^config|_mask|_convention/.test(key))
        .flatMap(([key, value]) =>
          value.dict
            ? Object.entries(value.dict).map(([name, entry]) => [`${key}/${name}`, entry])
            : [[key, value]],
        );
      assert.deepEqual(
        table.columns.map(({ name }) => name),
        cut.map(([name]) => name),
      );
      for (const [name, { data, list }] of cut)
        assert.deepEqual(flat(await table.read(name)), data ?? list, name);
      if (/multi/.test(path)) {
        assert.deepEqual(
          [...(await table.read("smpl/betas")).pointers.slice(1)],
          record.frame_range.map(([, end]) => end),
        );
      }
    });
  }

  for (const path of [...samples("human_").map(({ path }) => path), workload("people.npz")]) {
    test(`NumPy finds the chosen frames of ${basename(path)} in exports and saves`, async (t) => {
      const [table, whole] = [await (await opened(t, path)).table(), await HumanData.load(path)];
      const cuts = [];
      for (const frames of [[7, 0, 2, 3, 7], []]) {
        for (const format of ["npz", "pkl"]) {
          const blobs = [
            table.select(frames).export({ format, onWarning: assert.fail }),
            whole.select(frames).save({ format }),
          ];
          for (const blob of blobs) cuts.push([path, await saved(blob, `cut.${format}`), frames]);
        }
      }
      assertCuts(cuts);
    });
  }

  test("an export of some columns keeps their masks and ranges", async (t) => {
    const table = await (await opened(t, fixture("samples/human_multi.npz"))).table();
    const record = await HumanData.load(
      await table.select([1, 3]).extract(["keypoints2d", "meta/gender"]).export(),
    );
    assert.deepEqual(
      [record.get("keypoints2d").shape, toList(record.frameRange)],
      [
        [5, 190, 3],
        [
          [0, 2],
          [2, 5],
        ],
      ],
    );
    assert.deepEqual([record.has("smpl"), Object.keys(record.get("meta"))], [false, ["gender"]]);
  });

  /** An npz of three frames and four people, with some entries replaced. */
  function make(changes) {
    const path = join(tempDir(), "people.npz");
    python(
      `import sys, numpy as np
entries = dict(__data_len__=3, __instance_num__=4, __keypoints_compressed__=True,
    frame_range=[[0, 2], [2, 2], [2, 4]], image_path=["a", "b", "c"], bbox_xywh=np.zeros((4, 5)),
    keypoints2d=np.zeros((4, 2, 3)), keypoints2d_mask=[1, 0, 1])
np.savez_compressed(sys.argv[1], **(entries | dict(${changes})))`,
      [path],
    );
    return path;
  }

  for (const [changes, code, path, message] of [
    ["frame_range=[[0, 1], [1, 1], [2, 4]]", "ranges-gap", "/frame_range", /in row 2/],
    [
      "frame_range=[[0, 1], [1, 1], [1, 3]]",
      "ranges-gap",
      "/frame_range",
      /end at 3, but there are 4/,
    ],
    ["frame_range=[[0, 3], [3, 3], [2, 4]]", "ranges-overlap", "/frame_range", /in row 2/],
    ["frame_range=[[0, 2], [2, 2], [2, 9]]", "ranges-overrun", "/frame_range", /in row 2/],
    ["frame_range=[[0, 2], [2, 1], [2, 4]]", "ranges-fall", "/frame_range", /in row 1/],
    [
      "smpl={'betas': np.zeros((5, 10))}",
      "length-mismatch",
      "/smpl/betas",
      /5 rows, but there are 4/,
    ],
    ["image_path=['a']", "length-mismatch", "/image_path", /3 frames/],
    ["__data_len__=7", "length-mismatch", "/__data_len__", /says 7/],
    ["keypoints2d_mask=[1, 1, 1]", "mask", "/keypoints2d", /keeps 3 joints/],
    ["keypoints2d_mask=[1, 0, 2]", "mask", "/keypoints2d", /a 0 or a 1/],
    ["keypoints2d_mask=None", "mask", "/keypoints2d", /missing/],
  ]) {
    test(`check finds ${changes}`, async (t) => {
      const file = await opened(t, make(changes));
      const findings = await file.check();
      assert.deepEqual(
        findings.map((finding) => [finding.code, finding.path]),
        [[code, path]],
      );
      assert.match(findings[0].message, message);
      assert.deepEqual((await file.read("bbox_xywh")).shape, [4, 5]);
    });
  }

  test("an export warns of what it could not cut, or that will be misread", async (t) => {
    const table = await (await opened(t, make("smpl={'betas': np.zeros((5, 10))}"))).table();
    const warnings = [];
    await table
      .select([0, 1])
      .export({ onWarning: ({ code, path }) => warnings.push([code, path]) });
    assert.deepEqual(warnings, [
      ["length-mismatch", "/smpl/betas"],
      ["ambiguous", "/image_path"],
    ]);
  });

  test("a list that is no array is cut too", async (t) => {
    const path = make("meta={'note': [1, 'two', None, {'four': 4}]}");
    const exported = await (await opened(t, path)).table().select(2).export();
    for (const record of [await HumanData.load(exported), (await HumanData.load(path)).select(2)]) {
      assert.deepEqual(record.get("meta"), { note: [null, { four: 4 }] });
    }
  });

  test("opening reads neither big arrays nor big dictionaries", async (t) => {
    const noise = "np.random.default_rng(0).random((4, 200_000))";
    const blob = new Watched([readFileSync(make(`vertices=${noise}, smpl={'betas': ${noise}}`))]);
    assert.equal((await opened(t, blob)).tables[0].length, 3);
    assert.ok(blob.asked > 0 && blob.asked < blob.size / 10, `${blob.asked} of ${blob.size} bytes`);
  });

  test("a save refuses what could not be read back", async () => {
    const record = await HumanData.load(make("keypoints2d_mask=None"));
    await assert.rejects(record.save(), { message: /needs the mask "keypoints2d_mask"/ });
    await assert.rejects(new HumanData().save({ format: "csv" }), { code: "argument" });
    await assert.rejects(HumanData.load(fixture("samples/label_tensor.pt")), { code: "format" });
  });
});
