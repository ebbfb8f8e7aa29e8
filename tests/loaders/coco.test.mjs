// COCO's JSON, against pycocotools.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { toList } from "deckle";
import { places, testLayout, using } from "./layouts/support.mjs";

const folder = testLayout("coco", "coco.py");

test("the items are the annotations, and the size counts them", () =>
  using(join(folder, "captions.json"), async (file) => {
    const table = await file.table();
    assert.deepEqual(toList(await table.read("size")), [3, 2, 2, 0, 0, 0, 0]);
    const items = await table.select([1]).items();
    assert.deepEqual(toList(await items.read("caption")), ['"1"', '"4"']);
  }));

test("ids that repeat or name nothing, and a short box, are findings", () =>
  using(join(folder, "broken.json"), async (file) => {
    assert.deepEqual(places(await file.check()), [
      "length-mismatch /annotations/bbox",
      "repeated-names /images/id",
      "unknown-id /annotations/category_id",
      "unknown-id /annotations/image_id",
    ]);
  }));
