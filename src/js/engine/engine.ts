// What the public classes ask of an open file, whether it lives on their thread or in a worker.
import type { Output } from "../export/target.js";
import type { CallOptions, DeckleFile, Table, TextOptions } from "../types.js";

/** A method of the wasm's `Session`. The table, if there is one, is its first argument. */
export interface Call {
  method: string;
  table?: number;
  args: unknown[];
}

export interface Hooks extends CallOptions {
  /** Takes the next bytes of an export, which waits for it. */
  onOutput?: (chunks: Output[]) => void | Promise<void>;
}

export type Hints = TextOptions & { name?: string; workers?: number; peekRows?: number };
export type FileInfo = Pick<DeckleFile, "format" | "tables" | "notes" | "splits" | "checkpoints">;
export interface TableInfo
  extends Pick<Table, "path" | "layout" | "length" | "mainColumn" | "levels" | "formats"> {
  id: number;
  /** Left out if, but for their length, they are those of the table that the call was made on. */
  columns?: Table["columns"];
  /** Left out if there are none, or if they are those of the table that the call was made on. */
  shards?: Table["shards"];
}

export interface Engine {
  open(hints: Hints, hooks: Hooks): Promise<FileInfo>;
  /** Runs a call whose result is plain data. */
  run(call: Call, hooks: Hooks): Promise<unknown>;
  /** Runs a call that makes tables. */
  derive(call: Call, hooks: Hooks): Promise<TableInfo[]>;
  closeTable(id: number): void;
  /** Every call must have ended or been aborted. */
  close(): void;
}
