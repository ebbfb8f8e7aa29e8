import { DeckleError } from "../error.js";
import type { CallOptions } from "../types.js";

/** A file's bytes, by range. A source that can answer at once has `read`; others have `fetch`. */
export type Source = {
  readonly size: number;
  /** Ranges closer than this many bytes are cheaper to read as one. */
  readonly gap: number;
  /** Throws if the file is no longer the one that was opened. */
  verify?(): void;
  close?(): void;
} & (
  | { read(offset: number, into: Uint8Array): void; fetch?: undefined }
  | {
      fetch(start: number, end: number, signal?: AbortSignal): Promise<Uint8Array>;
      read?: undefined;
    }
);

export type OpenSource = (options: CallOptions) => Source | Promise<Source>;

export function changed(cause?: unknown): DeckleError {
  const message = "The file has changed or gone since it was opened. Open it again.";
  return new DeckleError("changed", message, { cause });
}
