// A checkpoint as a table of its tensors.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open } from "deckle";
import { column, opened } from "../support/folders.mjs";
import { fixture, tempDir } from "../support/index.mjs";
import { assertClose, reference } from "../support/plain.mjs";

const folder = tempDir();
const expected = reference(
  `
import os
from safetensors.numpy import save_file
rng = np.random.default_rng(3)
tensors = {
    "embed.weight": rng.normal(3, 2, (3000, 700)).astype("f4"),
    "wide.weight": rng.normal(size=(2, 1_500_000)).astype("f4"),
    "broken.bias": np.array([1, np.nan, 3, np.nan], "f2"),
    "dead.weight": np.zeros((4, 3, 2)),
    "steps": np.array(7),
    "none.bias": np.zeros((0, 3), "f4"),
}
os.chdir(sys.argv[1])
os.mkdir("sharded")
save_file(tensors, "model.safetensors")
places = {name: f"model-0000{1 + k % 2}-of-00002.safetensors" for k, name in enumerate(tensors)}
for file in set(places.values()):
    save_file({name: tensors[name] for name in places if places[name] == file}, f"sharded/{file}")
json.dump({"weight_map": places}, open("sharded/model.safetensors.index.json", "w"))
json.dump({"layers": 2}, open("sharded/config.json", "w"))

def row(tensor):
    wide = tensor.astype("f8")
    figures = {key: getattr(np, "nan" + key)(wide) if wide.size else None for key in ["min", "max", "mean", "std"]}
    return dict(dtype=str(tensor.dtype), shape=tensor.shape, count=tensor.size, bytes=tensor.nbytes, nans=np.isnan(wide).sum(), **figures)
print(json.dumps(plain({name: row(tensor) for name, tensor in tensors.items()})))`,
  [folder],
);

for (const input of ["model.safetensors", "sharded"]) {
  test(`the inventory of ${input} has NumPy's figures for each tensor`, async (t) => {
    const file = await opened(t, join(folder, input));
    assert.deepEqual([file.format, file.checkpoints], ["safetensors", ["/"]]);
    const inventory = await file.inventory();
    assert.equal(inventory.layout, "inventory");
    assert.deepEqual(await column(inventory.sort("nans", { descending: true }).select(0), "name"), [
      "broken.bias",
    ]);
    assert.deepEqual(await column(inventory.filter("std == 0 and count > 1"), "name"), [
      "dead.weight",
    ]);
    const rows = await inventory.rows();
    assert.equal(rows.length, Object.keys(expected).length);
    for (const { name, shape, ...figures } of rows) {
      assert.deepEqual(shape, expected[name].shape);
      for (const [key, figure] of Object.entries(figures))
        assertClose(figure, expected[name][key], `${name} ${key}`);
    }
  });
}

test("a tensor is read only for its own figures, and only once", async (t) => {
  const bytes = readFileSync(join(folder, "model.safetensors"));
  let total = 0;
  const read = (start, end) => {
    total += end - start;
    return bytes.subarray(start, end);
  };
  const inventory = await (await opened(t, { size: bytes.length, read })).inventory();
  await inventory.sort("bytes").extract(["name", "shape"]).rows();
  assert.ok(total < 200_000, `${total}`);
  const embedding = await inventory.filter("name == 'embed.weight'");
  await embedding.rows();
  await embedding.rows();
  assert.ok(total < 200_000 + expected["embed.weight"].bytes, `${total}`);
});

test("an inventory is of any path, in a file or a folder, and exports as a table", async (t) => {
  const scene = await opened(t, fixture("samples/nag_v3.h5"));
  assert.deepEqual(scene.checkpoints, []);
  const level = await scene.inventory("/level_1").filter("name == 'pos'");
  const [{ mean, shape }] = await level.rows();
  assertClose(mean, (await scene.table("/level_1").stats("pos")).mean, "mean");
  assert.deepEqual([level.path, shape], ["/level_1", [37, 3]]);
  assert.deepEqual(
    await (await opened(t, await level.export({ format: "parquet" }))).table().rows(),
    await level.rows(),
  );

  const both = await opened(t, folder);
  assert.deepEqual(both.checkpoints, ["/model.safetensors", "/sharded"]);
  const names = await column(both.inventory().filter("count == 1"), "name");
  assert.deepEqual(names, ["model.safetensors/steps", "sharded/steps"]);
});

test("a shard that the index lists is named if it is missing", async () => {
  rmSync(join(folder, "sharded/model-00002-of-00002.safetensors"));
  await assert.rejects(open(join(folder, "sharded")), {
    code: "not-found",
    message: /00002-of-00002/,
  });
});
