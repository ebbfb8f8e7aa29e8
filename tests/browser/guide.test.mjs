// Follows the guide on the page. With UPDATE_PICTURES=1, it also retakes the guide's pictures.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, test } from "node:test";
import { serveHub } from "../support/hub.mjs";
import { python, pythonJson, root, serveFolder } from "../support/index.mjs";
import { examplesIn, readersFolder } from "../support/manual.mjs";
import { becomes, LOOPBACK_ONLY, routeHub, useApp } from "./driver.mjs";

const folder = readersFolder();
const app = useApp(LOOPBACK_ONLY);

/** A palette makes a picture about a third as large. */
const SHRINK = `import sys
from PIL import Image
picture = Image.open(sys.argv[1]).convert("RGB")
picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1).save(sys.argv[1], optimize=True)`;

async function retake(name) {
  if (!process.env.UPDATE_PICTURES) return;
  const path = join(root, "docs", name);
  await app.page.mouse.move(0, 0);
  await app.settles();
  await app.page.screenshot({ path, animations: "disabled" });
  python(SHRINK, [path]);
}

beforeEach(() => app.page.setViewportSize({ width: 1360, height: 600 }));

test("a Hub dataset is audited, and its test split saved without the leak", async (t) => {
  const hub = await serveHub(join(folder, "leaky"));
  t.after(hub.close);
  await routeHub(app.page, hub);
  await app.start();
  await app.enter("File URL", "hf://datasets/owner/name");
  await app.click("Audit");
  await app.click("Start the audit");
  await app.page.getByRole("button", { name: "Leaked rows" }).click();
  await becomes(() => app.page.getByRole("table").locator("canvas").count(), 12);
  await retake("hub.png");
  await app.click("Remove them from test");
  await app.sees("Fixed");
  const count = "import sys, pandas; print(len(pandas.read_parquet(sys.argv[1])))";
  assert.equal(pythonJson(count, [await app.download("Download")]), 14);
});

test("an h5ad is cut to its T cells and three genes", async () => {
  await app.start(join(folder, "genes.h5ad"));
  await app.enter("Filter", "cell_type == 'T cell'");
  await app.hasRows(106);
  await app.click("Columns");
  await app.page.getByRole("textbox", { name: "Find a column" }).fill("CD3E, MS4A1, NKG7");
  await app.click("Tick the matching labels");
  await app.click("Keep 3 labels");
  await app.sees("CD3E, MS4A1, NKG7 of X");
  await app.shows("obs/cell_type", ["T cell"]);
  await retake("h5ad.png");
  const shape = "import sys, anndata; print(list(anndata.read_h5ad(sys.argv[1]).shape))";
  assert.deepEqual(pythonJson(shape, [await app.download("Download")]), [106, 3]);
});

test("a checkpoint's damaged tensor is sorted to the top, and opened", async () => {
  const damaged = "layers.2.mlp.up.weight";
  await app.start(join(folder, "model.safetensors"));
  await app.click("Toggle the sidebar");
  await app.sortDownBy("nans");
  await app.shows("name", [damaged]);
  await app.shows("nans", [64, 0]);
  await retake("checkpoint.png");
  await app.click("Toggle the sidebar");
  await app.page.getByRole("treeitem", { name: damaged }).click();
  await app.hasRows(256);
});

test("the guide's HTML counts the rows that its viewer shows", async (t) => {
  const [html] = examplesIn("docs/guide.md", "html");
  writeFileSync(join(folder, "index.html"), html);
  const host = await serveFolder(folder);
  t.after(host.close);
  await app.page.goto(host.url);
  await app.sees("Good reviews: 359");
  await app.shows("stars", [4, 5]);
  await retake("embedded.png");
  await app.enter("Filter", "stars == 5");
  await app.sees("Good reviews: 119");
});
