// The calls that cross between a page and a file's worker. A ticket names one running call.
import type { Call, FileInfo, Hints, TableInfo } from "../engine/engine.js";
import { type Fault, toDeckleError } from "../error.js";
import type { Output } from "../export/target.js";
import type { FileOrigin, ListedOrigin, Origin } from "../source/origin.js";
import type { RangeReader } from "../source/reader.js";
import type { Progress } from "../types.js";

/** A caller's reader stays on the page, and only its size and name are sent. */
export type SentFile = Exclude<FileOrigin, RangeReader> | { readerSize: number; name?: string };

export type SentOrigin =
  | SentFile
  | ListedOrigin
  | Extract<Origin, { handle: unknown }>
  | { files: SentFile[]; isFolder: boolean };

export interface WorkerSide {
  open(ticket: number, origin: SentOrigin, hints: Hints): Promise<FileInfo>;
  run(ticket: number, call: Call): Promise<unknown>;
  derive(ticket: number, call: Call): Promise<TableInfo[]>;
  abort(ticket: number): void;
  closeTable(id: number): void;
}

export interface PageSide {
  /** The page compiles the binary once, for all of its workers. */
  compile(): Promise<WebAssembly.Module>;
  /** `position` is the reader's among the inputs. */
  read(position: number, start: number, end: number): Promise<Uint8Array>;
  progress(ticket: number, progress: Progress): void;
  output(ticket: number, chunks: Output[]): Promise<void>;
}

/** Throws an error as plain data, since a cloned `Error` loses its code. */
export function throwFault(thrown: unknown): never {
  const { code, path, message } = toDeckleError(thrown);
  throw { code, path, message } satisfies Fault;
}
