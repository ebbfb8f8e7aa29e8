// What a column's meaning does to its pictures.
import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, example, useApp, written } from "./driver.mjs";
import { colourAt, Plot } from "./plot.mjs";

const app = useApp();
const plot = new Plot(app);

test("CIFAR's flat rows are images, with their channels first", async () => {
  const batch = written(
    "data_batch_1",
    `import pickle
images = np.zeros((3, 3, 32, 32), "u1")
images[:, 0, :16], images[:, 2, :, 16:], images[1, :, 5, 20] = 200, 100, (1, 2, 3)
batch = {"batch_label": "1 of 1", "labels": [3, 5, 3], "data": images.reshape(3, -1)}
pickle.dump(batch | {"filenames": ["a.png", "b.png", "c.png"]}, open(path, "wb"))`,
  );
  await plot.start(batch);
  const canvas = plot.area("Image of data").locator("canvas");
  await becomes(() => canvas.evaluate(colourAt, [0.2, 0.2]), [200, 0, 0, 255]);
  assert.deepEqual(await canvas.evaluate(colourAt, [0.8, 0.8]), [0, 0, 100, 255]);
  await app.click("Next row");
  await plot.reads([20, 5], ["y 5", "x 20", "data [1, 2, 3]"]);
});

test("a legend and a readout name classes, however many there are", async () => {
  const animals = written(
    "animals.h5",
    `with h5py.File(path, "w") as file:
    kinds = h5py.enum_dtype({f"kind {k}": k for k in range(40)}, "u1")
    file.create_dataset("animal", data=np.arange(41) % 40, dtype=kinds)
    file["pos"] = np.c_[np.arange(41.0), np.arange(41.0)]`,
  );
  await plot.start(animals, "Scatter: pos");
  await plot.pick("Colour", "animal");
  await becomes(async () => (await plot.legend()).slice(0, 2), ["kind 0 (0) 2", "kind 1 (1) 1"]);
  await plot.reads([20, 20], ["row 20", "pos[0] 20.0", "pos[1] 20.0", "animal kind 20 (20)"]);
});

test("the example of landscapes has its classes in the legend", async () => {
  await plot.start(example("landscapes.parquet"), "Scatter: any two columns");
  const names = async () => (await plot.legend()).map((entry) => entry.split(" ")[0]);
  await becomes(names, ["meadow", "desert", "sea", "mountains"]);
});
