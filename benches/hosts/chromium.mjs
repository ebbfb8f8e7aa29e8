// Chromium as a host: a fresh renderer and worker for each trial, given the file as a user gives it.
import { setTimeout } from "node:timers/promises";
import { launchChromium } from "../../tests/support/browsers.mjs";
import { serveFolder } from "../../tests/support/server.mjs";
import { bundles } from "./bundle.mjs";

/** @import { Host } from "../trial.mjs" */

export async function launch() {
  const server = await serveFolder(bundles);
  const browser = await launchChromium({ args: ["--js-flags=--expose-gc"] });
  const devtools = await browser.newBrowserCDPSession();
  const processes = async () => (await devtools.send("SystemInfo.getProcessInfo")).processInfo;
  // One window for all trials: each new one keeps a core busy for a second with its own toolbar.
  const context = await browser.newContext();
  await context.newPage();
  // Every process counts: a File's bytes pass through the browser's own.
  const cpuMs = async () =>
    (await processes()).reduce((sum, { cpuTime }) => sum + cpuTime, 0) * 1000;

  return {
    version: browser.version(),

    /**
     * @param {string} reader
     * @returns {Promise<Host>}
     */
    async start(reader) {
      const page = await context.newPage();
      await page.goto(server.url);
      const worker = await page.evaluateHandle(
        (name) => new Worker("worker.js", { type: "module", name }),
        reader,
      );
      return {
        pids: async () =>
          (await processes()).filter(({ type }) => type === "renderer").map(({ id }) => id),
        cpuMs,
        settle: () => settle(cpuMs),
        async send(step, task) {
          if (typeof task === "object" && "path" in task)
            await page.setInputFiles("input", task.path);
          return worker.evaluate(ask, JSON.stringify([step, task]));
        },
        stop: () => page.close(),
      };
    },

    async close() {
      await browser.close();
      server.close();
    },
  };
}

/**
 * Waits, for up to two seconds, until the browser has finished what it does for a new page.
 * @param {() => Promise<number>} cpuMs
 */
async function settle(cpuMs) {
  for (let tries = 0; tries < 20; tries++) {
    const before = await cpuMs();
    await setTimeout(100);
    if ((await cpuMs()) - before < 25) return;
  }
}

/**
 * Runs in the page.
 * @param {Worker} worker
 * @param {string} request
 * @returns {ReturnType<Host["send"]>}
 */
function ask(worker, request) {
  const [step, task] = JSON.parse(request);
  const input = document.querySelector("input")?.files?.[0];
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve({ error: message });
    worker.postMessage([step, { ...task, input }]);
  });
}
