import type { Call, Engine, FileInfo, Hints, Hooks, TableInfo } from "./engine/engine.js";
import { aborted, DeckleError, toDeckleError } from "./error.js";
import { snapshot } from "./options.js";

/** The net under a file that is never closed. Its tables share the connection, and keep it alive. */
const forgotten = new FinalizationRegistry<Engine>((engine) => engine.close());

/** The way from a file and its tables to their engine. It ends calls on abort and on close. */
export class Connection {
  /** The files and folders on this machine that were opened, which no export may replace. */
  readonly paths: readonly string[];
  /** What a step of another file calls this one. */
  readonly name: string;
  #engine: Engine | undefined;
  readonly #running = new Set<AbortController>();

  constructor(engine: Engine, paths: readonly string[], name = "other") {
    this.name = name;
    this.paths = paths;
    this.#engine = engine;
    forgotten.register(this, engine, this);
  }

  open(hints: Hints, hooks: Hooks): Promise<FileInfo> {
    return this.#supervise(hooks, (engine, hooks) => engine.open(snapshot(hints), hooks));
  }

  run<T>(call: Call, hooks: Hooks): Promise<T> {
    return this.#supervise(
      hooks,
      (engine, hooks) => engine.run(snapshot(call), hooks) as Promise<T>,
    );
  }

  /** `call` must be a snapshot, since a table keeps it to tell its steps from. */
  derive(call: Call, hooks: Hooks): Promise<TableInfo[]> {
    return this.#supervise(hooks, (engine, hooks) => engine.derive(call, hooks));
  }

  closeTable(id: number): void {
    this.#engine?.closeTable(id);
  }

  close(): void {
    for (const call of this.#running) call.abort(closed());
    forgotten.unregister(this);
    this.#engine?.close();
    this.#engine = undefined;
  }

  /** Rejects as soon as the call is stopped, without waiting for the engine to notice. */
  async #supervise<T>(
    { signal, onProgress, onOutput }: Hooks,
    start: (engine: Engine, hooks: Hooks) => Promise<T>,
  ): Promise<T> {
    if (!this.#engine) throw closed();
    if (signal?.aborted) throw aborted(signal);

    const call = new AbortController();
    const stopped = new Promise<never>((_, reject) => {
      call.signal.addEventListener("abort", () => reject(call.signal.reason));
    });
    // What the caller's own callback throws ends the call, and reaches the caller as it is.
    const guard =
      <A>(callback: ((argument: A) => unknown) | undefined) =>
      async (argument: A) => {
        try {
          if (!call.signal.aborted) await callback?.(argument);
        } catch (error) {
          call.abort(error);
        }
      };
    const hooks = { signal: call.signal, onProgress: guard(onProgress), onOutput: guard(onOutput) };
    const onAbort = () => call.abort(aborted(signal));

    signal?.addEventListener("abort", onAbort);
    this.#running.add(call);
    try {
      return await Promise.race([stopped, start(this.#engine, hooks)]);
    } catch (thrown) {
      throw call.signal.aborted ? call.signal.reason : toDeckleError(thrown);
    } finally {
      signal?.removeEventListener("abort", onAbort);
      this.#running.delete(call);
    }
  }
}

function closed(): DeckleError {
  return new DeckleError("closed", "The file is closed. Open it again to read it.");
}
