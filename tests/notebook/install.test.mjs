import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { setUpJupyter } from "../../scripts/setup/python.mjs";
import { run } from "../packaging/project.mjs";
import { root, tempDir } from "../support/index.mjs";
import { SAMPLE } from "../support/ragged.mjs";
import { buildWheel, install, PACKAGE } from "./install.mjs";
import { startLab } from "./lab.mjs";

const read = (...parts) => readFileSync(join(...parts), "utf8");

for (const [what, specifier] of [
  ["the wheel", buildWheel],
  ["a built checkout", () => PACKAGE],
]) {
  test(`${what} installs the npm package's version, with types, licences and notices`, () => {
    const site = install(specifier());
    const info = `deckle-${JSON.parse(read(root, "package.json")).version}.dist-info`;
    assert.deepEqual(readdirSync(site).sort(), ["deckle", info]);
    assert.ok(existsSync(join(site, "deckle/py.typed")));
    for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) {
      assert.equal(read(site, info, "licenses", name), read(root, name));
    }
    const notices = read(site, "deckle/static/THIRD-PARTY-NOTICES.txt");
    for (const library of [/^hdf5-reader /m, /^birpc /m, /^preact /m, /^three /m]) {
      assert.match(notices, library);
    }
  });
}

test("an unbuilt copy says what it lacks", () => {
  const copy = tempDir();
  const filter = (path) => !path.endsWith("static");
  cpSync(PACKAGE, join(copy, "python"), { recursive: true, dereference: true, filter });
  const complaint = () =>
    spawnSync(setUpJupyter(), ["-m", "build", "--wheel", "--no-isolation", "python"], {
      cwd: copy,
      env: { PATH: copy },
      encoding: "utf8",
    }).output.join("");
  assert.match(complaint(), /not built\. Install from the whole repository, or from a wheel/);
  cpSync(join(root, "scripts"), join(copy, "scripts"), { recursive: true });
  assert.match(complaint(), /needs Node 20 or later and Rust/);
});

const skip = !existsSync(join(root, ".git")) && "this copy is not a git checkout";

// pip clones and builds the last commit. Where its Rust is that of the build before the tests,
// the wasm comes from the cache.
test("an install from git builds a package that does the main job", { skip }, async (t) => {
  const commit = run(root, "git", "rev-parse", "HEAD").trim();
  const lab = await startLab(install(`git+${pathToFileURL(root)}@${commit}#subdirectory=python`));
  t.after(lab.stop);
  await lab.open("");
  await lab.do(`import deckle; w = deckle.view(${JSON.stringify(SAMPLE)}); w`);
  await lab.viewer().clickRow(2);
  await lab.viewer().says(/the 1 group selected/);
  assert.deepEqual(await lab.value("w.indices"), [2]);
});
