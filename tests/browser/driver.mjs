// Drives the built page as a user would: by role and name, and never by the clock.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { after, afterEach, before } from "node:test";
import { setTimeout } from "node:timers/promises";
import { launchChromium } from "../support/browsers.mjs";
import { python, root, serveFolder, tempDir } from "../support/index.mjs";

export const PATIENCE = 120_000;

export const example = (name) => join(root, "www/public/examples", name);

/** The headers with which a server lets any page read it. */
export const OPEN_TO_ALL = {
  "Access-Control-Allow-Origin": "*",
  "Access-Control-Allow-Headers": "*",
  "Access-Control-Expose-Headers": "*",
};

export const HUB = "https://huggingface.co";

/** Options for a browser that can resolve no name, so that no request leaves the machine. */
export const LOOPBACK_ONLY = {
  args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
};

/** Has a stand-in answer a page's requests to the Hub. */
export const routeHub = (page, standIn) =>
  page.context().route(`${HUB}/**`, async (route) => {
    const url = route.request().url().replace(HUB, standIn.url);
    await route.fulfill({ response: await route.fetch({ url, maxRedirects: 0 }) });
  });

/** Serves the page from a sub-path, as a static host might. */
export async function servePage() {
  const server = await serveFolder(join(root, "www"));
  return { ...server, url: `${server.url}dist/` };
}

/** Repeats a check until it passes, and fails with its last complaint. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await setTimeout(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const becomes = (read, expected) =>
  eventually(async () => assert.deepEqual(await read(), expected));

/** Runs in the browser: the text of the drawn cells under a header. */
export function columnText(grid, title) {
  const header = [...grid.querySelectorAll("[role=columnheader]")].find(
    (cell) => (cell.ariaLabel ?? cell.textContent) === title,
  );
  const cells = `[role=rowgroup] [aria-colindex="${header?.ariaColIndex}"]`;
  return Array.from(grid.querySelectorAll(cells), (cell) => cell.textContent);
}

/** The text of each cell of a `<table>`, row by row. */
export const cellsOf = (table) =>
  table.evaluate(({ rows }) =>
    Array.from(rows, ({ cells }) => Array.from(cells, (cell) => cell.textContent)),
  );

/** The first pixel of each picture within an element, as `"r,g,b"`. */
export const coloursOf = (element) =>
  element.locator("canvas").evaluateAll((canvases) =>
    canvases.map((canvas) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context.drawImage(canvas, 0, 0);
      return context.getImageData(0, 0, 1, 1).data.slice(0, 3).join();
    }),
  );

class Driver {
  /** Loads the page afresh, and opens a file if one is given. */
  async start(file, fragment = "") {
    await this.page.goto("about:blank");
    await this.page.goto(this.url + fragment);
    if (file) await this.drop(file);
  }

  drop(files) {
    return this.page.locator("input[type=file]:not([webkitdirectory])").setInputFiles(files);
  }

  chooseFolder(path) {
    return this.page.locator("input[webkitdirectory]").setInputFiles(path);
  }

  /** Drags files from the desktop to the middle of the page, with the browser's own events. */
  async dragIn(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    const dispatch = (type) =>
      session.send("Input.dispatchDragEvent", { type, x: 700, y: 200, data });
    const invitations = () => this.page.locator(".dropping").count();
    await dispatch("dragEnter");
    await dispatch("dragOver");
    await becomes(invitations, 1);
    await dispatch("drop");
    await becomes(invitations, 0);
    await session.detach();
  }

  /** The rows of a list in the sidebar. */
  side(name) {
    return this.page.getByRole("region", { name, exact: true }).getByRole("button");
  }

  /** Waits until a list in the sidebar has these rows. */
  lists(name, expected) {
    const read = async () =>
      (await this.side(name).allInnerTexts()).map((text) => text.replace(/\s+/g, " "));
    return becomes(read, expected);
  }

  grid(name = "Rows") {
    return this.page.getByRole("grid", { name });
  }

  column(title, grid = "Rows") {
    return this.grid(grid).evaluate(columnText, title);
  }

  /** Waits until a column starts with these cells. */
  shows(title, expected, grid) {
    const read = async () => (await this.column(title, grid)).slice(0, expected.length);
    return becomes(read, expected.map(String));
  }

  hasRows(count, grid) {
    return becomes(() => this.grid(grid).getAttribute("aria-rowcount"), `${count + 1}`);
  }

  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  choose(label, option) {
    return this.page.getByLabel(label, { exact: true }).selectOption(option);
  }

  async enter(label, text) {
    const box = this.page.getByLabel(label, { exact: true });
    await box.fill(text);
    await box.press("Enter");
  }

  async sortDownBy(title) {
    const header = this.grid().getByRole("columnheader", { name: title, exact: true });
    await this.click(title);
    await header.and(this.page.locator("[aria-sort=ascending]")).waitFor();
    await this.click(title);
  }

  /** Presses a button, and gives the path of the file that it saves. */
  async download(name) {
    const [saved] = await Promise.all([this.page.waitForEvent("download"), this.click(name)]);
    const path = join(tempDir(), saved.suggestedFilename());
    await saved.saveAs(path);
    return path;
  }

  async copied() {
    await this.sees(/^Copied /);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Waits until nothing on the page is being read. */
  settles() {
    return becomes(() => this.page.locator("progress, [aria-busy=true]").count(), 0);
  }

  async takeLook({ colorScheme, width }) {
    await this.page.emulateMedia({ colorScheme });
    await this.page.setViewportSize({ width, height: 900 });
  }

  /** Checks that axe finds no serious fault in what is on show, and that it fits the window. */
  async isAccessible(view) {
    const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
    await this.settles();
    const { violations } = await this.page.evaluate(`${axe}; axe.run()`);
    const faults = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${view}: ${id} at ${nodes[0].target}`);
    assert.deepEqual(faults, []);
    const overflow = await this.page.evaluate(() => document.body.scrollWidth - innerWidth);
    assert.equal(overflow, 0, `${view} fits the window`);
  }
}

/** Both themes, on a phone and on a desktop. */
export const LOOKS = [
  { colorScheme: "dark", width: 390 },
  { colorScheme: "light", width: 1440 },
];

/** One browser tab for a test file. An uncaught error or a policy violation fails its test. */
export function useApp(launchOptions) {
  const app = new Driver();
  const faults = [];
  let browser;
  let server;
  before(async () => {
    [browser, server] = await Promise.all([launchChromium(launchOptions), servePage()]);
    app.url = server.url;
    app.page = await browser.newPage({
      viewport: { width: 1440, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    app.page.setDefaultTimeout(PATIENCE);
    app.page.on("pageerror", (error) => faults.push(error.stack));
    app.page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
  });
  afterEach(() => assert.deepEqual(faults.splice(0), []));
  after(async () => {
    await browser?.close();
    server?.close();
  });
  return app;
}

/** Runs NumPy code that writes the file `path`, and gives that path. */
export function written(name, code) {
  const path = join(tempDir(), name);
  python(`import sys, h5py, numpy as np\npath = sys.argv[1]\n${code}`, [path]);
  return path;
}

/** Writes a folder from the content of each file by its key, and gives its path. */
export function folderOf(name, files) {
  const folder = join(tempDir(), name);
  for (const [key, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, key)), { recursive: true });
    writeFileSync(join(folder, key), content);
  }
  return folder;
}

/** Writes a file, and gives its path. */
export function fileOf(name, content) {
  const path = join(tempDir(), name);
  writeFileSync(path, content);
  return path;
}
