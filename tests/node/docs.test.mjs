// Runs each `js` example of the manual, in a folder that holds the samples.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fixture, root, tempDir } from "../support/index.mjs";

const folder = tempDir();
cpSync(fixture("samples"), folder, { recursive: true });
cpSync(fixture("faults/genes.h5ad"), join(folder, "genes.h5ad"));
cpSync(join(root, "www/public/examples/leaky"), join(folder, "leaky"), { recursive: true });
mkdirSync(join(folder, "node_modules"));
symlinkSync(root, join(folder, "node_modules/deckle"));

const inDocs = readdirSync(join(root, "docs"), { recursive: true }).map((name) =>
  join("docs", name),
);
const pages = ["README.md", ...inDocs.filter((name) => name.endsWith(".md"))];

/** `expression; // => value` becomes an assertion. */
const asserting = (code) =>
  `import { deepStrictEqual as assertEqual } from "node:assert";\n${code.replace(/^(\s*)(.+); \/\/ => (.+)$/gm, "$1assertEqual($2, $3);")}`;

for (const page of pages) {
  const text = readFileSync(join(root, page), "utf8");
  for (const [number, [, code]] of [...text.matchAll(/^```js\n(.*?)^```/gms)].entries()) {
    test(`example ${number + 1} of ${page} runs`, () => {
      const script = asserting(code);
      assert.doesNotMatch(script, /\/\/ =>/, "a result that is not checked");
      writeFileSync(join(folder, "example.mjs"), script);
      execFileSync(process.execPath, ["example.mjs"], { cwd: folder, stdio: "pipe" });
    });
  }
}

test("the manual's links lead somewhere", () => {
  for (const page of pages) {
    const links = readFileSync(join(root, page), "utf8").matchAll(
      /\]\((?!https?:)([^)#]+)[^)]*\)/g,
    );
    for (const [, link] of links)
      assert.ok(existsSync(join(root, dirname(page), link)), `${page}: ${link}`);
  }
});
