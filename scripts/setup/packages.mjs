import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { install, root } from "./shell.mjs";

/** @param {string} path */
function readJson(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

/** Installs a folder's npm dependencies, unless each is there in its locked version. */
export function setUpPackages(folder = root) {
  const { packages } = readJson(join(folder, "package-lock.json"));
  const current = Object.keys(packages[""].devDependencies)
    .map((name) => `node_modules/${name}`)
    .every(
      (path) => readJson(join(folder, path, "package.json"))?.version === packages[path].version,
    );
  if (current) return;
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  install(`the npm packages of ${folder}`, ["npm", "ci", ...flags], { cwd: folder });
}
