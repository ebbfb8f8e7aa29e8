import type { CallOptions, DeckleFile, Declaration, Format, Table, TextOptions } from "deckle";
import type { OnHub } from "../place";
import type { Script } from "../script";
import type { Subset } from "../subset";

export interface Folder {
  /** Its path, which is empty for files that were given one by one. */
  root: string;
  /** Whether it is inside a zip or a tar. */
  isArchived: boolean;
  reopen(options: TextOptions, call: CallOptions): Promise<DeckleFile>;
}

/** A file, and how it was opened. */
export interface FileToLoad {
  file: DeckleFile;
  name: string;
  /** The file's first bytes, which show whether it is compressed. Without them, its name does. */
  head: Uint8Array;
  text: TextOptions;
  declaration?: Declaration;
  /** Set if it is many files. */
  folder?: Folder;
  hub?: OnHub;
}

/** What a loader is to do: make `subset` from `path` and `rows`, which the script has defined. */
export interface Load extends FileToLoad {
  script: Script;
  /** The table with all its columns, and some or all of its rows. */
  table: Table;
  /** The numbers in the file of the rows to load. */
  rows: Float64Array;
  /** Whether the order of a sparse row's entries will be seen. */
  showsEntries: boolean;
  call: CallOptions;
  /** That of the file, or of the shards. */
  format: Format;
  /** For shards: runs lines that make `variable` of `path` on each, and then joins their `parts`. */
  readEach?(variable: string, lines: readonly string[], joined: string): string[];
}

export type Loader = (load: Load) => Promise<Subset>;
