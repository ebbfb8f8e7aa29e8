// Datasets on a stand-in for the Hub, and other files behind many URLs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hubPlace, open } from "deckle";
import { column, converted, folderOf, ids, idsByPath, opened } from "../support/folders.mjs";
import { serveHub } from "../support/hub.mjs";
import { answerRange, listen } from "../support/index.mjs";

const DATASET = "hf://datasets/owner/name";
const parquet = (...values) => converted(ids(...values), "parquet");
const folder = folderOf({
  "README.md": "# A dataset\n",
  "data/train-00000-of-00002.parquet": await parquet(1, 2),
  "data/train-00001-of-00002.parquet": await parquet(3),
  "data/test-00000-of-00001.parquet": await parquet(4),
});
const TABLES = { "/train": [1, 2, 3], "/test": [4] };

async function hubFor(t, options) {
  const hub = await serveHub(folder, { pageSize: 2, ...options });
  t.after(hub.close);
  const tables = async (address, more) =>
    idsByPath(await opened(t, address, { hub: hub.url, ...more }));
  return { ...hub, tables };
}

test("each way to spell a dataset, a revision and a path in it", async (t) => {
  const other = folderOf({ "en/train.csv": ids(5), "de ü/train.csv": ids(6) });
  const { url, tables } = await hubFor(t, {
    revisions: { "refs/convert/parquet": other, "a/b": other },
  });
  const addresses = [
    [DATASET, TABLES],
    ["hf://datasets/owner/old@main/", TABLES],
    [`${DATASET}/data`, TABLES],
    [`${url}/datasets/owner/name?row=3`, TABLES],
    [`${url}/datasets/owner/name/viewer/default/train`, TABLES],
    [`${DATASET}/data/test-00000-of-00001.parquet`, { "/": [4] }],
    [`${url}/datasets/owner/name/blob/main/data/test-00000-of-00001.parquet`, { "/": [4] }],
    [`${url}/datasets/owner/name/resolve/main/data/test-00000-of-00001.parquet`, { "/": [4] }],
    [`${DATASET}@refs/convert/parquet`, { "/de ü/train": [6], "/en/train": [5] }],
    [`${DATASET}@a%2Fb/de ü`, { "/train": [6] }],
    [`${url}/datasets/owner/name/tree/refs%2Fconvert%2Fparquet/de%20%C3%BC`, { "/train": [6] }],
  ];
  for (const [address, expected] of addresses)
    assert.deepEqual(await tables(address), expected, address);
  assert.deepEqual(await tables(`${DATASET}@a%2Fb`, { subset: "en" }), { "/train": [5] });

  await assert.rejects(tables(`${DATASET}@v9`), { code: "not-found", message: /revision "v9"/ });
  for (const wrong of [
    "hf://datasets/name",
    "hf://owner/name",
    `${DATASET}/../other`,
    `${DATASET}@..`,
    `${DATASET}@%`,
  ]) {
    await assert.rejects(tables(wrong), { code: "argument" }, wrong);
  }
});

test("hubPlace tells what an address names", () => {
  const page = "https://huggingface.co/datasets/owner/name";
  const usual = { repository: "owner/name", path: "", isDownload: false };
  assert.deepEqual(hubPlace(DATASET), usual);
  assert.deepEqual(hubPlace(`${DATASET}@refs/pr/3/a`), {
    ...usual,
    revision: "refs/pr/3",
    path: "a",
  });
  assert.deepEqual(hubPlace(new URL(`${page}/viewer/en`)), { ...usual, subset: "en" });
  assert.deepEqual(hubPlace(`${page}/resolve/v1/a%20b.csv`), {
    ...usual,
    revision: "v1",
    path: "a b.csv",
    isDownload: true,
  });
  const mirrored = "https://example.org/datasets/owner/name/tree/main";
  assert.equal(hubPlace(mirrored, { hub: "https://example.org" }).repository, "owner/name");
  for (const other of [mirrored, `${page}/discussions`, `${page}/resolve/main/%zz`, "a.csv"]) {
    assert.equal(hubPlace(other), undefined, other);
  }
  assert.throws(() => hubPlace("hf://owner/name"), { code: "argument" });
  assert.throws(() => hubPlace(page, { hub: "" }), { code: "argument" });
});

test("a token goes to the Hub's origin and to no other", async (t) => {
  const { requests, tables } = await hubFor(t, { token: "hf_secret" });
  await assert.rejects(tables(DATASET), { code: "network", message: /private or gated.*`token`/ });
  requests.length = 0;
  assert.deepEqual(await tables(DATASET, { token: "hf_secret" }), TABLES);
  const seen = new Set(requests.map(({ server, authorization }) => `${server} ${authorization}`));
  assert.deepEqual([...seen], ["hub Bearer hf_secret", "cdn undefined"]);

  const sent = [];
  const stranger = await listen((request, response) => {
    sent.push(request.headers.authorization);
    response.end(request.url.endsWith(".csv") ? ids(1) : "[]");
  });
  t.after(stranger.close);
  await tables(`${stranger.url}a.csv`, { token: "hf_secret" });
  const listing = JSON.stringify([
    { type: "file", path: "data/test-00000-of-00001.parquet", size: (await parquet(4)).length },
  ]);
  const intercept = (request, response) =>
    request.url.startsWith("/api/") &&
    response.writeHead(200, { link: `<${stranger.url}page>; rel="next"` }).end(listing);
  assert.deepEqual(await (await hubFor(t, { intercept })).tables(DATASET, { token: "hf_secret" }), {
    "/test": [4],
  });
  assert.deepEqual(sent, [undefined, undefined]);
});

test("Node takes the Hub and the token from the environment, as a pair", async (t) => {
  const [own, other] = [await hubFor(t, { token: "hf_own" }), await hubFor(t)];
  const before = { ...process.env };
  t.after(() => Reflect.set(process, "env", before));
  process.env = { ...before, HF_ENDPOINT: own.url, HF_TOKEN: "hf_own" };
  assert.deepEqual(await idsByPath(await opened(t, DATASET)), TABLES);
  await other.tables(DATASET);
  assert.ok(other.requests.every(({ authorization }) => authorization === undefined));
});

test("a rate limit is waited for if it ends soon, and is an error if not", async (t) => {
  const limited = (seconds, times) => (_, response) =>
    times-- > 0 && response.writeHead(429, { ratelimit: `"api";r=0;t=${seconds}` }).end();
  assert.deepEqual(await (await hubFor(t, { intercept: limited(0, 1) })).tables(DATASET), TABLES);
  const { tables, requests } = await hubFor(t, { intercept: limited(240, 9) });
  await assert.rejects(tables(DATASET), { code: "network", message: /rate limit.*240 seconds/ });
  assert.equal(requests.length, 1);
});

test("a listing that leads outside, never ends or is no listing is refused", async (t) => {
  const answers = [
    [[{ type: "file", path: "../../other/resolve/main/a.csv", size: 1 }], {}, /leads out/],
    [[], { link: '<?again>; rel="next"' }, /do not end/],
    [{ error: "no" }, {}, /not a list/],
  ];
  for (const [body, headers, message] of answers) {
    const intercept = (_, response) => response.writeHead(200, headers).end(JSON.stringify(body));
    const { tables, requests } = await hubFor(t, { intercept });
    await assert.rejects(tables(DATASET), { message });
    assert.ok(requests.every(({ path }) => path.startsWith("/api/datasets/owner/name/")));
  }
});

test("a listed shard that is not there is named, and the other split stays usable", async (t) => {
  const intercept = (request, response) =>
    request.url.includes("train-00001") && response.writeHead(404).end();
  const file = await opened(t, DATASET, { hub: (await hubFor(t, { intercept })).url });
  assert.deepEqual(await idsByPath(file), { "/test": [4] });
  await assert.rejects(file.table("/train"), { code: "not-found", message: /train-00001/ });
});

test("shards behind URLs open by their two ends, six requests at a time", async (t) => {
  const words = Array.from({ length: 30_000 }, (_, row) => (row * 2654435761) % 2 ** 32);
  const bytes = await parquet(...words);
  let [running, most, sent] = [0, 0, 0];
  const server = await listen((request, response) => {
    most = Math.max(most, ++running);
    const [start, end] = request.headers.range.match(/\d+/g);
    sent += end - start + 1;
    setTimeout(() => {
      running--;
      answerRange(request, response, { bytes });
    }, 20);
  });
  t.after(server.close);
  const urls = Array.from({ length: 18 }, (_, shard) => `${server.url}${shard}.parquet`);
  const table = await (await opened(t, urls)).table();
  assert.deepEqual([table.length, most], [18 * words.length, 6]);
  assert.ok(sent <= 18 * 3 * 64 * 1024 && sent < (18 * bytes.length) / 2, `${sent} bytes`);
  assert.deepEqual(await column(table.select([-1, 30_001])), [words.at(-1), words[1]]);
});

test("files from a server without ranges are read too, and a failed fetch is an error", async (t) => {
  const server = await listen(({ url }, response) =>
    url === "/3.csv" ? response.writeHead(403).end() : response.end(ids(url[1])),
  );
  t.after(server.close);
  const urls = [2, 1, 3].map((shard) => `${server.url}${shard}.csv`);
  assert.deepEqual(await idsByPath(await opened(t, urls.slice(0, 2))), { "/": [2, 1] });
  await assert.rejects(open(urls), { code: "network", message: /3\.csv/ });
});
