import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { root } from "./files.mjs";

export const CLI = join(root, "dist/cli.js");

/** Gives a child's `{ status, signal, stdout, stderr }`. It does not block, so a server here can answer. */
export async function outcome(child) {
  const [stdout, stderr, [status, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, signal, stdout, stderr };
}

/** Runs `deckle` in a folder. With `--json`, the outcome also has what stdout holds as `json`. */
export function deckleIn(cwd, variables = {}) {
  const env = { ...process.env, COLUMNS: "", ...variables };
  return async (...args) => {
    const ran = await outcome(spawn(CLI, args, { cwd, env, timeout: 120_000 }));
    return args.includes("--json") ? { ...ran, json: JSON.parse(ran.stdout) } : ran;
  };
}

/** Starts a `deckle` command on a free port. Gives `{ url, close }`. */
export async function startCli(command, files, options) {
  const stdio = ["ignore", "pipe", "inherit"];
  const child = spawn(command, ["--port", "0", ...files], { stdio, ...options });
  const [line] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    once(child, "exit"),
  ]);
  return { url: new URL(/http:\S+/.exec(line)?.[0]).href, close: () => child.kill() };
}
