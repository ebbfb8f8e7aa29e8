import { aborted, DeckleError } from "../error.js";
import { type Produce, writeFailed } from "./target.js";

export async function toBlob(produce: Produce): Promise<Blob> {
  // A browser may keep blobs on disk, which it cannot do with arrays.
  const parts: Blob[] = [];
  await produce((chunks) => void parts.push(new Blob(chunks as BlobPart[])));
  return new Blob(parts);
}

export async function toStream(
  produce: Produce,
  stream: WritableStream<Uint8Array>,
  signal: AbortSignal | undefined,
) {
  if (typeof stream?.getWriter !== "function" || stream.locked) {
    const message =
      "exportTo takes a WritableStream that is not locked, a directory handle or, in Node, a path. " +
      "`Writable.toWeb` makes such a stream of Node's own.";
    throw new DeckleError("argument", message);
  }
  const writer = stream.getWriter();
  try {
    await produce(async (chunks) => {
      for (const chunk of chunks) await writer.write(chunk as Uint8Array).catch(writeFailed);
    });
    await unlessAborted(signal, () => writer.close().catch(writeFailed));
  } catch (error) {
    // Closing would pass half a file off as a whole one. Not awaited: a write may be stuck.
    writer.abort(error).catch(() => undefined);
    throw error;
  } finally {
    writer.releaseLock();
  }
}

function unlessAborted(signal: AbortSignal | undefined, work: () => Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const stop = () => reject(aborted(signal));
    if (signal?.aborted) return stop();
    signal?.addEventListener("abort", stop);
    work()
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", stop));
  });
}
