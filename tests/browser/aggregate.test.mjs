// An aggregate table, and its chart.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { becomes, fileOf, useApp, written } from "./driver.mjs";
import { Plot } from "./plot.mjs";

const app = useApp();
const plot = new Plot(app);
const sales = fileOf(
  "sales.csv",
  `label,day,gain
b,2024-03-06,-4
a,2024-03-02,1
a,2024-03-06,5
c,2024-03-10,
b,,-2
`,
);

/** Fills in the dialog: these keys alone, the count, and perhaps one more figure. */
async function aggregate(keys, [take, of] = []) {
  await app.click("Aggregate");
  const boxes = app.page.getByRole("group", { name: "A row for each value of" });
  for (const box of await boxes.getByRole("checkbox").all()) await box.uncheck();
  for (const name of keys) await boxes.getByRole("checkbox", { name }).check();
  if (take) {
    await app.click("Add a figure");
    const figure = app.page.getByRole("group", { name: "Figure 2" });
    await figure.getByLabel("Figure", { exact: true }).selectOption(take);
    await figure.getByLabel("Of", { exact: true }).fill(of);
  }
  await app.click("Show the table and its chart");
}

test("bars follow the table, which is sorted, changed by its chip and downloaded", async () => {
  await app.start(sales);
  await aggregate(["label"], ["mean", "gain * 2"]);
  await app.shows("mean_gain_2", ["-6.0", "6.0", "null"]);
  await plot.reads([-3, "b"], ["label b", "mean_gain_2 -6.0"]);
  await app.sees("No bar for 1 group");
  await app.grid().getByRole("button", { name: "label" }).click();
  await becomes(() => plot.labels("Vertical"), ["a", "b", "c"]);
  await app.choose("Figure", "count");
  await plot.reads([0.5, "c"], ["label c", "count 1"]);
  await plot.click([0.5, "c"]);
  await app.sees("Row 2 · label");
  await app.click("Clear");

  await app.page.getByRole("button", { name: /^Edit step 1/ }).click();
  await app.page.getByRole("group", { name: "Figure 2" }).getByLabel("Name").fill("twice");
  await app.isAccessible("fields");
  await app.click("Apply");
  await app.shows("twice", ["6.0"]);
  const saved = readFileSync(await app.download("Download"), "utf8");
  assert.equal(saved, "label,count,twice\na,2,6.0\nb,2,-6.0\nc,1,\n");
});

test("a key of times gives a line in their order, and no key or two give bars", async () => {
  await app.start(sales);
  await aggregate(["day"], ["max", "gain"]);
  await plot.reads(["2024-03-06", 3], ["day 2024-03-06", "max_gain 5"]);
  await app.sees("Left out: 1 group whose key is missing");
  await app.click("Undo");
  await aggregate([]);
  await plot.reads([2, "all rows"], ["count 5"]);
  await app.click("Undo");
  await aggregate(["label", "gain"]);
  await plot.reads([0.5, "b · -4"], ["label b", "gain -4", "count 1"]);
});

test("among thousands of bars, a lone long one is drawn", async () => {
  const code = `with open(path, "w") as file:
    print("key,x", *(f"k{k},{-1000 if k == 4321 else 1}" for k in range(20_000)), sep="\\n", file=file)`;
  await app.start(written("many.csv", code));
  await aggregate(["key"], ["sum", "x"]);
  await app.hasRows(20_000);
  const bars = plot.area("Bars of sum_x").locator("path").first();
  const [area, drawn] = [await plot.area("Bars of sum_x").boundingBox(), await bars.boundingBox()];
  assert.ok(drawn.width > 0.9 * area.width);
  assert.ok((await bars.getAttribute("d")).split("M").length <= area.height + 2);
});
