// Single-cell work: keeping genes, and finding genes and cells by name.
import assert from "node:assert/strict";
import { basename } from "node:path";
import { test } from "node:test";
import { pythonJson } from "../support/index.mjs";
import { becomes, useApp, written } from "./driver.mjs";

const app = useApp();

// Cell c has one count, c + 1, for gene c, and another, 7, for the last gene.
const atlas = written(
  "atlas.h5ad",
  `import anndata, pandas as pd
from scipy import sparse
cells, genes = 200, 60_000
counts = sparse.lil_matrix((cells, genes), dtype="int32")
counts.setdiag(np.arange(cells) + 1)
counts[:, -1] = 7
symbols = ["CD3E", "CD3EAP", "MS4A1"] + [f"S{gene}" for gene in range(3, genes - 1)] + ["NKG7"]
var = pd.DataFrame({"symbol": symbols, "genome": "GRCh38"}, [f"ENSG{gene}" for gene in range(genes)])
obs = pd.DataFrame({"kind": ["T", "B"] * 100}, [f"AAC-{cell}" for cell in range(cells)])
data = anndata.AnnData(counts.tocsr(), obs, var, layers={"counts": counts.tocsr()})
data.write_h5ad(path)`,
);

const loaded = (path) =>
  pythonJson(
    `import sys, json, anndata
data = anndata.read_h5ad(sys.argv[1])
first = data.layers["counts"][0].toarray()[0].tolist()
print(json.dumps([list(data.var.symbol), list(data.obs.kind[:2]), data.n_obs, first]))`,
    [path],
  );

const labelList = () => app.page.getByRole("group", { name: "Labels of X" });

async function search(query, result) {
  await app.page.getByRole("combobox", { name: "Search" }).fill(query);
  await app.page.getByRole("option", { name: result }).first().click();
}

test("keeps three genes found by their symbols, and downloads them with obs", async () => {
  await app.start(atlas);
  await app.click("Columns");
  await app.page.getByRole("textbox", { name: "Find a column" }).fill("nkg7");
  await labelList().getByRole("checkbox", { name: "ENSG59999 NKG7" }).check();
  await app.page.getByRole("textbox", { name: "Find a column" }).fill("CD3E, MS4A1");
  await becomes(() => labelList().getByRole("checkbox").count(), 2);
  await app.click("Tick the matching labels");
  await app.click("Keep 3 labels");
  await app.sees("ENSG59999, ENSG0, ENSG2 of X");
  await app.shows("ENSG2", [0, 0, 3]);
  assert.deepEqual(loaded(await app.download("Download")), [
    ["NKG7", "CD3E", "MS4A1"],
    ["T", "B"],
    200,
    [7, 1, 0],
  ]);

  await app.click("Columns");
  await app.page.getByRole("textbox", { name: "Find a column" }).fill("CD3");
  await labelList().getByRole("checkbox", { name: "ENSG1 CD3EAP" }).check();
  await app.click("Keep 4 labels");
  await app.shows("ENSG1", [0, 2, 0]);
  const steps = app.page.getByRole("list", { name: "Steps" }).getByRole("listitem");
  assert.equal(await steps.count(), 1);
});

test("a 10x file stays one with all its genes, and is named as an h5ad with fewer or a new column", async () => {
  const code = `with h5py.File(path, "w") as file:
    matrix = file.create_group("matrix")
    matrix["data"], matrix["indices"], matrix["indptr"] = [4, 5], [0, 1], [0, 1, 2]
    matrix["shape"], matrix["barcodes"] = [2, 2], np.array(["AAC", "AAG"], "S")
    matrix["features/name"] = np.array(["CD3E", "NKG7"], "S")
    matrix["features/id"] = np.array(["ENSG0", "ENSG1"], "S")`;
  async function saved() {
    const path = await app.download("Download");
    const read = 'import sys, json, h5py\nprint(json.dumps("X" in h5py.File(sys.argv[1])))';
    return { name: basename(path), isAnnData: pythonJson(read, [path]) };
  }
  await app.start(written("counts.h5", code));
  assert.deepEqual(await saved(), { name: "counts-subset.h5", isAnnData: false });
  await app.click("Columns");
  await labelList().getByRole("checkbox", { name: /^NKG7/ }).check();
  await app.click("Keep 1 label");
  await app.sees("NKG7 of X");
  assert.deepEqual(await saved(), { name: "counts-subset.h5ad", isAnnData: true });
  await app.click("Undo");
  await app.click("Edit");
  await app.click("New column…");
  await app.page.getByLabel("Expression").fill("NKG7 + 1");
  await app.click("Add the column");
  await app.shows("new", [1, 6]);
  assert.deepEqual(await saved(), { name: "counts-subset.h5ad", isAnnData: true });
  await app.click("Undo");
  await app.page.getByRole("treeitem", { name: /^matrix/ }).click();
  await app.page.getByRole("treeitem", { name: /^features/ }).click();
  await app.shows("id", ["ENSG0", "ENSG1"]);
  assert.deepEqual(await saved(), { name: "counts-subset.h5ad", isAnnData: true });
});

test("the search finds a gene by its symbol, and a cell, whose entries name their genes", async () => {
  await app.start(atlas);
  await search("nkg7", "NKG7 ENSG59999 in X");
  await app.sees("Row 0 · ENSG59999");
  await app.enter("Filter", "kind == 'B'");
  await app.hasRows(100);
  await search("aac-151", "AAC-151 row 151");
  await app.sees("Row 151 · obs/_index");
  await app.grid().press("Enter");
  await app.shows("label", ["ENSG151", "ENSG59999"], "Items");
  await app.shows("data", [152, 7], "Items");
});

test("obs and var open as tables, in which names are found too", async () => {
  await app.start(atlas);
  await app.page.getByRole("treeitem", { name: "obs", exact: true }).click();
  await app.shows("kind", ["T", "B"]);
  await app.page.getByRole("treeitem", { name: "var", exact: true }).click();
  await app.hasRows(60_000);
  await search("NKG7", "NKG7 row 59999");
  await app.sees("Row 59,999 · symbol");
  await app.grid().press("Space");
  assert.deepEqual(loaded(await app.download("Download 1 selected")), [
    ["NKG7"],
    ["T", "B"],
    200,
    [7],
  ]);
});
