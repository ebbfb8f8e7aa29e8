// What the page reads for its first screen of 50,000 pictures, and holds while scrolling through them.
// Build the page first, and then run `node benches/thumbnails.mjs [STOPS]`. It needs `ps`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { setUpChromium } from "../scripts/setup/browsers.mjs";
import { serveFolder } from "../tests/support/server.mjs";
import {
  countBitmaps,
  scrollToEnd,
  servePictures,
  untilDrawn,
  watchBitmaps,
} from "./scrolling.mjs";

const PICTURES = 50_000;
const STOPS = Number(process.argv[2] ?? 200);

/** @param {number} bytes */
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

const folder = mkdtempSync(join(tmpdir(), "deckle-thumbnails-"));
const file = await servePictures(folder, PICTURES);
const site = await serveFolder(fileURLToPath(new URL("../www/dist", import.meta.url)));
const browser = await chromium.launch({ executablePath: setUpChromium() });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });

/** The resident memory of the tab's process, which has the worker, the wasm and the canvases. */
async function tabMemory() {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const ids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" });
  return 1024 * Math.max(...sizes.split("\n").map(Number));
}

/** @param {string} moment */
async function report(moment) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const { drawn, held } = await countBitmaps(page);
  const sizes = [file.sent(), usedSize, await tabMemory()].map(megabytes);
  console.log(`| ${[moment, drawn, held, ...sizes].join(" | ")} |`);
}

try {
  console.log(`${PICTURES} pictures in ${megabytes(file.size)} of Parquet, over loopback HTTP.\n`);
  console.log("| After | Pictures drawn | Bitmaps held | Read | JavaScript heap | Tab's memory |");
  console.log("|---|--:|--:|--:|--:|--:|");
  await page.addInitScript(watchBitmaps);
  await page.goto(site.url);
  await page.getByLabel("File URL").fill(file.url);
  await page.keyboard.press("Enter");
  await untilDrawn(page);
  await report("the first screen");
  for await (const stop of scrollToEnd(page, STOPS)) {
    if (stop === Math.floor(STOPS / 2)) await report("half of the way");
  }
  await report(`the end, in ${STOPS} stops`);
} finally {
  await browser.close();
  site.close();
  file.close();
  rmSync(folder, { recursive: true });
}
