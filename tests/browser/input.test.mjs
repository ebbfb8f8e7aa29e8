// Files and links that are broken, odd or from elsewhere.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import send from "send";
import { fixture, listen, root, serveFolder } from "../support/index.mjs";
import { becomes, example, fileOf, OPEN_TO_ALL, useApp, written } from "./driver.mjs";

const app = useApp();

const alerts = (text) => app.page.getByRole("alert").getByText(text).waitFor();

test("a bad file, row or filter is explained, and what was open stays", async () => {
  await app.start(example("groups.h5"));
  await app.enter("Select rows", "5:8");
  await app.hasRows(3);
  await app.drop(fileOf("cut.h5", readFileSync(fixture("samples/csr_data.h5")).subarray(0, 3000)));
  await alerts(/truncated/i);
  await app.enter("Select rows", "240");
  await alerts(/240/);
  await app.enter("Select rows", "1-5");
  await alerts(/"1-5" is not a row/);
  await app.enter("Filter", "sise > 3");
  await alerts(/size/);
  await app.shows("row", [5, 6, 7]);
  await app.enter("Select rows", "-1, 4::-2");
  await app.shows("row", [239, 4, 2, 0]);
});

test("files dragged in open, and end a dialog about the last one", async () => {
  await app.start();
  await app.dragIn(example("reviews.csv"), example("groups.h5"));
  await app.hasRows(600);
  await app.choose("Current file", { label: "groups.h5" });
  await app.hasRows(240);
  await app.click("Copy as Python");
  await app.sees('path = "groups.h5"');
  await app.dragIn(example("wave.pt"));
  await app.page.getByText("3,000 rows").waitFor();
  assert.equal(await app.page.getByRole("dialog").count(), 0);
});

test("text options are offered only with the refusal of a text file", async () => {
  const offers = () =>
    app.page.getByRole("alert").getByRole("button", { name: "Text options" }).count();
  await app.start(example("groups.h5"));
  await app.hasRows(240);
  await app.drop(fileOf("towns.csv", Buffer.from("town,area\nKöln,405\n", "latin1")));
  await becomes(offers, 1);
  await app.enter("Filter", "sise > 3");
  await alerts(/sise/);
  assert.equal(await offers(), 0);
});

test("a pickled frame or matrix is not passed off as a table", async () => {
  const cases = [
    ['import pandas\npandas.DataFrame({"a": [1, 2]}).to_pickle(path)', /DataFrame.*to_parquet/],
    [
      'import pickle, scipy.sparse\npickle.dump(scipy.sparse.csr_array(np.eye(3)), open(path, "wb"))',
      /csr_array.*save_npz/,
    ],
  ];
  for (const [code, advice] of cases) {
    await app.start(written("object.pkl", code));
    await app.page.getByRole("note").getByText(advice).waitFor();
  }
});

test("markup in a file is only text, and the page asks for nothing but its own files", async () => {
  const requests = [];
  const record = (request) => requests.push(request.url().replace(/^blob:/, ""));
  app.page.on("request", record);
  const name = "<img src=x onerror=document.title=`!`>";
  await app.start(fileOf("odd.csv", `${name},n\n<b>bold</b>,1\n<b>bold</b>,2\nplain,3\n`));
  await app.shows(name, ["<b>bold</b>", "<b>bold</b>", "plain"]);
  await app.page
    .getByRole("img", { name: `Distribution of ${name}` })
    .click({ position: { x: 2, y: 2 } });
  await app.hasRows(2);
  app.page.off("request", record);
  assert.equal(await app.page.locator("main img, main b").count(), 0);
  const own = (url) => url.startsWith(new URL(app.url).origin) && !url.endsWith("/x");
  assert.deepEqual(
    requests.filter((url) => !own(url)),
    [],
  );
  const policy = await app.page
    .locator("meta[http-equiv=Content-Security-Policy]")
    .getAttribute("content");
  assert.match(policy, /script-src 'self' 'wasm-unsafe-eval';/);
});

test("a URL is fetched when typed, and from a link only with leave", async (t) => {
  const host = await serveFolder(dirname(example("groups.h5")), OPEN_TO_ALL);
  t.after(host.close);
  await app.start();
  await app.enter("File URL", `${host.url}missing.h5`);
  await alerts(/missing\.h5|404|CORS/);
  await app.enter("File URL", `${host.url}groups.h5`);
  await app.enter("Select rows", "9, 2");
  await app.shows("row", [9, 2]);

  const { hash } = new URL(app.page.url());
  await app.start();
  let requests = 0;
  app.page.context().on("request", (request) => {
    if (request.url().startsWith(host.url)) requests++;
  });
  await app.start(null, hash);
  await app.page.getByRole("dialog", { name: "Fetch this file?" }).waitFor();
  assert.equal(requests, 0);
  await app.click("Fetch and open");
  await app.shows("row", [9, 2]);
  assert.ok(requests > 0);
});

test("a damaged or newer link is set aside", async () => {
  for (const fragment of ["#v=1&file=a.h5&state={%22view%22:3}", "#v=2&file=a.h5"]) {
    await app.start(null, fragment);
    await app.sees(/This link is damaged/);
  }
});

test("files that are served with the page open unasked, and can be switched", async (t) => {
  const names = ["reviews.csv", "wave.pt"];
  const list = JSON.stringify(names.map((name) => ({ name, url: `examples/${name}` })));
  const host = await listen((request, response) => {
    if (request.url !== "/")
      return send(request, request.url, { root: join(root, "www/dist") }).pipe(response);
    const html = readFileSync(join(root, "www/dist/index.html"), "utf8");
    response.setHeader("Content-Type", "text/html");
    response.end(html.replace("</head>", `<meta name="deckle-files" content='${list}'></head>`));
  });
  t.after(host.close);
  await app.page.goto(host.url);
  await app.hasRows(600);
  await app.choose("Current file", { label: "wave.pt" });
  await app.hasRows(3000);
  await app.page.reload();
  await app.hasRows(3000);
});
