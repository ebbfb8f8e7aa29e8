import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { DeckleError, messageOf } from "../error.js";
import { changed, type Source } from "./source.js";

/** About as many bytes as the page cache copies in the time of one more system call. */
const PATH_GAP = 16 * 1024;

export function pathSource(path: string): Source {
  const descriptor = attempt(path, () => openFile(path));
  const { size, mtimeMs } = fstatSync(descriptor);
  return {
    size,
    gap: PATH_GAP,
    read(offset, into) {
      for (let done = 0; done < into.length; ) {
        const left = into.length - done;
        const count = attempt(path, () => readSync(descriptor, into, done, left, offset + done));
        if (count === 0) throw changed();
        done += count;
      }
    },
    verify() {
      const now = fstatSync(descriptor);
      if (now.size !== size || now.mtimeMs !== mtimeMs) throw changed();
    },
    close: () => closeSync(descriptor),
  };
}

function openFile(path: string): number {
  // Looked at first, because opening a pipe waits for a writer.
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new DeckleError("not-found", `There is no file "${path}". Check the path.`);
  if (stats.isDirectory()) {
    throw new DeckleError("argument", `"${path}" is a directory. Open one of the files in it.`);
  }
  if (!stats.isFile()) {
    const message = `"${path}" is a pipe or a device, and cannot be read by range. Save it first.`;
    throw new DeckleError("argument", message);
  }
  return openSync(path, "r");
}

function attempt<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    if (cause instanceof DeckleError) throw cause;
    throw new DeckleError("io", `"${path}" cannot be read (${messageOf(cause)}).`, { cause });
  }
}
