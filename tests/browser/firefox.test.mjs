// The main flows in Firefox. Puppeteer's `>>>` looks inside the viewer's shadow root.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launchFirefox } from "../support/browsers.mjs";
import { pythonJson, tempDir } from "../support/index.mjs";
import {
  becomes,
  columnText,
  eventually,
  example,
  fileOf,
  PATIENCE,
  servePage,
} from "./driver.mjs";

const downloads = tempDir();
let browser;
let server;
let page;

before(async () => {
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  [browser, server] = await Promise.all([
    launchFirefox({ timeout: PATIENCE, extraPrefsFirefox }),
    servePage(),
  ]);
});
after(() => Promise.all([browser?.close(), server?.close()]));

const find = (selector) => page.waitForSelector(`deckle-viewer >>> ${selector}`);
const column = async (title) => (await find("[role=grid]")).evaluate(columnText, title);
const rowCount = async () => (await find("[role=grid]")).evaluate((grid) => grid.ariaRowCount - 1);
const enter = async (label, text) => (await find(`[aria-label='${label}']`)).type(`${text}\n`);
const sees = (text) =>
  eventually(async () =>
    assert.match(
      await page.$eval("deckle-viewer", (viewer) => viewer.shadowRoot.textContent),
      text,
    ),
  );

/** Runs in the browser: the enabled button that has this name or title. */
const buttonNamed = (viewer, name) =>
  [...viewer.shadowRoot.querySelectorAll("button:enabled")].find((button) =>
    [button.ariaLabel, button.textContent.trim(), button.title].includes(name),
  );

const click = (name) =>
  eventually(async () => {
    const button = await (await page.$("deckle-viewer")).evaluateHandle(buttonNamed, name);
    await button.click();
  });

/** Opens a new tab, and a file in it. */
async function start(url, path) {
  page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(url);
  if (path) await (await find("input[type=file]")).uploadFile(path);
}

test("Firefox opens a file, selects groups, reaches their last item and exports them", async () => {
  const path = example("groups.h5");
  const { sizes, last } = pythonJson(
    `import sys, json, h5py, numpy as np
file = h5py.File(sys.argv[1])
pointers = file["pointers"][:]
sizes = np.diff(pointers)[[17, 204, 90]].tolist()
print(json.dumps({"sizes": sizes, "last": str(file["value_0"][pointers[91] - 1])}))`,
    [path],
  );

  await start(server.url, path);
  await enter("Select rows", "17, 204, 90");
  await becomes(() => column("size"), sizes.map(String));

  await click("Items");
  await becomes(async () => (await column("group"))[0], "17");
  await (await find("[role=grid]")).focus();
  await page.keyboard.down("Control");
  await page.keyboard.press("End");
  await page.keyboard.up("Control");
  await becomes(
    async () => [(await column("group")).at(-1), (await column("value_0")).at(-1)],
    ["90", last],
  );

  await click("Undo");
  await becomes(() => column("size"), sizes.map(String));
  await click("Download");
  await sees(/Saved 3 rows as groups-subset\.h5/);
});

test("Firefox filters, sorts, splits, saves, goes back and follows a link", async () => {
  const ids = Array.from({ length: 100 }, (_, id) => id);
  const path = fileOf(
    "ids.csv",
    `id,label\n${ids.map((id) => `${id},${"ab"[id % 2]}\n`).join("")}`,
  );
  const firstId = async () => (await column("id"))[0];

  await start(server.url, path);
  await enter("Filter", "id >= 50");
  await becomes(rowCount, 50);
  await click("Sort by id");
  await sees(/Sort id ↑/);
  await click("Sort by id");
  await becomes(firstId, "99");
  const link = await page.evaluate(() => location.href);

  await click("Split");
  await click("Show validation");
  await becomes(rowCount, 10);
  const shown = await eventually(async () => {
    const cells = await column("id");
    assert.equal(cells.filter(Boolean).length, 10);
    return cells;
  });
  await click("Download");
  const savedIds = () => readFileSync(join(downloads, "ids-subset.csv"), "utf8").match(/^\d+/gm);
  await becomes(savedIds, shown);

  await page.evaluate(() => history.back());
  await becomes(rowCount, 50);
  await page.evaluate(() => history.go(-4));
  await sees(/Drop a file or a folder here/);

  await start(link, path);
  await becomes(rowCount, 50);
  await becomes(firstId, "99");
});

test("a folder's splits open from a listing, and from a directory handle", async () => {
  await start(`${server.url}#v=1&file=weather&example=1`);
  await becomes(rowCount, 810);
  await click("Keep the rows of data/train-00001-of-00003.parquet");
  await becomes(rowCount, 270);
  await page.$eval("deckle-viewer", async (viewer) => {
    const folder = await navigator.storage.getDirectory();
    await viewer.table.exportTo(folder, { shardRows: 100 });
    await viewer.open(folder);
  });
  await sees(/train-0000270/);
  await becomes(async () => (await column("day"))[0], "2025-04-01");
});
