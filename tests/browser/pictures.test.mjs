import assert from "node:assert/strict";
import { test } from "node:test";
import { corpus, needsCorpus } from "../support/index.mjs";
import { becomes, eventually, example, LOOKS, useApp, written } from "./driver.mjs";

const app = useApp();

const picture = (name) => app.page.getByRole("img", { name });
const openLevel = (name) => app.page.getByRole("navigation").getByRole("button", { name }).click();

/** The number of clearly different colours that a picture shows on screen. */
async function countColours(locator) {
  return app.page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      return new Set(new Uint32Array(data.buffer).map((pixel) => pixel & 0xe0e0e0)).size;
    },
    [...(await locator.screenshot())],
  );
}

/** Clicks the middle of the cloud, and checks that the points lit are those of the row selected. */
async function clickSelectsGroup() {
  const cloud = picture(/coloured by superpoint/);
  await eventually(async () => assert.ok((await countColours(cloud)) > 40));
  await cloud.click();
  const selected = app.grid().getByRole("row", { selected: true });
  await eventually(async () => {
    const size = Number(await selected.getByRole("gridcell").first().innerText());
    const label = await cloud.getAttribute("aria-label");
    assert.match(label.replaceAll(",", ""), new RegExp(` ${size} points? highlighted`));
  });
}

test("a real scene is a point cloud whose points select their group", needsCorpus, async () => {
  await app.start(corpus("superpoint/demo_nag_v3.h5"));
  for (const level of ["level_0 41,568", "level_1 1,192", "level_2 501", "level_3 166"]) {
    await app.page.getByRole("navigation").getByRole("button", { name: level }).waitFor();
  }
  await picture(/^41,568 points/).waitFor();
  await clickSelectsGroup();

  await openLevel("level_1");
  await app.hasRows(1192);
  await app.enter("Select rows", "17, 204, 900");
  await app.shows("size", [145, 37, 13]);
  for (const title of ["pos[0]", "normal[2]"]) assert.equal((await app.column(title)).length, 3);
  await picture(/195 points highlighted/).waitFor();
});

test("a click in the example scene selects a group, whose children and parent follow", async () => {
  await app.start();
  await app.page.getByRole("button", { name: /Superpoint scene/ }).click();
  await openLevel("level_1");
  await clickSelectsGroup();
  const selected = app.grid().getByRole("row", { selected: true });
  const group = await selected.getByRole("rowheader").innerText();
  const size = await selected.getByRole("gridcell").first().innerText();
  await app.click("Children");
  await app.hasRows(Number(size));
  await app.shows("super_index", [group, group]);
  await app.click("Parents");
  await becomes(() => app.column("row"), [group]);
  await app.page.reload();
  await becomes(() => app.column("row"), [group]);
});

test("a click in a scatter selects the row that is drawn there", async () => {
  await app.start(written("places.npy", "np.save(path, [[0.0, 0], [8, 8], [4, 4], [0, 8]])"));
  await app.click("Picture");
  await picture(/^4 points/).click();
  const selected = app.grid().getByRole("row", { selected: true }).getByRole("rowheader");
  await becomes(() => selected.innerText(), "2");
});

test("an image keeps its pixels, and the other pictures draw", async () => {
  await app.start(
    written("photo.npy", "np.save(path, np.arange(6 * 8 * 3, dtype='u1').reshape(6, 8, 3))"),
  );
  await app.click("Picture");
  const pixel = (canvas) => [...canvas.getContext("2d").getImageData(2, 1, 1, 1).data];
  await becomes(
    () => picture("Image of values").locator("canvas").evaluate(pixel),
    [30, 31, 32, 255],
  );
  await app.choose("Show", "heatmap:values");
  await app.choose("Down", "0");
  await app.choose("Across", "1");
  await becomes(
    () =>
      picture("Heatmap of values")
        .locator("canvas")
        .evaluate(({ width, height }) => [width, height]),
    [8, 6],
  );
  await app.choose("Show", "line");
  await eventually(async () => assert.ok((await countColours(picture(/^Line of/))) > 8));

  await app.start(example("people.npz"));
  await app.click("Picture");
  const people = Number(
    await eventually(async () => (await app.column("size"))[0] || assert.fail()),
  );
  await becomes(
    () =>
      picture(/^Row 0/)
        .locator("rect")
        .count(),
    people,
  );
  assert.equal(
    await picture(/^Row 0/)
      .locator("circle")
      .count(),
    17 * people,
  );
});

test("without WebGL the picture says so, and the grid still works", async () => {
  await app.start();
  await app.page.evaluate(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await app.drop(example("scene.h5"));
  await app.page.getByRole("alert").getByText(/WebGL/).waitFor();
  await app.enter("Select rows", "5, 3");
  await app.shows("row", [5, 3]);
});

test("axe finds no serious fault in any view, in either theme or at either width", async () => {
  for (const look of LOOKS) {
    await app.takeLook(look);
    await app.start();
    await app.isAccessible("landing");
    await app.drop(example("groups.h5"));
    await app.enter("Select rows", "1:4");
    await app.hasRows(3);
    await app.grid().press("Enter");
    await app.click("Picture");
    await picture(/coloured by/).waitFor();
    await app.isAccessible("groups");
    await app.drop(example("reviews.csv"));
    await app.click("label str");
    await app.isAccessible("statistics");
    await app.click("Split");
    await app.isAccessible("split");
  }
});
