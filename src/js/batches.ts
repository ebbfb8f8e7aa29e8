// What a running job hands over, as an iterator that holds the job back until it is read.
import { aborted } from "./error.js";

/** Runs the job. It waits for each `take` before it goes on, and ends if that rejects. */
type Produce<T> = (take: (items: T[]) => Promise<void>) => Promise<unknown>;

export async function* iterate<T>(produce: Produce<T>, signal: AbortSignal | undefined) {
  // One step's items wait here while the job works on the next step's.
  const pipe = new TransformStream<T[], T[]>({}, {}, { highWaterMark: 1 });
  const [writer, reader] = [pipe.writable.getWriter(), pipe.readable.getReader()];
  const producing = produce((items) => writer.write(items)).finally(() => writer.close());
  // Its failure is thrown below, after the items that came before it, unless nobody reads on.
  producing.catch(() => undefined);
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      for (const item of next.value) {
        if (signal?.aborted) throw aborted(signal);
        yield item;
      }
    }
    await producing;
  } finally {
    await reader.cancel();
  }
}
