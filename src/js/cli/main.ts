#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { printable } from "../printable.js";
import { fromFlags, TEXT_FLAGS, TEXT_USAGE } from "./flags.js";
import { info } from "./info.js";
import { DEFAULT_PORT, serve } from "./serve.js";

const USAGE = `Usage:
  deckle [FILE...] [--port N]           serve the page on this machine, with the files open
  deckle info FILE [--json] [--values]  print a file's tables, columns, notes and findings

A FILE may also be a folder, or a dataset on the Hugging Face Hub: hf://datasets/OWNER/NAME.
\`info\` takes any URL too, and reads an access token for the Hub from HF_TOKEN.

Options:
  -p, --port N     the port, or 0 for any (default: ${DEFAULT_PORT}, or any if that is taken)
      --json       print the report as JSON
      --values     also scan the data for NaN and infinities
      --memory MB  the memory that \`info\` may add, in megabytes (default: 256, and at least 64)
  -h, --help       print this help
  -v, --version    print the version

${TEXT_USAGE}

Exit status: 0 for success, 1 if a file cannot be read or is unsound, 2 for wrong usage.`;

/** Reads the command line, and gives the work that it asks for. Throws if it is wrong. */
function parse(): () => unknown {
  const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      port: { type: "string", short: "p" },
      json: { type: "boolean" },
      values: { type: "boolean" },
      memory: { type: "string" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean", short: "v" },
      ...TEXT_FLAGS,
    },
  });
  const { port, json, values, memory } = options;
  if (options.help) return () => console.log(USAGE);
  if (options.version) return () => console.log(version());
  const text = fromFlags(options);

  if (positionals[0] === "info") {
    const [, file, ...others] = positionals;
    if (file === undefined || others.length > 0)
      throw new Error("`info` takes one file or folder.");
    if (port !== undefined) throw new Error("--port does not go with `info`.");
    if (memory !== undefined && !(Number(memory) >= 64)) {
      throw new Error(`--memory takes a number of megabytes, from 64, not "${memory}".`);
    }
    const reading = memory === undefined ? text : { ...text, memory: Number(memory) * 1e6 };
    return async () => {
      process.exitCode = (await info(file, reading, { json, values })) ? 0 : 1;
    };
  }
  if (json || values) throw new Error("--json and --values go with `deckle info FILE`.");
  if (memory !== undefined) throw new Error("--memory goes with `deckle info FILE`.");
  if (positionals.length === 0 && Object.keys(text).length > 0) {
    throw new Error("The options for text and folders go with a file or a folder.");
  }
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65535)) {
    throw new Error(`--port takes a number from 0 to 65535, not "${port}".`);
  }
  return () => serve(positionals, text, port === undefined ? undefined : Number(port));
}

function version(): string {
  return JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version;
}

let work: (() => unknown) | undefined;
try {
  work = parse();
  await work();
} catch (error) {
  console.error(
    `deckle: ${printable((error as Error).message.replace("as `token`", "in HF_TOKEN"))}`,
  );
  if (!work) console.error("Try `deckle --help`.");
  process.exitCode = work ? 1 : 2;
}
