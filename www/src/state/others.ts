/** The other files that steps compare rows with. Each is opened for one step, and closed again. */
import type { CallOptions, DeckleFile, OtherTable, Step, TextOptions } from "deckle";
import type { Access } from "./access";
import { type Apply, applyStep } from "./chain";
import type { Files } from "./files";
import { type Source, titleOf, usualText } from "./sources";
import { messageOf } from "./tasks";
import type { View } from "./view";

export type Others = ReturnType<typeof createOthers>;

/** A view of a file that is read in one way. */
export interface Destination {
  source: Source;
  text: TextOptions;
  view: View;
}

/** A step names a file that is not in the list. Opening it while this is on show resumes the view. */
export class FileNeeded extends Error {
  readonly title: string;
  readonly destination: Destination;

  constructor(title: string, destination: Destination) {
    super(
      `A step compares rows with ${title}, which is not open, so the steps were not applied. Open ${title} to apply them.`,
    );
    this.title = title;
    this.destination = destination;
  }
}

/** The steps of a link are not vetted until they are applied, so `tables` may be anything. */
function tablesOf(step: Step): OtherTable[] {
  const { tables } = Object(step);
  return Array.isArray(tables) ? tables.filter((table) => table && !table.hashes) : [];
}

/** The titles of the files that some steps need, each once. */
export function filesNamed(steps: readonly Step[] = []): string[] {
  const named = (Array.isArray(steps) ? steps : [])
    .flatMap(tablesOf)
    .flatMap(({ file, steps }) => [
      ...(typeof file === "string" ? [file] : []),
      ...filesNamed(steps),
    ]);
  return [...new Set(named)];
}

export function createOthers({ sources, leftAs, openOrigin }: Files & Access) {
  /** How a file that is not the current one was last read. */
  const textOf = (source: Source) => leftAs.get(source)?.text ?? usualText(source);

  /** Whoever opens it closes it. */
  async function openOther(source: Source, call: CallOptions, text = textOf(source)) {
    try {
      return await openOrigin(source, text, call);
    } catch (cause) {
      throw new Error(`${titleOf(source)} could not be opened. ${messageOf(cause)}`, { cause });
    }
  }

  /** Gives `apply` the files that each step of a view names. */
  function withOthers(destination: Destination, apply: Apply = applyStep): Apply {
    const { source, view } = destination;
    return async (table, step, call) => {
      const files = new Map<string, DeckleFile>();
      try {
        for (const title of filesNamed([step])) {
          // Of two files of one name, the only one that is open so far is not compared with itself.
          const other = sources.value.find((one) => one !== source && titleOf(one) === title);
          if (!other) throw new FileNeeded(title, destination);
          const text = view.others?.findLast(({ file }) => file === title)?.text;
          files.set(title, await openOther(other, call, text));
        }
        const given = files.size ? { ...call, files: Object.fromEntries(files) } : call;
        return await apply(table, step, given);
      } finally {
        for (const file of files.values()) void file.close();
      }
    };
  }

  return { textOf, openOther, withOthers };
}
