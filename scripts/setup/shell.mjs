// Running programs. Importing this module puts the project's own tools first on PATH.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = resolve(fileURLToPath(import.meta.url), "../../..");
export const cache = resolve(process.env.DECKLE_CACHE || join(homedir(), ".cache/deckle"));

/** The command-line tool must be of the very version that the crate links. */
export const bindgenVersion = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(
  existsSync(join(root, "Cargo.lock")) ? readFileSync(join(root, "Cargo.lock"), "utf8") : "",
)?.[1];

const tools = [
  "rust",
  `wasm-bindgen-${bindgenVersion}`,
  "wasm-pack",
  "chrome",
  "firefox",
  "python",
];
process.env.PATH = [
  join(root, "node_modules/.bin"),
  ...tools.map((tool) => join(cache, tool, "bin")),
  process.env.PATH,
].join(delimiter);

/** A failure that its message explains, with no need for a stack. */
export class Failure extends Error {}

/**
 * Runs a script's body, and ends with the message alone if it is a `Failure`.
 * @param {() => unknown} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    console.error(error instanceof Failure ? `error: ${error.message}` : error);
    process.exitCode = 1;
  }
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {...string} names
 */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/**
 * Runs a command in the checkout, showing its output. It cannot wait for an answer at a prompt.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options) {
  const { status, error, stdout } = spawnSync(command, args, {
    cwd: root,
    stdio: ["ignore", "inherit", "inherit"],
    killSignal: "SIGKILL",
    ...options,
  });
  if (status === 0) return String(stdout ?? "");
  throw new Failure(
    `\`${[command, ...args].join(" ")}\` failed${error ? `: ${error.message}` : ""}`,
  );
}

/**
 * What a command prints, or `undefined` if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function probe(command, args) {
  const { status, stdout } = spawnSync(command, args, { encoding: "utf8", timeout: 60_000 });
  return status === 0 ? stdout.trim() : undefined;
}

/**
 * Announces and runs an installer, with a deadline because some wait forever for a network.
 * @param {string} what
 * @param {string[]} commandLine
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function install(what, [command = "", ...args], options) {
  console.error(`Installing ${what}`);
  return run(command, args, { timeout: 30 * 60_000, stdio: ["ignore", 2, 2], ...options });
}

/**
 * Installs conda-forge packages in a folder of the cache.
 * @param {string} folder
 * @param {string[]} packages
 */
export function installFromConda(folder, packages) {
  const prefix = join(cache, folder);
  const create = ["micromamba", "create", "--yes", "--quiet", "--prefix", prefix];
  install(`${packages.join(", ")} in ${prefix}`, [...create, "-c", "conda-forge", ...packages]);
}

/**
 * Compiles a crate's programs into a folder of the cache. They do little work, so the build is
 * tuned to finish soon.
 * @param {string} folder
 * @param {string} crate
 */
export function installFromCargo(folder, crate) {
  const prefix = join(cache, folder);
  install(`${crate} in ${prefix} (some minutes)`, ["cargo", "install", crate, "--root", prefix], {
    env: { ...process.env, CARGO_PROFILE_RELEASE_OPT_LEVEL: "1" },
  });
}

/**
 * A short name for some contents, for caching what is made from them.
 * @param {(string | Buffer)[]} parts
 */
export function digest(parts) {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(part).update("\0");
  return hash.digest("hex").slice(0, 16);
}
