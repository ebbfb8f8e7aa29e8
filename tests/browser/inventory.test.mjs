// A checkpoint opens as the table of its tensors, and any group has such a table.
import assert from "node:assert/strict";
import { test } from "node:test";
import send from "send";
import { listen } from "../support/index.mjs";
import { eventually, OPEN_TO_ALL, useApp, written } from "./driver.mjs";

const app = useApp();

const checkpoint = written(
  "model.safetensors",
  `from safetensors.numpy import save_file
tensors = {f"layer{k:03}.weight": np.full((250, 200), k, "f4") for k in range(100)}
tensors["layer070.weight"][0, :3] = np.nan
tensors["layer040.weight"][::2] = -40
save_file(tensors, path)`,
);

test("a checkpoint opens as its inventory, which sorts by its figures and goes into links", async () => {
  await app.start(checkpoint);
  await app.hasRows(100);
  await app.shows("name", ["layer000.weight", "layer001.weight"]);
  await app.shows("mean", [0, 1]);
  assert.equal(await app.page.getByRole("heading", { level: 1 }).innerText(), "100 arrays");
  assert.equal(await app.page.getByText("guessed-table").count(), 0);
  await app.sortDownBy("std");
  await app.shows("name", ["layer040.weight"]);
  await app.sortDownBy("nans");
  await app.shows("name", ["layer070.weight"]);

  await app.start(checkpoint, new URL(app.page.url()).hash);
  await app.shows("nans", [3, 0]);
  await app.page.getByRole("treeitem", { name: "layer002.weight" }).click();
  await app.hasRows(250);
  await app.side("Tables").filter({ hasText: "Inventory" }).click();
  await app.shows("name", ["layer000.weight"]);
});

test("any group has an inventory, apart from the table at its path", async () => {
  const file = written(
    "runs.h5",
    `with h5py.File(path, "w") as file:
    file["run/a"], file["run/b"] = np.arange(5), np.arange(5) * 2`,
  );
  await app.start(file);
  await app.page.getByRole("treeitem", { name: "run" }).click();
  await app.shows("b", [0, 2]);
  await app.click("Inventory");
  await app.shows("max", [4, 8]);
  const { hash } = new URL(app.page.url());
  await app.click("Undo");
  await app.shows("b", [0, 2]);
  await app.start(file, hash);
  await app.shows("name", ["a", "b"]);
});

test("a remote checkpoint's figures wait to be asked for, and a sort can be cancelled", async (t) => {
  const withheld = 16_000_000;
  // One tensor never arrives, so a sort lasts for as long as the test needs.
  const host = await listen((request, response) => {
    response.setHeaders(new Map(Object.entries(OPEN_TO_ALL)));
    const [start, end] = request.headers.range?.match(/\d+/g).map(Number) ?? [];
    if (!(start <= withheld && end >= withheld)) send(request, checkpoint).pipe(response);
  });
  t.after(host.close);
  await app.start();
  await app.enter("File URL", `${host.url}model.safetensors`);
  await app.shows("count", [50_000]);
  assert.deepEqual(await app.column("nans"), []);

  await app.click("Columns");
  await app.page.getByRole("checkbox", { name: "nans" }).check();
  await app.page.keyboard.press("Escape");
  await app.shows("nans", [0]);
  await app.click("nans");
  const progress = app.page.getByRole("progressbar", { name: "Sorting" });
  await eventually(async () => assert.ok((await progress.evaluate((bar) => bar.position)) > 0));
  await app.click("Cancel");
  await app.settles();
  assert.equal(await app.page.getByRole("list", { name: "Steps" }).count(), 0);
  await app.click("name");
  await app.page.getByRole("list", { name: "Steps" }).waitFor();
});
