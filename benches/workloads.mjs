import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setUpPython, setUpTorch } from "../scripts/setup/python.mjs";
import { cache, digest, root, run } from "../scripts/setup/shell.mjs";

/**
 * The folder of benchmark files at a scale.
 * @param {number} scale
 */
export const workloads = (scale) => written("benches/make.py", [], scale);

/**
 * The folder of files with planted faults at a scale, with the right answers.
 * @param {number} scale
 */
export const faultyInputs = (scale) => written("benches/sitting/make.py", [], scale);

/**
 * The folder of one input of the benchmark of limits, with its right answers.
 * @param {string} input
 * @param {number} scale
 */
export const limitsInput = (input, scale) => written("benches/limits/make.py", [input], scale);

/**
 * The folder that a script writes, once, into the cache.
 * @param {string} script
 * @param {string[]} args
 * @param {number} scale
 */
function written(script, args, scale) {
  const maker = join(root, script);
  const name = [...args, scale, digest([readFileSync(maker)])].join("-");
  const folder = join(cache, "workloads", name);
  if (existsSync(folder)) return folder;

  console.error(`Writing benchmark files in ${folder}`);
  const draft = `${folder}.${process.pid}`;
  run(setUpPython(), [maker, draft, ...args, "--scale", String(scale)], {
    stdio: ["ignore", 2, 2],
    env: { ...process.env, TORCH_PYTHON: name.includes(".pt-") ? setUpTorch() : undefined },
  });
  // Test files run side by side, so another process may have finished first.
  if (existsSync(folder)) rmSync(draft, { recursive: true });
  else renameSync(draft, folder);
  return folder;
}
