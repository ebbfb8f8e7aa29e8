// Runs each `js` example of the manual, in a folder that holds the samples.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { serveHub } from "../support/hub.mjs";
import { python, root } from "../support/index.mjs";
import { examplesIn, readersFolder } from "../support/manual.mjs";

const folder = readersFolder();
const hub = await serveHub(join(folder, "leaky"));
after(hub.close);

const inDocs = readdirSync(join(root, "docs"), { recursive: true }).map((name) =>
  join("docs", name),
);
const pages = ["README.md", ...inDocs.filter((name) => name.endsWith(".md"))];

/** `expression; // => value` becomes an assertion. */
const asserting = (code) =>
  `import { deepStrictEqual as assertEqual } from "node:assert";\n${code.replace(/^(\s*)(.+); \/\/ => (.+)$/gm, "$1assertEqual($2, $3);")}`;

async function run(code) {
  const script = asserting(code);
  assert.doesNotMatch(script, /\/\/ =>/, "a result that is not checked");
  writeFileSync(join(folder, "example.mjs"), script);
  const env = { ...process.env, HF_ENDPOINT: hub.url, HF_TOKEN: undefined };
  await promisify(execFile)(process.execPath, ["example.mjs"], { cwd: folder, env });
}

for (const page of pages) {
  for (const [number, code] of examplesIn(page, "js").entries()) {
    test(`example ${number + 1} of ${page} runs`, () => run(code));
  }
}

test("anndata opens the file that the guide cuts", async () => {
  const about = (code) => code.includes("t-cells.h5ad");
  await run(examplesIn("docs/guide.md", "js").find(about));
  python(examplesIn("docs/guide.md", "python").find(about), [], { cwd: folder });
});

/** The anchors that GitHub gives a page's headings. */
const anchorsOf = (path) =>
  Array.from(readFileSync(path, "utf8").matchAll(/^#+ (.+)$/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("the manual's links lead somewhere", () => {
  const broken = [];
  for (const page of pages) {
    const text = readFileSync(join(root, page), "utf8");
    for (const [, link] of text.matchAll(/\]\((?!https?:)([^)]+)\)/g)) {
      const [file, anchor] = link.split("#");
      const path = file ? join(root, dirname(page), file) : join(root, page);
      const leads = existsSync(path) && (!anchor || anchorsOf(path).includes(anchor));
      if (!leads) broken.push(`${page}: ${link}`);
    }
  }
  assert.deepEqual(broken, []);
});
