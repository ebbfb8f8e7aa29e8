// Installs the Python package as a user does, but beside the dependencies that the tests already have.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setUpJupyter } from "../../scripts/setup/python.mjs";
import { run } from "../packaging/project.mjs";
import { root, tempDir } from "../support/index.mjs";

export const PACKAGE = join(root, "python");

/** Builds a source archive of the last build, and a wheel from that alone. Gives the wheel's path. */
export function buildWheel() {
  const folder = tempDir();
  run(folder, setUpJupyter(), "-m", "build", "--no-isolation", "--outdir", folder, PACKAGE);
  const wheel = readdirSync(folder).find((name) => name.endsWith(".whl"));
  return join(folder, wheel);
}

/** A new folder outside the checkout, into which pip has installed `specifier`. */
export function install(specifier) {
  const site = tempDir();
  const flags = ["--no-deps", "--no-build-isolation", "--no-cache-dir", "--target", site];
  run(site, setUpJupyter(), "-m", "pip", "install", ...flags, specifier);
  return site;
}
