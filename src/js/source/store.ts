import { DeckleError } from "../error.js";
import type { CallOptions } from "../types.js";
import type { Source } from "./source.js";

/** As in limits.rs. A listing stops here, rather than run on for the wasm to refuse it. */
const MOST_FILES = 2_000_000;
const MOST_DEPTH = 64;

/**
 * Opens a file after a wait, or finds that it is absent. It is told how many of the first bytes
 * will be read, since they can come with the answer.
 */
export type Opener = (firstBytes: number, signal: AbortSignal) => Promise<Source | undefined>;

/** Files by key. A key has `/` between its folders. */
export interface Store {
  /** A list's order means something. An unlisted store is a folder below a URL, and has no keys. */
  readonly kind: "file" | "list" | "folder" | "unlisted";
  readonly keys: readonly string[];
  /** Throws if the file cannot be read. */
  open(key: string): Source | Opener;
  /** Throws if a file is no longer the one that was opened. It is asked after every step. */
  verify?(): void;
  close?(): void;
}

export type OpenStore = (options: CallOptions) => Store | Promise<Store>;

/** A lone file is the store of one key. */
export function loneStore(source: Source): Store {
  return { kind: "file", keys: ["file"], open: () => source };
}

/** Refuses a listing that has met this many files and folders, and is now this deep. */
export function checkListing(count: number, depth: number): void {
  if (count > MOST_FILES) {
    const message = `This has more than the limit of ${MOST_FILES} files. Open a part of it.`;
    throw new DeckleError("limit", message);
  }
  if (depth > MOST_DEPTH) {
    const message = `This has folders nested deeper than the limit of ${MOST_DEPTH}.`;
    throw new DeckleError("limit", message);
  }
}

/** Such a folder holds no data, but may hold very many files, as `.git` does. */
export function isHidden(folder: string): boolean {
  return folder.startsWith(".");
}
