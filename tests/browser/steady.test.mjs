// Nothing moves under the pointer, at the sizes where bars would wrap.
import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, eventually, example, fileOf, useApp, written } from "./driver.mjs";

const app = useApp({ ignoreDefaultArgs: ["--hide-scrollbars"] });

const header = (name) => app.grid().getByRole("columnheader", { name, exact: true });

const centreOf = async (locator) => {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
};

test("picking rows and adding steps leave the grid where it is, at any width", async () => {
  await app.start(example("groups.h5"));
  for (const width of [1280, 1180, 1080, 900, 640, 390]) {
    await app.page.setViewportSize({ width, height: 800 });
    await app.settles();
    const top = async () => (await app.grid().boundingBox()).y;
    const before = await top();
    await app.grid().press("Control+a");
    await app.page.getByRole("button", { name: /^Download [\d,]+ selected/ }).waitFor();
    assert.equal(await top(), before, `after picking, at ${width}`);
    for (const [k, least] of [1, 2, 3].entries()) {
      await app.enter("Filter", `size >= ${least} and size < 1000000000000 and not size < 0`);
      await becomes(
        () => app.page.getByRole("list", { name: "Steps" }).locator("li").count(),
        k + 1,
      );
    }
    await app.settles();
    assert.equal(await top(), before, `after three steps, at ${width}`);
    for (const left of [2, 1, 0]) {
      await app.click("Undo");
      await becomes(
        () => app.page.getByRole("list", { name: "Steps" }).locator("li").count(),
        left,
      );
    }
  }
  await app.page.setViewportSize({ width: 1280, height: 800 });
});

test("a double click opens the cell that it is on", async () => {
  await app.start(example("reviews.csv"));
  await app.settles();
  const [x, y] = await centreOf(app.grid().getByRole("rowheader", { name: "5", exact: true }));
  await app.page.mouse.move(x + 100, y);
  for (const clickCount of [1, 2]) {
    await app.page.mouse.down({ clickCount });
    await app.page.mouse.up({ clickCount });
    await app.sees("1 row selected");
  }
  await app.page.getByRole("heading", { name: /row 5$/ }).waitFor();
});

test("two clicks on a far title sort by it twice, though the new rows are wider", async () => {
  const names = Array.from({ length: 60 }, (_, column) => `c${column}`);
  const row = (k) => names.map(() => (k < 150 ? 1 : -1_000_000_000_000_000 - k)).join(",");
  const rows = Array.from({ length: 200 }, (_, k) => row(k));
  await app.start(fileOf("wide.csv", [names.join(","), ...rows].join("\n")));
  await app.settles();
  await app.grid().evaluate((grid) => grid.scrollTo(2800, 0));
  const at = await centreOf(header("c39").getByRole("button", { name: "c39" }));
  for (const order of ["ascending", "descending"]) {
    await app.page.mouse.click(...at);
    await becomes(() => header("c39").getAttribute("aria-sort"), order);
    await app.settles();
  }
});

test("the scroll bar of 5,000,000 rows is dragged to the middle, the end and back", async () => {
  await app.start(written("long.npy", "np.save(path, np.arange(5_000_000, dtype='i4') * 2)"));
  await app.hasRows(5_000_000);
  await app.settles();
  const { x, y, width, height } = await app.grid().boundingBox();
  const shown = async () => {
    const [rows, values] = [await app.column("row"), await app.column("values")];
    assert.ok(rows.length > 5 && rows.every(Boolean));
    assert.deepEqual(
      values,
      rows.map((row) => `${2 * row}`),
    );
    return rows.map(Number);
  };
  // A busy Chromium may drop a drag's last move, so each look at the rows makes that move again.
  const shownAt = async (share) => {
    await app.page.mouse.move(x + width - 7, y + share * height, { steps: 8 });
    return shown();
  };

  await app.page.mouse.move(x + width - 7, y + 24);
  await app.page.mouse.down();
  await eventually(async () => assert.ok(Math.abs((await shownAt(0.5))[0] - 2_500_000) < 150_000));
  await becomes(async () => (await shownAt(1)).at(-1), 4_999_999);
  await becomes(async () => (await shownAt(0))[0], 0);
  await app.page.mouse.up();
  await becomes(async () => (await shown())[0], 0);
});
