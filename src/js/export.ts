// Where the bytes of an export go.
import { DeckleError, messageOf } from "./error.js";

/** Runs an export, and hands its bytes over as they are made. */
export type Produce = (onOutput: (chunks: Uint8Array[]) => void | Promise<void>) => Promise<void>;

export async function toBlob(produce: Produce): Promise<Blob> {
  // A browser may keep blobs on disk, which it cannot do with arrays.
  const parts: Blob[] = [];
  await produce((chunks) => void parts.push(new Blob(chunks as BlobPart[])));
  return new Blob(parts);
}

export async function toStream(produce: Produce, stream: WritableStream<Uint8Array>) {
  if (typeof stream?.getWriter !== "function" || stream.locked) {
    const message =
      "exportTo takes a WritableStream that is not locked. In Node, `Writable.toWeb` makes one.";
    throw new DeckleError("argument", message);
  }
  const writer = stream.getWriter();
  try {
    await produce(async (chunks) => {
      for (const chunk of chunks) await writer.write(chunk).catch(writeFailed);
    });
    await writer.close().catch(writeFailed);
  } catch (error) {
    // Closing would pass half a file off as a whole one. Not awaited: a write may be stuck.
    writer.abort(error).catch(() => undefined);
    throw error;
  } finally {
    writer.releaseLock();
  }
}

function writeFailed(cause: unknown): never {
  throw new DeckleError("io", `The export could not be written (${messageOf(cause)}).`, { cause });
}
