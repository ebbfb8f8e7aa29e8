// What the commands that work on tables have in common: how they start, print and end.
import { printable } from "../printable.js";
import {
  type Arguments,
  COMMON_USAGE,
  type Flags,
  parseArguments,
  type Syntax,
} from "./arguments.js";
import { isRefusal, toFinding, UsageError } from "./failure.js";
import { TEXT_USAGE } from "./flags.js";
import { Session } from "./session.js";
import { printableJson } from "./terminal.js";

export interface Outcome {
  /** What `--json` prints, beside the notes and warnings. */
  report?: object;
  /** What is printed otherwise. */
  lines?: string[];
  /** The exit status, if it is not 0. */
  status?: number;
}

export interface Command<F extends Flags = Flags> extends Syntax<F> {
  /** What it does, in half a line. */
  summary: string;
  /** More about it, and then its own flags. */
  help: string;
  /** Whether the status 1 means that it found something, so that every failure has to be 2. */
  isGuard?: boolean;
  run(given: Arguments<F>, session: Session, isJson: boolean): Promise<Outcome>;
}

const STATUSES = "0 for success, 1 if a file cannot be read or written, 2 for wrong usage";
const GUARD_STATUSES = "0 if it finds nothing, 1 if it finds something, 2 if it cannot tell";

export function usageOf({ synopsis, summary, help, isGuard }: Command): string {
  return `Usage: deckle ${synopsis} [OPTIONS]

${summary[0]?.toUpperCase()}${summary.slice(1)}.
An input is a file, a folder, a URL or hf://datasets/OWNER/NAME.
${help}
${COMMON_USAGE}

${TEXT_USAGE}

Exit status: ${isGuard ? GUARD_STATUSES : STATUSES}.`;
}

/** Runs a command on this process's arguments, and gives the exit status. */
export async function runCommand(command: Command, isJson: boolean): Promise<number> {
  const session = new Session();
  const fail = async (thrown: unknown) => {
    const error = toFinding(thrown);
    session.tell(error.message);
    if (thrown instanceof UsageError) {
      console.error(`Try \`deckle ${command.synopsis.split(" ")[0]} --help\`.`);
    }
    // If stdout is what failed, that has just been told.
    if (isJson) await print(printableJson({ error, ...session.remarks })).catch(() => undefined);
    return command.isGuard || isRefusal(thrown) ? 2 : 1;
  };
  // Node's own status would be 1, which a guard gives for a finding.
  process.once("uncaughtException", async (thrown) => process.exit(await fail(thrown)));
  // A failed write also reaches the callback in `print`.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => undefined);

  try {
    const given = parse(command);
    session.reading = given.reading;
    const { report, lines = [], status = 0 } = await command.run(given, session, isJson);
    await session.close();
    const json = { ...report, ...session.remarks };
    await print(isJson ? printableJson(json) : lines.map(printable).join("\n"));
    return status;
  } catch (thrown) {
    await session.close();
    return fail(thrown);
  }
}

function parse(command: Command): Arguments {
  try {
    return parseArguments(command);
  } catch (cause) {
    throw new UsageError((cause as Error).message.replaceAll("\n", " "), { cause });
  }
}

/** A reader that has seen enough, as `head -1` has, is no failure. A full disk is one. */
function print(text: string): Promise<void> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${text}\n`, (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== "EPIPE" ? reject(error) : resolve(),
    );
  });
}
