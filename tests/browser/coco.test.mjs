// COCO's boxes and keypoints, on their picture or on an empty frame.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { python, tempDir } from "../support/index.mjs";
import { becomes, useApp } from "./driver.mjs";
import { colourAt, Plot } from "./plot.mjs";

const folder = join(tempDir(), "coco");
python(join(import.meta.dirname, "inputs/coco.py"), [folder]);
const instances = join(folder, "annotations/instances_val.json");
const app = useApp();
const plot = new Plot(app);

test("a lone file's boxes and keypoints lie on an empty frame, with their names", async () => {
  await plot.start(instances);
  await app.sees("Row 0, both.png: 2 annotations. To see the picture, open a folder that holds");
  assert.deepEqual(await plot.legend(), ["person 1", "<b>dog</b> 1"]);
  await plot.reads([45, 50], ["id 1", "category person", "hip [45, 50, 2]"]);
  const dog = ["id 3", "category <b>dog</b> (a crowd)", "bbox [110.5, 40, 70, 50]"];
  await plot.reads([150, 60], dog);

  // The hand was not labelled, so neither it nor its limb is drawn.
  const person = app.page.locator(".annotations g").first();
  assert.equal(await person.locator("circle").count(), 3);
  assert.equal((await person.locator("path").getAttribute("d")).match(/M/g).length, 2);
  const { x, y, width, height } = await app.page.locator(".empty-frame").boundingBox();
  const [right, bottom] = await plot.pixel([200, 100]);
  assert.ok(Math.hypot(x + width - right, y + height - bottom) < 2);
});

test("an unknown category and a short box are told", async () => {
  await plot.start(instances);
  await app.click("Next row");
  await app.sees("Row 1, absent.png: 2 annotations. Without a box or a keypoint: 1.");
  await plot.reads([20, 20], ["id 2", "category unknown id 99", "bbox [10, 10, 30, 30]"]);
});

test("captions are shown as text", async () => {
  await plot.start(join(folder, "../captions.json"));
  await app.sees("Row 0, both.png: 1 annotation.");
  assert.equal(await app.page.locator(".picture q").textContent(), "A person and a <i>dog</i>.");
});

test("in a folder they lie on the picture, or the page says why not", async () => {
  await app.start();
  await app.chooseFolder(folder);
  await app.click("Picture");
  const canvas = plot.area("Row 0, both.png").locator("canvas");
  await becomes(() => canvas.evaluate(colourAt, [0.2, 0.5]), [200, 120, 40, 255]);
  assert.deepEqual(await canvas.evaluate(colourAt, [0.8, 0.5]), [40, 90, 160, 255]);
  await plot.reads([40, 20], ["id 1", "category person", "head [40, 20, 2]"]);
  await app.click("Next row");
  await app.sees("Its picture was not found in the folder.");
  await app.click("Next row");
  await app.sees("The bytes are not a PNG");
});
