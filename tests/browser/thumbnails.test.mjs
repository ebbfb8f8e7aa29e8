// Thumbnails cost what is in view, however many pictures a file has.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  countBitmaps,
  scrollToEnd,
  servePictures,
  untilDrawn,
  watchBitmaps,
} from "../../benches/scrolling.mjs";
import { tempDir } from "../support/index.mjs";
import { useApp } from "./driver.mjs";

const PICTURES = 6000;
const STOPS = 8;

const app = useApp();
const file = await servePictures(tempDir(), PICTURES);
after(file.close);

const inView = () => app.page.locator(".thumbnail").count();

async function scrollHoldingFew() {
  const before = await countBitmaps(app.page);
  const screen = await inView();
  for await (const _ of scrollToEnd(app.page, STOPS)) {
    const { held } = await countBitmaps(app.page);
    assert.ok(held > 0 && held <= 2 * screen, `${held} bitmaps for ${screen} cells`);
  }
  const { drawn } = await countBitmaps(app.page);
  assert.ok(drawn - before.drawn > (STOPS * screen) / 2, "each stop shows other pictures");
}

test("the first screen reads a small part of the file, and decodes only its own pictures", async () => {
  await app.page.addInitScript(watchBitmaps);
  await app.start();
  await app.enter("File URL", file.url);
  await untilDrawn(app.page);
  await app.settles();
  assert.ok(file.sent() < file.size / 10, `${file.sent()} of ${file.size} bytes`);
  const cells = await inView();
  assert.ok(cells < 20, `${cells} cells`);
  assert.deepEqual(await countBitmaps(app.page), { drawn: cells, held: cells });
});

test("the grid and the gallery hold a screen's bitmaps all the way to the end", async () => {
  await scrollHoldingFew();
  assert.equal((await app.column("row")).at(-1), `${PICTURES - 1}`);
  await app.click("Gallery");
  await untilDrawn(app.page);
  await scrollHoldingFew();
  await app.page.locator(`[aria-posinset="${PICTURES}"] canvas`).waitFor();
});
