import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setUpPython } from "../scripts/setup/python.mjs";
import { cache, digest, root, run } from "../scripts/setup/shell.mjs";

/**
 * The folder of benchmark files at a scale, written once into the cache.
 * @param {number} scale
 */
export function workloads(scale) {
  const maker = join(root, "benches/make.py");
  const folder = join(cache, "workloads", `${scale}-${digest([readFileSync(maker)])}`);
  if (existsSync(folder)) return folder;

  console.error(`Writing the benchmark files at scale ${scale} in ${folder}`);
  const draft = `${folder}.${process.pid}`;
  run(setUpPython(), [maker, draft, "--scale", String(scale)], { stdio: ["ignore", 2, 2] });
  // Test files run side by side, so another process may have finished first.
  if (existsSync(folder)) rmSync(draft, { recursive: true });
  else renameSync(draft, folder);
  return folder;
}
