#!/usr/bin/env node
import { existsSync, readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { printable } from "../printable.js";
import { COMMON_FLAGS } from "./arguments.js";
import { type Command, runCommand, usageOf } from "./command.js";
import { audit } from "./commands/audit.js";
import { convert } from "./commands/convert.js";
import { diff } from "./commands/diff.js";
import { head } from "./commands/head.js";
import { split } from "./commands/split.js";
import { stats } from "./commands/stats.js";
import { inShellWords } from "./failure.js";
import { fromFlags, memoryOption, TEXT_FLAGS, TEXT_USAGE } from "./flags.js";
import { info } from "./info.js";
import { DEFAULT_PORT, serve } from "./serve.js";

const COMMANDS = new Map<string, Command>(
  Object.entries({ head, stats, convert, split, diff, audit }),
);

/** Those of `deckle FILE` and `deckle info`. */
const FLAGS = {
  port: { type: "string", short: "p" },
  json: { type: "boolean" },
  values: { type: "boolean" },
  memory: { type: "string" },
  help: { type: "boolean", short: "h" },
  version: { type: "boolean", short: "v" },
  ...TEXT_FLAGS,
} as const;

const synopses = [...COMMANDS.values()].map(
  ({ synopsis, summary }) => `  deckle ${synopsis.padEnd(29)}  ${summary}`,
);

const USAGE = `Usage:
  deckle [FILE...] [--port N]           serve the page on this machine, with the files open
  deckle info FILE [--json] [--values]  print a file's tables, columns, notes and findings
${synopses.join("\n")}

A FILE may also be a folder, or a dataset on the Hugging Face Hub: hf://datasets/OWNER/NAME.
Every command takes any URL too, and reads an access token for the Hub from HF_TOKEN.
\`deckle COMMAND --help\` lists the options and exit statuses of the commands after \`info\`.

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
    options: FLAGS,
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
    const reading = { ...text, ...memoryOption(memory) };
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

async function serveOrInform(): Promise<void> {
  let work: (() => unknown) | undefined;
  try {
    work = parse();
    await work();
  } catch (error) {
    console.error(`deckle: ${printable(inShellWords((error as Error).message))}`);
    if (!work) console.error("Try `deckle --help`.");
    process.exitCode = work ? 1 : 2;
  }
}

/** A first look at the words, which refuses none, since each command has flags of its own. */
function glance() {
  const own = [...COMMANDS.values()].map(({ flags }) => flags);
  const options = Object.assign({}, FLAGS, COMMON_FLAGS, ...own);
  const { values, positionals } = parseArgs({ options, strict: false });
  const [word = ""] = positionals;
  // A lone word such as `split` is the file or folder of that name, if there is one.
  const isServed = positionals.length === 1 && !values.help && existsSync(word);
  return { command: isServed ? undefined : COMMANDS.get(word), values };
}

const { command, values } = glance();
if (!command) await serveOrInform();
else if (values.help) console.log(usageOf(command));
else process.exitCode = await runCommand(command, Boolean(values.json));
