// Where the bytes of an export go.
import { DeckleError, messageOf } from "../error.js";

/** Bytes of an export or, in one of a folder, the key of the file whose bytes follow. */
export type Output = Uint8Array | string;

/**
 * Runs an export, and hands its output over as it is made. Given the `name` of a target, it gives a
 * folder as its files rather than as a zip. The empty name is that of a folder that exists.
 */
export type Produce = (
  onOutput: (chunks: Output[]) => void | Promise<void>,
  name?: string,
) => Promise<void>;

export function writeFailed(cause: unknown): never {
  if (cause instanceof DeckleError) throw cause;
  throw new DeckleError("io", `The export could not be written (${messageOf(cause)}).`, { cause });
}
