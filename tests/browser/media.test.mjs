// Pictures, sounds and conversations, in the grid, the gallery and the panel.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { python, root, tempDir } from "../support/index.mjs";
import { becomes, eventually, useApp } from "./driver.mjs";

const app = useApp();
const folder = tempDir();
python(join(root, "tests/browser/media.py"), [folder]);

const panel = () => app.page.getByRole("complementary", { name: "Details" });
const gallery = () => app.page.getByRole("listbox", { name: "Gallery" });
const captions = async () =>
  (await gallery().locator(".gallery-caption").allInnerTexts()).slice(0, 2);
const goTo = (place) => app.enter("Go to row or column", place);

/** The colour in the middle of each canvas, as `r`, `g`, `b`, their mixtures, or `-` for black. */
const coloursIn = (place) =>
  place.locator("canvas").evaluateAll((canvases) =>
    canvases.map((canvas) => {
      const middle = [canvas.width / 2, canvas.height / 2, 1, 1];
      const { data } = canvas.getContext("2d").getImageData(...middle);
      return [..."rgb"].filter((_, channel) => data[channel] > 200).join("") || "-";
    }),
  );

test("each format has a thumbnail, and a picture that has none says why", async () => {
  await app.page.setViewportSize({ width: 1440, height: 1300 });
  await app.start(join(folder, "pictures.parquet"));
  await becomes(() => coloursIn(app.grid()), [..."rrrrrrgrb"]);
  await app.settles();
  const words = (await app.column("image")).map((text) => text.replace(/, [\d.]+ k?B$/, ""));
  assert.deepEqual(words, [
    ...["PNG", "JPEG", "GIF", "BMP", "WebP", "AVIF", "WebP"].map((own) => `${own}, 300 × 200`),
    "JPEG, 200 × 300",
    "SVG, 40 × 20",
    "The picture has 20,000 × 20,000 pixels. Up to 64,000,000 are decoded.",
    "The browser cannot decode this TIFF picture.",
    "The browser cannot decode this PNG picture.",
    "only a path: <i>far</i>.png",
    "null",
  ]);
  assert.equal(await app.page.evaluate(() => globalThis.ran), undefined);

  await app.grid().press("Enter");
  await becomes(() => panel().locator("canvas").getAttribute("width"), "300");
  await goTo("12");
  await panel().getByText("not in this file, which has only its path: <i>far</i>.png").waitFor();
});

test("a group shows its first picture, and its items show all", async () => {
  await app.start(join(folder, "pictures.parquet"));
  await app.click("Group by");
  await app.page.locator(".menu").getByRole("button", { name: "label" }).click();
  await app.hasRows(2);
  await becomes(() => coloursIn(app.grid()), [..."rr"]);
  await app.grid().press("Enter");
  await becomes(() => coloursIn(app.grid("Items")), [..."rrrgb"]);
});

test("numbers are drawn in their order of axes, and stay in the grid as numbers", async () => {
  await app.start(join(folder, "pixels.h5"));
  await becomes(() => coloursIn(app.grid()), [..."rrggbb"]);
  await app.shows("last[0][0][0]", [255, 0, 0]);

  await app.start(join(folder, "flat.npy"));
  await app.click("Statistics");
  await app.click("Meaning");
  await app.choose("Show as", "Pictures");
  await app.enter("Shape, if the numbers are flat", "8, 8");
  await becomes(() => coloursIn(app.grid()), ["-", "rgb"]);
});

test("the gallery takes captions from any column, follows the steps and goes into links", async () => {
  const file = join(folder, "pictures.parquet");
  await app.start(file);
  await app.click("Gallery");
  await becomes(captions, ["0 cat (0)", "1 dog (1)"]);
  await app.choose("Caption", "note");
  await app.enter("Filter", "label == 'cat'");
  await becomes(captions, ["0 <b>0</b>", "2 <b>2</b>"]);

  await app.start(file, new URL(app.page.url()).hash);
  await becomes(captions, ["0 <b>0</b>", "2 <b>2</b>"]);
  await becomes(() => coloursIn(gallery()), [..."rrrgb"]);
  await gallery().getByRole("option").nth(2).click();
  await gallery().press("ArrowRight");
  await gallery().press("Enter");
  await panel().getByRole("img", { name: "image of row 6" }).waitFor();
  assert.deepEqual(await coloursIn(panel()), ["g"]);
});

test("the gallery opens at the grid's cursor", async () => {
  await app.page.setViewportSize({ width: 1200, height: 720 });
  await app.start(join(folder, "pictures.parquet"));
  await app.click("Value");
  await goTo("13");
  await app.sees("Row 13");
  await app.click("Gallery");
  const bottomOf = (place) => place.evaluate((own) => own.getBoundingClientRect().bottom);
  const caption = gallery().getByText("13 dog (1)");
  await eventually(async () => assert.ok((await bottomOf(caption)) <= (await bottomOf(gallery()))));
});

test("a sound has a summary, a waveform and a player", async () => {
  await app.start(join(folder, "sounds.parquet"));
  await app.shows("clip", ["WAV, 3 s, 8,000 Hz", "11 B"]);
  await app.shows("samples", ["6 s, 4,000 Hz", "0.5 s, 48,000 Hz"]);
  await app.click("Value");
  for (const [column, length] of Object.entries({ clip: "3.00", samples: "6.00" })) {
    await goTo(`0 ${column}`);
    await app.sees(`0.00 of ${length} s`);
    const outline = await panel().getByLabel("Waveform").locator("path").getAttribute("d");
    const heights = Array.from(outline.matchAll(/V([\d.]+)/g), ([, height]) => Number(height));
    // It swells for the first half, and is silent for the second.
    assert.deepEqual([heights[37].toFixed(1), heights[74], heights[100]], ["0.5", 1, 0.01]);
  }
  await app.click("Play");
  await eventually(async () => assert.ok((await panel().getByLabel("Position").inputValue()) > 0));
  await goTo("1 clip");
  await app.sees("The browser cannot decode this sound.");
});

test("a conversation is summed up in the grid, and shown as turns of plain text", async () => {
  await app.start(join(folder, "sounds.parquet"));
  await app.shows("messages", ["3 user: Is <b>this</b> bold?", "0 []"]);
  await app.shows("shared", ["1 human: Hello", "null"]);
  await goTo("0 messages");
  await app.grid().press("Enter");
  const turns = panel().getByRole("list", { name: "Conversation" }).getByRole("listitem");
  await becomes(
    () => turns.locator("> *").allInnerTexts(),
    ["system", "Be brief.", "user", "Is <b>this</b> bold?", "assistant", "No.\nText."],
  );
});
