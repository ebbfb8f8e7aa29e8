import assert from "node:assert/strict";
import { openAsBlob, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, toList } from "deckle";
import { fixture, python, tempDir, torch } from "../support/index.mjs";
import { assertHolds, run, withFile } from "./python-formats/describe.mjs";

const folder = tempDir();
const sweep = run("sweep.py", folder);

const bytes = (text) => Buffer.from(text, "latin1");
const listed = async (file, ...args) => toList(await file.read(...args));
const places = (findings) => findings.map(({ code, path }) => `${code} ${path}`);
const range = (length, at = (position) => position) => Array.from({ length }, (_, i) => at(i));

/** Runs Python that writes to `path`, and gives that path. */
function written(script) {
  const path = join(tempDir(), "file");
  python(`import pickle, sys, zipfile\nimport numpy as np\npath = sys.argv[1]\n${script}`, [path]);
  return path;
}

const pickled = (value, setUp = "") =>
  written(`${setUp}\nwith open(path, "wb") as file: pickle.dump(${value}, file)`);

for (const [name, expected] of Object.entries(sweep)) {
  test(`${name} reads as Python wrote it`, () => assertHolds(join(folder, name), expected));
}

test("a source that answers late gives the same", async () => {
  for (const name of ["deflated.npz", "protocol0.pkl", "protocol5.pkl", "values.pkl.gz"]) {
    await assertHolds(await openAsBlob(join(folder, name)), sweep[name]);
  }
});

test("the awkward and sample files equal NumPy's reading, whole", async () => {
  const paths = [
    ...["fortran_order.npy", "half_floats.npy", "pickled_dict.npy", "pose_records.npz"].map(
      (name) => fixture("awkward", name),
    ),
    ...["human_multi.npz", "human_multi_numpy2.npz", "human_multi_numpy2.pkl"].map((name) =>
      fixture("samples", name),
    ),
  ];
  for (const [at, expected] of run("load.py", ...paths).entries()) {
    await assertHolds(paths[at], expected);
  }
});

test("torch views read in their logical order", () =>
  withFile(fixture("awkward/strided_views.pt"), async (file) => {
    const base = range(4, (row) => range(6, (column) => (6 * row + column) / 2));
    const transposed = range(6, (column) => base.map((row) => row[column]));
    assert.equal(file.format, "torch");
    assert.deepEqual(await listed(file, "base"), base);
    assert.deepEqual(await listed(file, "transposed"), transposed);
    assert.deepEqual(await listed(file, "transposed", [5, 0], { axes: [[3]] }), [[11.5], [9]]);
    assert.deepEqual((await listed(file, "window")).flat(), [4, 5, 7, 8]);
    assert.deepEqual((await listed(file, "repeated")).flat(), [7, 8, 9, 7, 8, 9, 7, 8, 9]);
    assert.deepEqual((await listed(file, "channels_last")).flat(3), range(24));
  }));

test("safetensors has narrow floats and metadata", async () => {
  await withFile(fixture("awkward/narrow_floats.safetensors"), async (file) => {
    const embedding = [1, -2.5, 0.15625, 2 ** 100, Infinity, NaN, -0.0078125, 256];
    assert.deepEqual((await listed(file, "embedding")).flat(), embedding);
    assert.equal(await listed(file, "scale"), 0.75);
    assert.deepEqual(await listed(file, "keep"), [true, false, true]);
  });
  const attributes = await withFile(join(folder, "all.safetensors"), (file) => file.attributes());
  assert.deepEqual({ ...attributes }, { é: "note" });
});

test("Python 2's spellings", async () => {
  const dtype = "cnumpy\ndtype\n(S'i2'\nI0\nI1\ntR(I3\nS'<'\nNNNI-1\nI-1\nI0\ntb";
  const array = `cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntS'b'\ntR(I1\n(L2L\nt${dtype}I00\nS'\\xff\\xff\\n\\x00'\ntb`;
  const text = [
    "(dp1\nS'caf\\xc3\\xa9'\np2\nL12345678901234567890L\ns",
    'S"it\'s"\nV\xe9\\u6570\ns',
    `S'array'\n${array}s`,
    "S'old'\n(i__main__\nOld\n(dS'flag'\nI01\nsbs",
    "S'new'\nccopy_reg\n_reconstructor\n(c__main__\nNew\nc__builtin__\nobject\nNtR(dg2\nF1.5\nsbs",
    "U\x07orderedccollections\nOrderedDict\n(]](U\x01kK\x05eatRs.",
  ].join("");
  for (const spelling of [text, text.replaceAll("\n", "\r\n")]) {
    await withFile(bytes(spelling), async (file) => {
      assert.equal(await listed(file, "café"), 12345678901234567890n);
      assert.equal(await listed(file, "it's"), "é数");
      assert.deepEqual(await listed(file, "array"), [-1, 10]);
      assert.equal(await listed(file, "old/flag"), true);
      assert.equal(await listed(file, "new/café"), 1.5);
      assert.equal((await file.attributes("new")).class, "__main__.New");
      assert.equal(await listed(file, "ordered/k"), 5);
    });
  }
  const header = "{'descr': [(u'n', '|u1')], 'fortran_order': False, 'shape': (2L,), }\n";
  const npy = bytes(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}\x04\x05`);
  assert.deepEqual(await withFile(npy, (file) => listed(file, "n")), [4, 5]);
});

test("an unknown class is inert, and a bad node spares its siblings", () => {
  const setUp = "class Camera:\n  def __init__(self): self.focal = [1.5]";
  const value = `{"camera": Camera(), "none": None, "odd": np.zeros(1, "M8[10s]"), "n": 3}`;
  return withFile(pickled(value, setUp), async (file) => {
    const entries = await file.list();
    assert.deepEqual(
      entries.map((entry) => entry.kind),
      ["group", "other", "error", "dense"],
    );
    assert.match(entries[2].error, /M8\[10s\]/);
    assert.equal((await file.attributes("camera")).class, "__main__.Camera");
    assert.deepEqual(await listed(file, "camera/focal"), [1.5]);
  });
});

test("cycles, depth and multiplying references end", async () => {
  const setUp = `
cycle = {"n": 1}
cycle["self"] = cycle
lists, dicts = [0, 0], {"n": 1}
for _ in range(60):
    lists, dicts = [lists, lists], {"a": dicts, "b": dicts}`;
  const value = `{"cycle": cycle, "lists": lists, "dicts": dicts, "rows": [dicts], "fine": [1, 2]}`;
  await withFile(pickled(value, setUp), async (file) => {
    assert.deepEqual(await listed(file, "fine"), [1, 2]);
    assert.equal(await listed(file, "cycle/self/self/n"), 1);
    assert.equal(await listed(file, ["dicts", ...range(60, () => "b"), "n"]), 1);
    await assert.rejects(file.list(["cycle", ...range(200, () => "self")]), { code: "limit" });
    assert.equal((await file.list()).length, 5);
  });
  const deep = bytes(`\x80\x02${"]".repeat(50_000)}${"a".repeat(49_999)}.`);
  await withFile(deep, (file) =>
    assert.rejects(file.list(range(200, () => "0")), { code: "limit" }),
  );
});

test("what is not read is named", async () => {
  const zip = (...names) =>
    written(`with zipfile.ZipFile(path, "w") as zip:
    for name in ${JSON.stringify(names)}: zip.writestr(name, "a,b\\n1,2\\n")`);
  await assert.rejects(open(zip("xl/workbook.xml", "b")), { code: "format", message: /Excel/ });
  assert.equal(await withFile(zip("a.csv", "b.csv"), (file) => file.tables[0].length), 2);
  assert.equal(await withFile(zip("folder/", "folder/a.csv"), (file) => file.format), "csv");
  await assert.rejects(open(bytes("\x80\x04cjoblib.numpy_pickle\nNumpyArrayWrapper\n")), /joblib/);

  for (const name of ["deflated.npz", "protocol0.pkl", "protocol4.pkl", "all.safetensors"]) {
    const cut = readFileSync(join(folder, name)).subarray(0, -20);
    await assert.rejects(open(cut), { code: "truncated" }, name);
  }
  const npz = readFileSync(written(`np.savez_compressed(open(path, "wb"), a=np.arange(999))`));
  npz[npz.lastIndexOf("PK\x01\x02") + 16] ^= 1;
  await withFile(npz, (file) =>
    assert.rejects(file.read("a"), { code: "corrupt", message: /CRC/ }),
  );
});

const several = tempDir();
run("several.py", several);

test("arrays that were saved one after another are all read", async () => {
  await withFile(fixture("faults/two_arrays.npy"), async (file) => {
    const entries = await file.list();
    assert.deepEqual(
      entries.map(({ dtype, shape }) => [dtype, shape]),
      [
        ["int64", [2]],
        ["float64", [3]],
      ],
    );
  });
  await withFile(join(several, "objects.npy"), async (file) => {
    assert.deepEqual(await listed(file, "0"), ["a", null]);
    assert.equal(await listed(file, "1/k"), 1);
    assert.deepEqual(await listed(file, "2"), [0, 1, 2]);
  });
});

test("pickles that were saved one after another are all read, in every protocol", async () => {
  for (const protocol of range(6)) {
    await withFile(await openAsBlob(join(several, `parts${protocol}.pkl`)), async (file) => {
      const parts = await Promise.all(["0", "1/a", "2"].map((path) => listed(file, path)));
      assert.deepEqual(parts, [3, range(2000), "end"]);
    });
    await withFile(join(several, `numbers${protocol}.pkl`), async (file) => {
      assert.deepEqual(await listed(file, "/"), range(3000));
      assert.deepEqual(file.notes, []);
    });
  }
});

test("bytes after the last whole array or pickle are a note", async () => {
  const names = readdirSync(several).filter((name) => name.startsWith("trailing"));
  assert.equal(names.length, 5);
  for (const name of names) {
    await withFile(join(several, name), async (file) => {
      assert.deepEqual(await listed(file, file.format === "safetensors" ? "x" : "/"), [0, 1, 2]);
      assert.deepEqual(
        file.notes.map((note) => note.code),
        ["trailing-bytes"],
      );
      if (name.includes("text")) assert.match(file.notes[0].message, /last 8 bytes/);
    });
  }
});

test("what a masked array masks is missing", async () => {
  const whole = (input) => withFile(input, (file) => listed(file, "/"));
  assert.deepEqual(await whole(fixture("faults/masked.pkl")), [1, null, 3]);
  const objects = `np.ma.array([["a", "b"], ["c", "d"]], object, mask=[[0, 1], [0, 0]]).T`;
  assert.deepEqual(await whole(pickled(objects)), [
    ["a", "c"],
    [null, "d"],
  ]);
});

test("a damaged member is a finding, and hides no other", () =>
  withFile(fixture("faults/damaged_member.npz"), async (file) => {
    assert.deepEqual(places(await file.check()), ["unreadable /y"]);
    const warnings = [];
    await file
      .table()
      .select([1])
      .export({ onWarning: (warning) => warnings.push(warning) });
    assert.ok(places(warnings).includes("dropped /y"));
  }));

test("a stored member with a wrong CRC is never read whole", async () => {
  const npz = readFileSync(join(several, "stored.npz"));
  for (const value of [300_000n, 1_300_000n]) {
    npz[npz.indexOf(Buffer.from(BigInt64Array.of(value).buffer))] ^= 1;
  }
  for (const input of [npz, new Blob([npz])]) {
    await withFile(input, async (file) => {
      assert.deepEqual(await listed(file, "rows", [1]), [[3, 4, 5]]);
      for (const name of ["rows", "columns", "rows"]) {
        await assert.rejects(file.read(name), { code: "corrupt", message: /CRC/ });
      }
      assert.deepEqual(await listed(file, "fine"), [0, 1, 2]);
    });
  }
  for (const values of [false, true]) {
    const findings = await withFile(npz, (file) => file.check({ values }));
    assert.deepEqual(places(findings), ["unreadable /rows", "unreadable /columns"]);
  }
});

test("8-bit floats read as torch's, and other tensors are unreadable by name", async () => {
  const made = tempDir();
  const script = join(import.meta.dirname, "python-formats/tensors.py");
  const floats = Object.entries(JSON.parse(torch(script, [made])));
  const number = (text) => Number(text.replace("inf", "Infinity"));
  await withFile(join(made, "floats.pt"), async (source) => {
    for (const format of ["torch", "safetensors", "npz"]) {
      const warnings = [];
      const onWarning = ({ code }) => warnings.push(code);
      await withFile(await source.table().export({ format, onWarning }), async (copy) => {
        for (const [kind, values] of floats) {
          const read = await copy.read(kind);
          assert.equal(read.dtype, format === "npz" ? "float32" : `float8_${kind}`);
          assert.deepEqual(toList(read), values.map(number));
        }
      });
      assert.deepEqual(warnings, format === "npz" ? floats.map(() => "dtype-changed") : []);
    }
  });
  await withFile(join(made, "unread.pt"), async (file) => {
    const entries = await file.list();
    assert.deepEqual(
      entries.map(({ kind }) => kind),
      ["error", "error", ...range(4, () => "group"), "dense"],
    );
    for (const { name, error } of entries.slice(0, 2)) assert.ok(error.includes(name), error);
    for (const { name } of entries.slice(2, -1)) {
      const note = file.notes.find(({ path }) => path === `/${name}`);
      assert.match(note.message, new RegExp(`^This is a ${name} torch tensor`));
    }
  });
});

test("files past 4 GiB", async () => {
  const huge = tempDir();
  const rows = run("huge.py", huge);
  for (const [name, path, last] of [
    ["huge.npy", "/", [7, 8]],
    ["fortran.npy", "/", [0, 8]],
    ["huge.npz", "rows", [7, 8]],
    ["huge.safetensors", "rows", [7, 8]],
  ]) {
    await withFile(join(huge, name), async (file) => {
      assert.deepEqual(await listed(file, path, [rows - 1, 0]), [last, [0, 0]]);
      await assert.rejects(file.read(path), { code: "limit" });
      if (path !== "/") assert.deepEqual(await listed(file, "tail"), [1, 2, 3]);
    });
  }
});
