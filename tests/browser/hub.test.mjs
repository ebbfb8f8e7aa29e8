// The Hub on the page. Its requests are routed to a stand-in, and no other name can be resolved.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, beforeEach, test } from "node:test";
import { startCli } from "../support/cli.mjs";
import { serveHub } from "../support/hub.mjs";
import { root } from "../support/index.mjs";
import { example, HUB, LOOPBACK_ONLY, routeHub, useApp } from "./driver.mjs";

const ADDRESS = "hf://datasets/owner/name";
const TOKEN = "hf_secret";

const app = useApp(LOOPBACK_ONLY);
let hub;
let other;

before(async () => {
  hub = await serveHub(example("weather"), { token: TOKEN, pageSize: 100 });
  other = await serveHub(example("weather"));
});
beforeEach(async () => {
  await routeHub(app.page, hub);
  hub.requests.length = other.requests.length = 0;
});
after(() => {
  hub.close();
  other.close();
});

const asking = () => app.page.getByRole("dialog", { name: "This dataset may need a token" });

async function giveToken(token) {
  await asking().waitFor();
  await app.enter("Access token", token);
}

test("a token is asked for, goes to the Hub alone, and is kept nowhere", async () => {
  await app.start();
  await app.enter("File URL", ADDRESS);
  await giveToken("hf_wrong");
  await app.settles();
  await giveToken(TOKEN);
  await app.lists("Tables", ["train 810", "test 270"]);
  await app.click("Copy as Python");
  await app.click("Copy");
  const snippet = await app.copied();
  assert.match(snippet, /hf_hub_download\("owner\/name", name, repo_type="dataset"\)/);

  const kept = await app.page.evaluate(() =>
    JSON.stringify([location.href, history.state, localStorage, sessionStorage, document.cookie]),
  );
  assert.doesNotMatch(kept + snippet, /hf_secret|hf_wrong/);
  const beyond = hub.requests.filter(({ server }) => server === "cdn");
  assert.deepEqual([...new Set(beyond.map(({ authorization }) => authorization))], [undefined]);

  await app.page.reload();
  await app.page.getByRole("dialog").getByText("huggingface.co", { exact: true }).waitFor();
  await app.click("Fetch and open");
  await giveToken(TOKEN);
  await app.hasRows(810);
});

test("a link cannot say where the token goes", async () => {
  await app.start();
  await app.enter("File URL", `${HUB}/datasets/owner/name/viewer/default/train`);
  await giveToken(TOKEN);
  await app.hasRows(810);

  async function follow(url) {
    const text = { hub: other.url, token: "hf_theirs", headers: { authorization: "theirs" } };
    const state = JSON.stringify({ display: { hidden: [], planes: [] }, text, hub: other.url });
    const fields = new URLSearchParams({ v: 1, file: "x", url, hub: other.url, state });
    await app.page.goto(`${app.url}#${fields}`);
    await app.click("Fetch and open");
  }
  await follow(`${ADDRESS}/data/test-00000-of-00001.parquet`);
  await app.shows("day", ["2025-09-28"]);
  assert.deepEqual(other.requests, []);

  await follow(`${other.url}/datasets/owner/name/resolve/main/data/train-00001-of-00003.parquet`);
  await app.shows("day", ["2025-04-01"]);
  await follow(`${other.url}/datasets/owner/token/resolve/main/token.csv`);
  await app.sees("HTTP 401");
  assert.equal(await asking().count(), 0);
  assert.deepEqual([...new Set(other.requests.map((own) => own.authorization))], [undefined]);
});

test("a gated dataset, which anyone may list, asks for a token too", async (t) => {
  const intercept = ({ url, headers }, response) =>
    url.includes("/resolve/") && !headers.authorization && response.writeHead(401).end();
  const gated = await serveHub(example("weather"), { intercept });
  t.after(gated.close);
  await app.start();
  const opening = (viewer, [address, hub]) => void viewer.open(address, { hub }).catch(() => {});
  await app.page.locator("deckle-viewer").evaluate(opening, [ADDRESS, gated.url]);
  await giveToken(TOKEN);
  await app.hasRows(810);
});

test("a host's token and Hub are used, and stay out of the address", async () => {
  await app.start();
  const opening = (viewer, [address, options]) => viewer.open(address, options);
  const options = { hub: hub.url, token: TOKEN, subset: "test" };
  await app.page.locator("deckle-viewer").evaluate(opening, [ADDRESS, options]);
  await app.hasRows(270);
  assert.match(decodeURIComponent(app.page.url()), /"text":\{"dates":true,"subset":"test"\}/);
});

test("the command line opens a dataset from the Hub that HF_ENDPOINT names", async (t) => {
  const env = { ...process.env, HF_ENDPOINT: other.url, HF_TOKEN: TOKEN };
  const cli = await startCli(join(root, "dist/cli.js"), [ADDRESS], { env });
  t.after(cli.close);
  await app.page.goto(cli.url);
  await app.hasRows(810);
  assert.deepEqual(hub.requests, []);
  assert.doesNotMatch(await app.page.content(), /hf_secret/);
});
