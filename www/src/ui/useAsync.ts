import type { CallOptions, Progress } from "deckle";
import { useEffect, useMemo, useState } from "preact/hooks";
import { messageOf } from "../state/tasks";

export interface Async<T> {
  value?: T;
  /** The last value, which may belong to earlier inputs. */
  latest?: T;
  error?: string;
  progress?: Progress;
  pending: boolean;
  cancel(): void;
  retry(): void;
}

type Outcome<T> = Pick<Async<T>, "value" | "latest" | "error" | "progress"> & {
  run?: AbortController;
  settled?: boolean;
};

/** The result of `work`, which is cancelled and started again whenever an input changes. */
export function useAsync<T>(
  work: (call: Required<CallOptions>) => Promise<T>,
  inputs: readonly unknown[],
): Async<T> {
  const [attempt, setAttempt] = useState(0);
  const [outcome, setOutcome] = useState<Outcome<T>>({});
  const run = useMemo(() => new AbortController(), [...inputs, attempt]);
  const report = (next: Outcome<T>) => {
    if (!run.signal.aborted) setOutcome(({ latest }) => ({ latest, run, ...next }));
  };

  useEffect(() => {
    work({ signal: run.signal, onProgress: (progress) => report({ progress }) }).then(
      (value) => report({ value, latest: value, settled: true }),
      (error) => report({ error: messageOf(error), settled: true }),
    );
    return () => run.abort();
  }, [run]);

  const current = outcome.run === run ? outcome : { latest: outcome.latest };
  return {
    ...current,
    pending: !current.settled,
    retry: () => setAttempt(attempt + 1),
    cancel() {
      report({ error: "Cancelled.", settled: true });
      run.abort();
    },
  };
}
