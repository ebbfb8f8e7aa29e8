// The first rows of a file that is slow to open, from a server that holds back its late bytes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { answerRange, listen } from "../support/server.mjs";
import { becomes, example, OPEN_TO_ALL, useApp, written } from "./driver.mjs";

const app = useApp();
const ROWS = 1_000_000;
const lines = Array.from({ length: ROWS }, (_, row) => `${row * 3},sentence number ${row}\n`);
const CSV = Buffer.from(`id,text\n${lines.join("")}`);
/** Longer than the page waits before it peeks. */
const PAST_THE_DELAY = 1500;

const firstRows = () => app.page.locator(".first-rows");
const isClosed = () => becomes(() => firstRows().count(), 0);
const openFiles = async () => {
  const names = app.page.workers().map((worker) => worker.evaluate("name").catch(() => ""));
  return (await Promise.all(names)).filter((name) => name === "deckle").length;
};

/** Opens a file whose answers wait for `release` if they reach into its third quarter. */
async function openHeld(t, name, bytes, { answer = answerRange, file } = {}) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const ranges = [];
  const server = await listen(async (request, response) => {
    response.setHeaders(new Map(Object.entries(OPEN_TO_ALL)));
    ranges.push(request.headers.range);
    const [start, end] = request.headers.range?.match(/\d+/g) ?? [];
    if (start > 0 && end > bytes.length * 0.5 && start < bytes.length * 0.75) await released;
    answer(request, response, { bytes, released });
  });
  t.after(server.close);
  await app.start(file);
  if (file) await app.hasRows(600);
  await app.page.evaluate((url) => {
    const viewer = document.querySelector("deckle-viewer");
    viewer.open(new URL(url)).catch(() => undefined);
  }, server.url + name);
  return { release, ranges };
}

test("first rows show beside the progress, and the table takes their place", async (t) => {
  const { release } = await openHeld(t, "long.csv", CSV);
  await app.shows("text", ["sentence number 0", "sentence number 1"], "Preview");
  await app.sees("First 100 rows");
  await app.page.getByRole("progressbar", { name: "Opening long.csv" }).waitFor();
  assert.ok(await firstRows().getByLabel("Filter").isDisabled());
  const placeOf = (grid) => app.grid(grid).getByText("sentence number 1", { exact: true });
  const before = await placeOf("Preview").boundingBox();

  release();
  await app.hasRows(ROWS);
  await isClosed();
  assert.deepEqual(await placeOf("Rows").boundingBox(), before);
  assert.ok(await app.grid().evaluate((grid) => grid.matches(":focus")));
  await becomes(openFiles, 1);
});

test("cancelling closes them, and the earlier file is back", async (t) => {
  await openHeld(t, "long.csv", CSV, { file: example("reviews.csv") });
  await app.shows("id", [0, 3], "Preview");
  await app.page.getByRole("status").getByRole("button", { name: "Cancel" }).click();
  await isClosed();
  await app.hasRows(600);
  await becomes(openFiles, 1);
});

test("opening another file closes them", async (t) => {
  await openHeld(t, "long.csv", CSV);
  await app.shows("id", [0, 3], "Preview");
  await app.dragIn(example("reviews.csv"));
  await app.hasRows(600);
  await isClosed();
  await becomes(openFiles, 1);
});

test("a late fault of the file is told in their place", async (t) => {
  const text = `${`{"a": "${"x".repeat(100)}"}\n`.repeat(200_000)}{"a": oops\n{"a": ""}\n`;
  const { release } = await openHeld(t, "long.jsonl", Buffer.from(text));
  await app.hasRows(100, "Preview");
  release();
  await app.sees(/long\.jsonl could not be opened.*Line 200,?001/);
  await isClosed();
});

test("a peek that fails is not told, and the file opens", async (t) => {
  let heads = 0;
  const answer = (request, response, file) =>
    /^bytes=0-[1-9]/.test(request.headers.range) && ++heads > 1
      ? response.writeHead(403).end()
      : answerRange(request, response, file);
  const { release } = await openHeld(t, "long.csv", CSV, { answer });
  await becomes(() => heads, 2);
  await becomes(openFiles, 1);
  assert.equal(await app.page.getByRole("alert").count(), 0);
  release();
  await app.hasRows(ROWS);
});

test("a server without ranges is not asked for the file again", async (t) => {
  const hangUps = [];
  const answer = async (request, response, { bytes, released }) => {
    response.on("close", () => hangUps.push(request.headers.range));
    response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 2e6));
    await released;
    response.end(bytes.subarray(2e6));
  };
  const { release, ranges } = await openHeld(t, "long.csv", CSV, { answer });
  await becomes(() => hangUps, ["bytes=0-0"]);
  release();
  await app.hasRows(ROWS);
  assert.deepEqual(ranges.slice(1), ["bytes=0-0"]);
});

test("a quick open reads nothing twice", async (t) => {
  const { ranges } = await openHeld(t, "short.csv", Buffer.from("id\n1\n2\n"));
  await app.hasRows(2);
  await setTimeout(PAST_THE_DELAY);
  assert.equal(ranges.length, 1);
  assert.equal(await firstRows().count(), 0);
});

test("the first frames of HumanData come with a note of the columns left out", async (t) => {
  const path = written(
    "people.npz",
    `rng = np.random.default_rng(0)
smpl = {"betas": rng.random((40_000, 10)), "body_pose": rng.random((40_000, 23, 3))}
np.savez_compressed(path, __key_strict__=False, __data_len__=40_000, bbox_xywh=rng.random((40_000, 5)), smpl=smpl)`,
  );
  const { release } = await openHeld(t, "people.npz", readFileSync(path));
  await app.hasRows(100, "Preview");
  await app.sees(/The columns of .*smpl.* are left out.*inflated\. omitted-columns/);
  release();
  await app.hasRows(40_000);
  await isClosed();
  assert.equal(await app.page.getByText("omitted-columns").count(), 0);
});
