/** The other files that steps compare rows with. Each is opened for one step, and closed again. */
import type { CallOptions, DeckleFile, TextOptions } from "deckle";
import type { Access } from "./access";
import { type Apply, applyStep } from "./chain";
import type { Files } from "./files";
import { type Source, titleOf, usualText } from "./sources";
import { filesNamed } from "./step-files";
import { messageOf } from "./tasks";
import type { View } from "./view";

export type Others = ReturnType<typeof createOthers>;

/** A view of a file that is read in one way. */
interface ViewOfFile {
  source: Source;
  text: TextOptions;
  view: View;
}

/** A step names a file that is not in the list. Opening it while this is on show resumes the view. */
export class FileNeeded extends Error {
  readonly title: string;
  readonly destination: ViewOfFile;

  constructor(title: string, destination: ViewOfFile) {
    super(
      `A step compares rows with ${title}, which is not open, so the steps were not applied. Open ${title} to apply them.`,
    );
    this.title = title;
    this.destination = destination;
  }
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
  function withOthers(destination: ViewOfFile, apply: Apply = applyStep): Apply {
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
