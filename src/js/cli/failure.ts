// What went wrong, as the command line tells it.
import type { ErrorCode, Finding } from "deckle";

/** The codes with which the package refuses a filter, a column, a step or a target. */
const REFUSALS: readonly string[] = [
  "argument",
  "index",
  "not-found",
  "syntax",
] satisfies ErrorCode[];

/** Messages name the package's options, for which a shell has other words. */
const SHELL_WORDS = [
  ["as `token`", "in HF_TOKEN"],
  ["`shardRows`", "--shard-rows"],
  ["Leave it out or, for a text file, set", "For a text file, set"],
  ["the option `dtypes` or `dates`", "--dtype or --dates"],
] as const;

/** The command line is wrong, whatever the files hold. */
export class UsageError extends Error {
  readonly code = "argument";
}

/** An input cannot be read. A command may have several, so the message says which. */
export class InputError extends Error {
  readonly code: string;
  readonly path: string;

  constructor(input: string, cause: unknown) {
    const { code, path, message } = toFinding(cause);
    super(message.includes(`"${input}"`) ? message : `${input}: ${message}`, { cause });
    this.code = code;
    this.path = path;
  }
}

/** Anything thrown, in the form that `--json` prints. */
export function toFinding(thrown: unknown): Finding {
  const { code = "internal", path = "", message = `${thrown}` } = Object(thrown);
  if (thrown instanceof Error && "syscall" in thrown) return { code: "io", path: "", message };
  return { code, path, message: inShellWords(message) };
}

export function inShellWords(message: string): string {
  return SHELL_WORDS.reduce((text, [option, flag]) => text.replace(option, flag), message);
}

/** Whether the command line asks for something that cannot be done with files that could be read. */
export function isRefusal(thrown: unknown): boolean {
  return !(thrown instanceof InputError) && REFUSALS.includes(toFinding(thrown).code);
}
