// Opens a file of pictures in the page, and counts what scrolling through it reads and holds.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import send from "send";
import { setUpPython } from "../scripts/setup/python.mjs";
import { listen } from "../tests/support/server.mjs";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Writes so many pictures into a folder, and serves them while counting the bytes sent.
 * @param {string} folder
 * @param {number} count
 */
export async function servePictures(folder, count) {
  const path = join(folder, "pictures.parquet");
  const script = fileURLToPath(new URL("make_pictures.py", import.meta.url));
  execFileSync(setUpPython(), [script, path, `${count}`]);
  let sent = 0;
  const { url, close } = await listen((request, response) => {
    for (const what of ["Allow-Origin", "Allow-Headers", "Expose-Headers"]) {
      response.setHeader(`Access-Control-${what}`, "*");
    }
    response.setHeader("Cache-Control", "no-store");
    if (request.method === "OPTIONS") return void response.end();
    send(request, path)
      .on("stream", (stream) =>
        stream.on("data", (/** @type {Buffer} */ chunk) => {
          sent += chunk.length;
        }),
      )
      .pipe(response);
  });
  return { url: `${url}pictures.parquet`, size: statSync(path).size, sent: () => sent, close };
}

/** Runs in the page before its own code, and notes every bitmap and canvas that is drawn. */
export function watchBitmaps() {
  /** @type {Set<{ width: number }>} */
  const held = new Set();
  let drawn = 0;
  const [create, context] = [createImageBitmap, CanvasRenderingContext2D.prototype];
  const { drawImage } = context;
  Object.assign(globalThis, {
    async createImageBitmap(/** @type {unknown[]} */ ...args) {
      const bitmap = await Reflect.apply(create, globalThis, args);
      held.add(bitmap);
      return bitmap;
    },
    countBitmaps() {
      // A closed bitmap and an emptied canvas have no width.
      for (const own of held) if (!own.width) held.delete(own);
      return { drawn, held: held.size };
    },
  });
  context.drawImage = function (/** @type {unknown[]} */ ...args) {
    held.add(this.canvas);
    drawn++;
    Reflect.apply(drawImage, this, args);
  };
}

/**
 * @param {Page} page
 * @returns {Promise<{ drawn: number, held: number }>}
 */
export const countBitmaps = (page) => page.evaluate("countBitmaps()");

/**
 * Waits until every picture in view is drawn.
 * @param {Page} page
 */
export async function untilDrawn(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
  await page.locator(".thumbnail canvas").first().waitFor();
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
}

/**
 * Scrolls to the end in equal jumps, and lets each screen be drawn.
 * @param {Page} page
 * @param {number} stops
 */
export async function* scrollToEnd(page, stops) {
  for (let stop = 1; stop <= stops; stop++) {
    await page.locator(".grid").evaluate((view, share) => {
      view.scrollTop = share * (view.scrollHeight - view.clientHeight);
    }, stop / stops);
    await untilDrawn(page);
    yield stop;
  }
}
