// The pool of workers, started from the package's own worker on a page without special headers.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import send from "send";
import { launchChromium, launchFirefox } from "../support/browsers.mjs";
import { listen, root, tempDir } from "../support/index.mjs";
import { reference } from "../support/plain.mjs";

const folder = tempDir();
const [a, b] = reference("compressed.py", [folder]);

/** Just what docs/installing.md asks for. */
const STRICT =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; connect-src 'self'";

/** Runs in the browser. Each worker of the pool then tells the page of every batch that it answers. */
function listenToPool() {
  const prefixWorkers = (prefix) => {
    const create = URL.createObjectURL;
    URL.createObjectURL = (blob) => create(new Blob([prefix, blob], { type: blob.type }));
  };
  const tell = () => {
    const [channel, post] = [new BroadcastChannel("pool"), self.postMessage.bind(self)];
    self.postMessage = (results, transfer) => {
      if (results) channel.postMessage(null);
      post(results, transfer);
    };
  };
  // The page starts the file's worker, and that starts the pool's.
  prefixWorkers(`(${prefixWorkers})(${JSON.stringify(`(${tell})();`)});`);
  globalThis.batches = 0;
  globalThis.channel = new BroadcastChannel("pool");
  channel.onmessage = () => batches++;
}

/** Runs in the browser. The pool starts in its own time, so reads go on until it has had a part. */
async function ask(name, workers) {
  const { open } = await import("/dist/browser.js");
  const blob = await (await fetch(`/data/${name}`)).blob();
  for (let tries = 1; ; tries++) {
    const before = batches;
    const file = await open(blob, { workers });
    const table = await file.table();
    const sums = await table.aggregate([], { a: "sum(a)", b: "sum(b)" }).rows();
    const rows = await table.select({ step: 7919 }).rows();
    await file.close();
    const wasHelped = batches > before;
    if (wasHelped || workers === 0 || tries === 20) return { sums, rows, wasHelped };
  }
}

async function pageIn(t, browser, policy) {
  const server = await listen((request, response) => {
    if (policy) response.setHeader("content-security-policy", policy);
    const [, name] = /^\/data(\/.*)/.exec(request.url) ?? [];
    send(request, name ?? request.url, { root: name ? folder : root }).pipe(response);
  });
  const page = await browser.newPage();
  t.after(() => page.close().finally(server.close));
  await page.goto(`${server.url}tests/packaging/blank.html`);
  await page.evaluate(listenToPool);
  assert.equal(await page.evaluate(() => crossOriginIsolated), false);
  return page;
}

for (const launch of [launchChromium, launchFirefox]) {
  describe(launch.name.replace("launch", ""), () => {
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser.close());

    for (const [name, policy] of [["table.h5"], ["table.parquet", STRICT]]) {
      const where = policy ? "under a strict policy" : "on a plain page";
      test(`${name} has the same answers with and without workers, ${where}`, async (t) => {
        const page = await pageIn(t, browser, policy);
        const answers = (workers) => page.evaluate(`(${ask})("${name}", ${workers})`);
        const alone = await answers(0);
        assert.deepEqual([alone.sums, alone.wasHelped], [[{ a, b }], false]);
        assert.deepEqual(await answers(2), { ...alone, wasHelped: true });
      });
    }
  });
}
