// Files on this machine, by their paths.
import { closeSync, fstatSync, openSync, readSync, type Stats, statSync } from "node:fs";
import { DeckleError, messageOf } from "../error.js";
import { changed, type Source } from "./source.js";

/** About as many bytes as the page cache copies in the time of one more system call. */
const PATH_GAP = 16 * 1024;
/** However many files a dataset has, no more than these are open. macOS allows a process 256. */
const MOST_OPEN = 16;

/** A file as it was when it was first opened. */
interface Known {
  path: string;
  size: number;
  mtimeMs: number;
  ino: number;
}

/** The files of one dataset, which take turns at a few descriptors. */
export class LocalFiles {
  /** The latest used comes last. */
  readonly #descriptors = new Map<Known, number>();
  /** The open files that were read since they were last seen to be unchanged. */
  readonly #unverified = new Set<Known>();

  source(path: string): Source {
    const descriptor = attempt(path, () => openFile(path));
    const { size, mtimeMs, ino } = fstatSync(descriptor);
    const file = { path, size, mtimeMs, ino };
    this.#hold(file, descriptor);
    return { size, gap: PATH_GAP, read: (offset, into) => this.#read(file, offset, into) };
  }

  /** Throws if the file that was used last has changed, or any other that was read since last asked. */
  verify = (): void => {
    const files = this.#descriptors.size === 1 ? this.#descriptors.keys() : this.#unverified;
    for (const file of files) this.#verify(file);
  };

  close = (): void => {
    for (const descriptor of this.#descriptors.values()) closeSync(descriptor);
    this.#descriptors.clear();
    this.#unverified.clear();
  };

  #read(file: Known, offset: number, into: Uint8Array): void {
    const descriptor = this.#descriptors.get(file) ?? reopen(file);
    this.#hold(file, descriptor);
    this.#unverified.add(file);
    for (let done = 0; done < into.length; ) {
      const left = into.length - done;
      const count = attempt(file.path, () => readSync(descriptor, into, done, left, offset + done));
      if (count === 0) throw changed();
      done += count;
    }
  }

  #hold(file: Known, descriptor: number): void {
    this.#descriptors.delete(file);
    this.#descriptors.set(file, descriptor);
    for (const [oldest, its] of this.#descriptors) {
      if (this.#descriptors.size <= MOST_OPEN) break;
      try {
        if (this.#unverified.has(oldest)) this.#verify(oldest);
      } finally {
        this.#descriptors.delete(oldest);
        closeSync(its);
      }
    }
  }

  #verify(file: Known): void {
    this.#unverified.delete(file);
    if (!isSame(file, fstatSync(this.#descriptors.get(file) as number))) throw changedFile(file);
  }
}

/** What is at a path, after its links. */
export function look(path: string): Stats {
  const stats = attempt(path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats) throw new DeckleError("not-found", `There is no file "${path}". Check the path.`);
  // Opening a pipe would wait for a writer.
  if (!stats.isFile() && !stats.isDirectory()) {
    const message = `"${path}" is a pipe or a device, and cannot be read by range. Save it first.`;
    throw new DeckleError("argument", message);
  }
  return stats;
}

function openFile(path: string): number {
  if (look(path).isDirectory()) throw new DeckleError("io", `The folder "${path}" cannot be read.`);
  return openSync(path, "r");
}

function reopen(file: Known): number {
  const stats = statSync(file.path, { throwIfNoEntry: false });
  if (!stats || !isSame(file, stats)) throw changedFile(file);
  return attempt(file.path, () => openSync(file.path, "r"));
}

function isSame(file: Known, now: Stats): boolean {
  return now.size === file.size && now.mtimeMs === file.mtimeMs && now.ino === file.ino;
}

function changedFile({ path }: Known): DeckleError {
  return changed(undefined, `The file "${path}"`);
}

export function attempt<T>(path: string, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    if (cause instanceof DeckleError) throw cause;
    throw new DeckleError("io", `"${path}" cannot be read (${messageOf(cause)}).`, { cause });
  }
}
