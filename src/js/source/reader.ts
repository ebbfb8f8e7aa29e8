import { DeckleError, messageOf } from "../error.js";
import type { Source } from "./source.js";

/** Bytes that your own code fetches, from wherever they are kept. */
export interface RangeReader {
  readonly size: number;
  /** The file's name, which may have folders before it. */
  readonly name?: string;
  /** As in a `File`, such as `weather/data/train.csv`. A list whose members all have one is a folder. */
  readonly webkitRelativePath?: string;
  /** Gives the bytes from `start` up to `end`. Up to six calls may be waiting at a time. */
  read(start: number, end: number): Uint8Array | PromiseLike<Uint8Array>;
}

/** Nothing tells how slow the caller's storage is, so it is taken for a network. */
const READER_GAP = 256 * 1024;
const PARALLEL_READS = 6;

/** A reader that refuses wrong answers, and whose bytes are copies that nobody else can change. */
export function checkedReader(reader: RangeReader): RangeReader {
  const { size, name } = reader;
  if (!Number.isSafeInteger(size) || size < 0) {
    throw new DeckleError("argument", "The size beside `read` must be a whole number of bytes.");
  }
  const read = async (start: number, end: number) => {
    const refuse = (what: string, cause?: unknown) =>
      new DeckleError("io", `read(${start}, ${end}) ${what}`, { cause });
    let bytes: unknown;
    try {
      const answer = reader.read(start, end);
      // Without a wait, since a reader that answers at once may use one buffer for every call.
      bytes = ArrayBuffer.isView(answer) ? answer : await answer;
    } catch (cause) {
      throw refuse(`failed: ${messageOf(cause)}`, cause);
    }
    if (!ArrayBuffer.isView(bytes)) throw refuse("must give a Uint8Array.");
    if (bytes.byteLength !== end - start) {
      throw refuse(`gave ${bytes.byteLength} bytes in place of ${end - start}.`);
    }
    return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
  };
  return { size, read, name: typeof name === "string" ? name : undefined };
}

export function readerSource({ size, read }: RangeReader): Source {
  const fetch = async (start: number, end: number) => read(start, end);
  return { size, gap: READER_GAP, supplier: () => ({ parallel: PARALLEL_READS, fetch }) };
}
