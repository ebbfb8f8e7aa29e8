/** However many files a job reads, no more fetches than this run at a time. */
const MOST_LANES = 6;

/** Runs a few of `lanes` at a time. The first failure stops the others, and starts no more. */
export async function sideBySide(
  lanes: readonly ((signal: AbortSignal) => Promise<void>)[],
  callers: AbortSignal | undefined,
): Promise<void> {
  const own = new AbortController();
  const signal = callers ? AbortSignal.any([callers, own.signal]) : own.signal;
  const waiting = lanes.values();
  const runInTurn = async () => {
    for (const lane of waiting) {
      await lane(signal);
      signal.throwIfAborted();
    }
  };
  try {
    await Promise.all(Array.from({ length: MOST_LANES }, runInTurn));
  } catch (error) {
    // The job is about to be freed, and must be supplied no more.
    own.abort();
    throw error;
  }
}
