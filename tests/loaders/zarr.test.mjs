// Every type, codec and fill value of Zarr 2 and 3, against what zarr-python reads.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { open } from "deckle";
import { python, tempDir } from "../support/index.mjs";
import { bucket, exportTo, listed, run } from "./zarr/support.mjs";

const folder = tempDir();
const stores = run("arrays.py", folder);
const server = await bucket(folder);
after(server.close);

function zipped(name) {
  const zip = "import shutil, sys; shutil.make_archive(sys.argv[1], 'zip', sys.argv[1])";
  python(zip, [join(folder, name)]);
  return join(folder, `${name}.zip`);
}

/** Gives whole numbers below a bound, the same ones in every run. */
function seeded(state) {
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}

function picked(values, [positions, ...others]) {
  return positions ? positions.map((position) => picked(values[position], others)) : values;
}

for (const [name, arrays] of Object.entries(stores)) {
  const inputs = {
    folder: () => join(folder, name),
    zip: () => zipped(name),
    URL: () => server.url + name,
  };
  for (const [kind, input] of Object.entries(inputs)) {
    test(`${name} reads from a ${kind} as it does in zarr`, async () => {
      const file = await open(input());
      assert.equal(file.format, "zarr");
      assert.deepEqual(await file.attributes("/"), {
        title: "é",
        limits: [1, 2.5, Number.POSITIVE_INFINITY],
        more: { none: null },
      });
      for (const [path, { values }] of Object.entries(arrays)) {
        assert.deepEqual(await listed(file.read(path)), values, path);
      }
      assert.deepEqual(await file.check(), []);
      await file.close();
    });
  }

  test(`any positions of ${name} are those of the whole array`, async () => {
    const below = seeded(14);
    for (let round = 0; round < 2; round++) {
      const file = await open(join(folder, name));
      for (const [path, { shape, values }] of Object.entries(arrays)) {
        if (shape.length === 0 || shape.includes(0)) continue;
        const chosen = shape.map((len) => Array.from({ length: 1 + below(6) }, () => below(len)));
        const [rows, ...axes] = chosen;
        const message = `${path} at ${JSON.stringify(chosen)}`;
        const actual = await listed(file.read(path, rows, { axes }));
        assert.deepEqual(actual, picked(values, chosen), message);
      }
      await file.close();
    }
  });

  test(`an export of ${name} is stored as its source was, or warns`, async () => {
    const [file, copy] = [await open(join(folder, name)), join(tempDir(), "copy.zarr")];
    const warnings = await exportTo(await file.table("/"), copy);
    await file.close();
    const unwritable = Object.keys(arrays).filter((path) => /^lossy|blosclz/.test(path));
    const expected = unwritable.map((path) => `/${path}`).sort();
    assert.deepEqual(run("same_arrays.py", join(folder, name), copy), expected);
    const changes = warnings.filter(({ code }) => code !== "guessed");
    assert.deepEqual(
      changes.map(({ code, path }) => `${code} ${path}`).sort(),
      expected.map((path) => `compression-changed ${path}`),
    );
  });
}
