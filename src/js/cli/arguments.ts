// From the words after `deckle` to what a command is asked to do.
import { type ParseArgsConfig, parseArgs } from "node:util";
import type { OpenOptions } from "deckle";
import { UsageError } from "./failure.js";
import { fromFlags, memoryOption, TEXT_FLAGS } from "./flags.js";

export type Flags = NonNullable<ParseArgsConfig["options"]>;

/** What `parseArgs` gives for some flags. */
export type FlagValues<F extends Flags> = ReturnType<typeof parseArgs<{ options: F }>>["values"];

export const COMMON_FLAGS = {
  table: { type: "string" },
  json: { type: "boolean" },
  memory: { type: "string" },
  help: { type: "boolean", short: "h" },
  ...TEXT_FLAGS,
} as const;

export const COMMON_USAGE = `      --table PATH     the one table to take, by the path that \`deckle info\` prints
      --json           print the result, or the error, as JSON
      --memory MB      the memory that each open file may add (default: 256, and at least 64)
  -h, --help           print this help`;

/** The words that a command takes after its name. */
export interface Syntax<F extends Flags = Flags> {
  /** As in `convert IN OUT`. */
  synopsis: string;
  /** The least and the most words that belong to no flag. */
  operands: [number, number];
  flags: F;
}

export interface Arguments<F extends Flags = Flags> {
  operands: [string, ...string[]];
  flags: FlagValues<F> & { table?: string };
  reading: OpenOptions;
}

/** Throws if the words are wrong. The first that belongs to no flag is the command's name. */
export function parseArguments({ synopsis, operands: [least, most], flags }: Syntax): Arguments {
  const options: Flags = { ...flags, ...COMMON_FLAGS };
  const { values, tokens } = parseArgs({ options, allowPositionals: true, tokens: true });
  const [words, columns, given] = [[] as string[], [] as string[], new Set<string>()];
  // `--columns a b` takes the words after it, but only once no operand is still to come.
  let takesWords = false;
  for (const token of tokens) {
    if (token.kind === "positional") (takesWords ? columns : words).push(token.value);
    if (token.kind !== "option") continue;
    const { type, multiple } = options[token.name] ?? {};
    if (type === "string" && !multiple && given.has(token.name)) {
      throw new UsageError(`--${token.name} is given twice, and takes one value.`);
    }
    given.add(token.name);
    takesWords = token.name === "columns" && words.length > most;
    if (token.name === "columns") columns.push(token.value as string);
  }

  const common = values as FlagValues<typeof COMMON_FLAGS>;
  const operands = words.slice(1);
  if (operands.length < least || operands.length > most) {
    const hint = columns.length > 0 ? " Name the files before --columns." : "";
    throw new UsageError(`The command is \`deckle ${synopsis}\`.${hint}`);
  }
  return {
    operands: operands as Arguments["operands"],
    flags: { ...values, ...(columns.length > 0 && { columns }) },
    reading: { ...fromFlags(common), ...memoryOption(common.memory) },
  };
}

export function wholeNumber(flag: string, text: string | undefined, least = 0): number | undefined {
  if (text === undefined) return undefined;
  const number = /^\d+$/.test(text) ? Number(text) : Number.NaN;
  if (Number.isSafeInteger(number) && number >= least) return number;
  throw new UsageError(`${flag} takes a whole number from ${least}, not "${text}".`);
}
