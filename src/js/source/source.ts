import { DeckleError } from "../error.js";

/** A file's bytes, by range. It has `read` or `supplier`, or both if each suits some ranges. */
export interface Source {
  readonly size: number;
  /** Ranges closer than this many bytes are cheaper to read as one. */
  readonly gap: number;
  /** Answers at once. */
  read?(offset: number, into: Uint8Array): void;
  supplier?(): Supplier;
}

/** Fetches the ranges that one job misses. */
export interface Supplier {
  /** How many fetches may run at a time. At 1, each may overwrite the bytes of the one before. */
  readonly parallel: number;
  /** `following` is the start of the next range, if the job has asked for one. */
  fetch(start: number, end: number, signal: AbortSignal, following?: number): Promise<Uint8Array>;
  /** Throws if the file changed while these ranges were fetched. It is asked once, at the end. */
  verify?(): void;
  close?(): void;
}

export function changed(cause?: unknown, file = "The file"): DeckleError {
  const message = `${file} has changed or gone since it was opened. Open it again.`;
  return new DeckleError("changed", message, { cause });
}
