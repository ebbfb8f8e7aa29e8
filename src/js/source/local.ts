import { DeckleError } from "../error.js";
import { changed, type Source } from "./source.js";

// Only workers have it, and the DOM's types cannot be loaded beside theirs.
declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** One read of a `File` takes about a millisecond, in which it could deliver this much. */
const BLOB_GAP = 256 * 1024;

export function bufferSource(bytes: Uint8Array): Source {
  const size = bytes.length;
  return {
    size,
    gap: 0,
    read(offset, into) {
      if (bytes.length !== size) throw changed();
      into.set(bytes.subarray(offset, offset + into.length));
    },
  };
}

export function blobSource(blob: Blob): Source {
  const { size } = blob;
  if (typeof FileReaderSync === "undefined") {
    const fetch = (start: number, end: number) =>
      blob
        .slice(start, end)
        .arrayBuffer()
        .then((buffer) => whole(buffer, end - start), unreadable);
    return { size, gap: BLOB_GAP, fetch };
  }
  const reader = new FileReaderSync();
  return {
    size,
    gap: BLOB_GAP,
    read(offset, into) {
      try {
        const buffer = reader.readAsArrayBuffer(blob.slice(offset, offset + into.length));
        into.set(whole(buffer, into.length));
      } catch (cause) {
        unreadable(cause);
      }
    },
  };
}

function whole(buffer: ArrayBuffer, length: number): Uint8Array {
  if (buffer.byteLength !== length) throw changed();
  return new Uint8Array(buffer);
}

/** A browser gives the same refusal for a file saved again, a deleted one and a dropped folder. */
function unreadable(cause: unknown): never {
  const message =
    "The file cannot be read: it has changed or gone since it was chosen, or it is a folder. " +
    "Choose it again.";
  throw new DeckleError("changed", message, { cause });
}
