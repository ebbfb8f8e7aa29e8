import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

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
