// The picture of a graph, on files that PyTorch Geometric saved.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setUpTorchGeometric } from "../../scripts/setup/python.mjs";
import { python, tempDir } from "../support/index.mjs";
import { becomes, example, useApp } from "./driver.mjs";
import { Plot } from "./plot.mjs";

const folder = tempDir();
python(join(import.meta.dirname, "inputs/graphs.py"), [folder], {
  interpreter: setUpTorchGeometric(),
});
const app = useApp();
const plot = new Plot(app);

/** The two ends of each edge on screen, in the pixels of the plot. */
async function drawnEdges() {
  const path = await app.page.locator(".graph .edges:not(.lit)").getAttribute("d");
  const edges = path.split("M").slice(1);
  return edges.map((edge) => edge.split("L").map((end) => end.split(",").map(Number)));
}

const lengthOf = ([[x, y], [toX, toY]]) => Math.hypot(toX - x, toY - y);

test("nodes stand at their pos, with the colours of a column", async () => {
  await plot.start(join(folder, "placed.pt"));
  await app.sees("Row 0: 3 nodes and 3 edges.");
  await plot.reads([4, 0], ["node 1", "z 8", "edges out 2", "edges in 1"]);
  assert.deepEqual(await plot.legend(), ["6 2", "8 1"]);
  const [across, up] = (await drawnEdges()).map(lengthOf);
  assert.equal((across / up).toFixed(2), "1.33");

  await app.choose("Colour", "x[1]");
  await plot.hasScale("x[1] 0.5 2.5");
  await plot.reads([4, 3], ["node 2", "x[1] 2.5", "edges out 0", "edges in 1"]);

  await app.page.getByLabel("Place by pos").uncheck();
  await app.sees("The nodes are placed by their edges.");
  assert.deepEqual(await plot.labels("Horizontal"), []);
});

test("an edge to a node that the row lacks is counted, and not drawn", async () => {
  await plot.start(join(folder, "placed.pt"));
  await app.click("Next row");
  await app.sees("Row 1: 2 nodes and 2 edges. Not drawn: 1 edge to nodes that the row lacks.");
  assert.equal((await drawnEdges()).length, 1);
});

test("a ring without positions is drawn as a ring, and the same each time", async () => {
  await plot.start(join(folder, "rings.pt"));
  await app.sees("Row 0: 8 nodes and 8 edges.");
  const edges = await drawnEdges();
  const sides = edges.map(lengthOf);
  assert.ok(Math.max(...sides) < 1.2 * Math.min(...sides), `${sides}`);
  assert.ok(lengthOf([edges[0][0], edges[4][0]]) > 2.3 * sides[0]);

  await app.click("Next row");
  await app.sees("This graph has 4,001 nodes, which is too many to place by their edges.");
  await app.click("Next row");
  await app.sees("This graph has 50,001 nodes, which is too many to draw.");
  await app.click("Previous row");
  await app.click("Previous row");
  await becomes(drawnEdges, edges);
});

test("edges between two types of node join the nodes of both", async () => {
  await plot.start(join(folder, "papers.pt"), "Graph: (author, writes, paper)/edge_index");
  await app.sees("Row 0: 5 nodes and 3 edges.");
  assert.deepEqual(await plot.legend(), ["author 3", "paper 2"]);
  assert.equal(new Set((await drawnEdges()).flat().map(String)).size, 5);
});

test("the example of molecules is coloured by element", async () => {
  await plot.start(example("molecules.pt"));
  await app.hasRows(60);
  await plot.area(/^Row 0: \d+ nodes/).waitFor();
  assert.equal(await app.page.getByLabel("Colour", { exact: true }).inputValue(), "z");
});
