// <deckle-viewer> as a guest in someone else's page.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import send from "send";
import { listen, root } from "../support/index.mjs";
import { becomes, example, useApp } from "./driver.mjs";

const app = useApp();

const REVIEWS = "/www/public/examples/reviews.csv";
const GROUPS = "/www/public/examples/groups.h5";
const FIRST_TEN = [{ op: "pick", rows: ":10" }];
const POLICY =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src blob:; style-src 'nonce-host'";
const HOSTILE_STYLE = "html { font-size: 4px } body { color: red; text-transform: uppercase }";

let host;
let body;

before(async () => {
  host = await listen((request, response) => {
    if (request.url !== "/") return send(request, request.url, { root }).pipe(response);
    response.writeHead(200, { "content-type": "text/html", "content-security-policy": POLICY });
    response.end(
      `<!doctype html><title>Host</title><style nonce="host">${HOSTILE_STYLE}</style>${body}`,
    );
  });
});
after(() => host?.close());

const define = () => app.page.evaluate(() => void import("/dist/element/index.js"));

/** Loads a host page with this body. `beforeDefining` runs in it while the tag is still unknown. */
async function embed(markup, beforeDefining = () => {}, argument = undefined) {
  body = markup;
  await app.page.goto("about:blank");
  await app.page.goto(host.url);
  await app.page.evaluate(beforeDefining, argument);
  await define();
  await app.page.evaluate(async () => void (await customElements.whenDefined("deckle-viewer")));
}

const viewer = (k = 0) => app.page.locator("deckle-viewer").nth(k);
const hasRows = (count, k) =>
  becomes(() => viewer(k).evaluate(({ table }) => table?.length), count);
const hasWorkers = (count) => becomes(() => app.page.workers().length, count);

async function selectRows(text, k) {
  await viewer(k).getByLabel("Select rows").fill(text);
  await app.page.keyboard.press("Enter");
}

test("two viewers share nothing, and each is laid out by its own size", async () => {
  const tag = `<deckle-viewer src="${REVIEWS}"></deckle-viewer>`;
  await embed(tag + tag);
  await viewer(1).evaluate((element) => {
    element.style.width = "500px";
    element.setAttribute("theme", "dark");
  });
  await selectRows(":10", 0);
  await hasRows(10, 0);
  await hasRows(600, 1);
  await selectRows(":20", 1);
  await hasRows(20, 1);
  await viewer(1).getByRole("grid").press("Control+z");
  await hasRows(600, 1);
  await hasRows(10, 0);

  const looks = async (k) => ({
    hasSidebar: await viewer(k).getByRole("navigation").isVisible(),
    scheme: await viewer(k)
      .getByRole("grid")
      .evaluate((grid) => getComputedStyle(grid).colorScheme),
  });
  assert.deepEqual(await looks(0), { hasSidebar: true, scheme: "light" });
  assert.deepEqual(await looks(1), { hasSidebar: false, scheme: "dark" });
});

test("the host keeps its address, title, styles, focus, keys and drops", async () => {
  const state = () =>
    app.page.evaluate(() => ({
      address: location.href,
      entries: history.length,
      title: document.title,
      sheets: document.styleSheets.length + document.adoptedStyleSheets.length,
      attributes: document.documentElement.getAttributeNames(),
      focus: document.activeElement.localName,
    }));
  await embed("<p>Host</p><deckle-viewer></deckle-viewer>");
  const before = await state();
  await viewer().evaluate((element, url) => element.open(url), REVIEWS);
  await viewer().evaluate((element, steps) => Object.assign(element, { steps }), FIRST_TEN);
  await app.hasRows(10);
  await app.page.keyboard.press("/");
  await app.page.keyboard.press("Control+z");
  await app.settles();
  assert.deepEqual(await state(), before);
  await hasRows(10);

  const isLeftToHost = (target) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["x\n1\n"], "dropped.csv"));
    const init = { dataTransfer, bubbles: true, cancelable: true, composed: true };
    return target.dispatchEvent(new DragEvent("drop", init));
  };
  assert.equal(await app.page.locator("body > p").evaluate(isLeftToHost), true);
  assert.equal(await app.grid().evaluate(isLeftToHost), false);
  await hasRows(1);
  const style = await app.grid().evaluate((grid) => {
    const { fontSize, textTransform } = getComputedStyle(grid);
    return [fontSize, textTransform];
  });
  assert.deepEqual(style, ["12px", "none"]);
});

test("properties that were set before it was defined give one change, to the rows asked for", async () => {
  const prepare = (properties) => {
    const element = Object.assign(document.querySelector("deckle-viewer"), properties);
    window.heard = [];
    element.addEventListener("change", () => heard.push([element.table?.length, element.steps]));
  };
  const heard = () => app.page.evaluate("heard.splice(0)");
  await embed("<deckle-viewer></deckle-viewer>", prepare, { steps: FIRST_TEN, src: GROUPS });
  await app.hasRows(10);
  assert.deepEqual(await heard(), [[10, FIRST_TEN]]);

  const set = (properties) =>
    viewer().evaluate((element, all) => void Object.assign(element, all), properties);
  await set({ steps: [{ op: "shuffle" }] });
  await app.page
    .getByRole("alert")
    .getByText(/shuffle/)
    .waitFor();
  await set({ steps: FIRST_TEN });
  await app.settles();
  assert.equal(await app.page.getByRole("alert").count(), 1);
  assert.deepEqual(await heard(), []);
  await set({ steps: FIRST_TEN, src: REVIEWS });
  await app.sees("600 rows");
  await app.hasRows(10);
  assert.ok(await app.page.getByRole("button", { name: "Undo" }).isDisabled());
  assert.equal(await app.page.getByLabel("Current file").count(), 0);
  await set({ src: GROUPS });
  await app.hasRows(240);
  await set({ table: "/pointers" });
  await app.hasRows(241);
  await set({ src: "" });
  await app.sees("Drop a file or a folder here");
  await hasWorkers(0);
});

test("`open` takes bytes, and rejects what cannot be read or is overtaken", async () => {
  await embed("<deckle-viewer></deckle-viewer>");
  const outcomes = await viewer().evaluate(async (element) => {
    const open = (text, options) =>
      element.open(new TextEncoder().encode(text), options).then(
        () => element.table.length,
        ({ code }) => code,
      );
    const raced = [open("a\n1\n"), open("a\n1\n2\n", { name: "a.csv", header: false })];
    return [...(await Promise.all(raced)), await open(""), element.table.length];
  });
  assert.deepEqual(outcomes, ["aborted", 3, "empty", 3]);
  await hasWorkers(1);
});

test("moving it loses nothing, and removing it ends its worker until it is put back", async () => {
  await embed("<deckle-viewer></deckle-viewer><section></section>");
  await app.drop(example("reviews.csv"));
  await selectRows("100:");
  await app.hasRows(500);
  await app.enter("Go to row or column", "400");
  await becomes(async () => (await app.column("row")).includes("400"), true);
  const scrollTop = () => app.grid().evaluate((grid) => grid.scrollTop);
  const [[worker], scrolled] = [app.page.workers(), await scrollTop()];

  const element = await viewer().elementHandle();
  const append = () => element.evaluate((it) => document.querySelector("section").append(it));
  await append();
  await app.settles();
  assert.equal(await scrollTop(), scrolled);
  assert.ok(app.page.workers()[0] === worker);

  await element.evaluate((it) => it.remove());
  await hasWorkers(0);
  await append();
  await app.hasRows(500);
  await app.click("Undo");
  await app.hasRows(600);
});

test("a viewer that is removed while it opens a file ends that worker too", async () => {
  await embed("<deckle-viewer></deckle-viewer>");
  const element = await viewer().elementHandle();
  const code = await element.evaluate((it) => {
    const read = () => new Promise(() => it.remove());
    return it.open({ size: 100, read }).catch((error) => error.code);
  });
  assert.equal(code, "aborted");
  await hasWorkers(0);
});

test("a file whose edits are not exported stays within reach when the host opens another", async () => {
  await embed(`<deckle-viewer src="${REVIEWS}"></deckle-viewer>`);
  await hasRows(600);
  await app.grid().press("F2");
  await app.enter("Value", "Fixed.");
  await app.shows("sentence", ["Fixed."]);
  assert.deepEqual(await viewer().evaluate(({ steps }) => steps), [
    { op: "edit", rows: "0", values: { sentence: "Fixed." } },
  ]);
  await viewer().evaluate((element, url) => element.open(url), GROUPS);
  await app.click("Not exported");
  await app.click("Show reviews.csv");
  await app.shows("sentence", ["Fixed."]);
});
