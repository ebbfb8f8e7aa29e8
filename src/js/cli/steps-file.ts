// The file that `--steps` names, and the other datasets that its steps compare rows with.
import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DeckleError, type DeckleFile, type Step } from "deckle";
import { InputError } from "./failure.js";
import { filesNamed, otherTablesOf } from "./from-page.js";
import type { Session } from "./session.js";

export interface SavedSteps {
  steps: Step[];
  files: Record<string, DeckleFile>;
}

export async function readSteps(path: string, session: Session): Promise<SavedSteps> {
  const steps = parseSteps(path);
  session.inputs.push(path);
  const files: [string, DeckleFile][] = [];
  for (const name of filesNamed(steps)) {
    files.push([name, await session.open(locate(name, path))]);
  }
  return { steps, files: Object.fromEntries(files) };
}

/** Whether steps mean something else on another table: they number its rows, or name its neighbours. */
export function suitOneTable(steps: readonly Step[]): boolean {
  const hasNeighbour = (step: Step) =>
    otherTablesOf(step).some((other) => other?.file === undefined);
  return steps.some((step) => "rows" in Object(step) || hasNeighbour(step));
}

function parseSteps(path: string): Step[] {
  try {
    const bytes = readFileSync(path);
    // PowerShell's `>` writes UTF-16, with a BOM.
    const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0] ?? 0] ?? "utf-8";
    const steps = JSON.parse(new TextDecoder(encoding, { fatal: true }).decode(bytes));
    if (!Array.isArray(steps)) throw new SyntaxError("It holds no list");
    return steps;
  } catch (cause) {
    if ("syscall" in (cause as Error)) throw new InputError(path, cause);
    const message = `Steps are a JSON list in UTF-8, such as [{ "op": "distinct" }]. ${(cause as Error).message}.`;
    throw new InputError(path, new DeckleError("syntax", message));
  }
}

/** A name is only ever a path, so a file of steps cannot send a request. */
function locate(name: string, stepsPath: string): string {
  const found = [resolve(dirname(stepsPath), name), resolve(name)].find((path) => existsSync(path));
  if (found) return found;
  const message = `The steps need "${name}", which is neither beside them nor in the working directory.`;
  throw new InputError(stepsPath, new DeckleError("not-found", message));
}
