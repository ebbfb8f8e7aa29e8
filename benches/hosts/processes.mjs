// Node and Python as hosts: a fresh process for each trial.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { setUpPython } from "../../scripts/setup/python.mjs";
import { probe, root } from "../../scripts/setup/shell.mjs";
import { bundles } from "./bundle.mjs";
import { setUpExtras } from "./extras.mjs";

/** @import { Host } from "../trial.mjs" */

/**
 * @param {string} reader
 * @param {number[]} [cores] the only ones that it may run on, which needs `taskset`
 */
export function startNode(reader, cores) {
  const url = pathToFileURL(join(bundles, `${reader}.node.mjs`)).href;
  const args = ["--expose-gc", join(root, "benches/hosts/child.mjs"), url];
  if (!cores) return start(process.execPath, args);
  return start("taskset", ["--cpu-list", cores.join(), process.execPath, ...args]);
}

/** The cores that this process may run on, or none where `taskset` cannot choose among them. */
export function usableCores() {
  const list = probe("taskset", ["--cpu-list", "--pid", String(process.pid)])
    ?.split(" ")
    .at(-1);
  return (list?.split(",") ?? []).flatMap((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return Array.from({ length: last - first + 1 }, (_, k) => first + k);
  });
}

export function startLimits() {
  return start(process.execPath, [join(root, "benches/limits/child.mjs")]);
}

/** @param {string} module its name within benches/ */
export function startPython(module) {
  const PYTHONPATH = [join(root, "benches"), setUpExtras()].join(delimiter);
  return start(setUpPython(), ["-m", module], { ...process.env, PYTHONPATH });
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {Host}
 */
function start(command, args, env) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"], env });
  const ended = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    pids: async () => [Number(child.pid)],
    async send(step, argument) {
      child.stdin.write(`${JSON.stringify([step, argument])}\n`);
      const { value } = await lines.next();
      return value ? JSON.parse(value) : { error: "the process ended" };
    },
    async stop() {
      child.kill();
      await ended;
    },
  };
}
