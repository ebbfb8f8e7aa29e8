import { type DeckleError, isFault, toDeckleError } from "../error.js";
import type { Output } from "../export/target.js";
import { type Bindings, instantiate, type Wasm } from "../generated/core.js";
import { Errands } from "../pool/errands.js";
import { Pool, usualWorkers } from "../pool/pool.js";
import type { Store } from "../source/store.js";
import { Turns } from "../turns.js";
import type { Progress } from "../types.js";
import type { Hooks } from "./engine.js";
import { Fetcher } from "./fetcher.js";
import { OpenFiles, type WantedFile } from "./files.js";

interface Step {
  done: boolean;
  value?: unknown;
  /** The file's id, start and end of each range that must be supplied before the next step. */
  missing?: Float64Array;
  /** The files that must be opened before it. */
  wanted?: WantedFile[];
  /** Whether there is work for the pool, or work of its to wait for. */
  hasErrands?: boolean;
  progress?: Progress;
  output?: Output[];
}

/** One wasm instance with a session over one store. It drives jobs, step by step. */
export class Instance {
  /** Set by a trap, after which the instance is of no more use. */
  failure: DeckleError | undefined;
  readonly #bindings: Bindings;
  readonly #store: Store;
  readonly #files: OpenFiles;
  readonly #session: Wasm.Session;
  readonly #errands: Errands;
  #running = 0;
  /** Why a read failed in the current step. A format's reader may reword that, or go on. */
  #readError: unknown;

  static async create(module: WebAssembly.Module, store: Store, workers?: number) {
    return new Instance(
      await instantiate(module),
      store,
      Pool.of(module),
      workers ?? usualWorkers(),
    );
  }

  private constructor(bindings: Bindings, store: Store, pool: Pool, workers: number) {
    this.#bindings = bindings;
    this.#store = store;
    this.#files = new OpenFiles(store);
    const read = (id: number, offset: number, into: Uint8Array) => {
      try {
        this.#files.sources[id]?.read?.(offset, into);
      } catch (error) {
        this.#readError = error;
        throw error;
      }
    };
    const keys = store.keys.map((key) => `${key}\0`).join("");
    this.#session = new bindings.Session(
      store.kind,
      keys,
      (key: string) => this.#files.find(key),
      read,
    );
    this.#errands = new Errands(pool, workers, (action) => this.#enter(() => action(bindings)));
  }

  async run(method: string, args: unknown[], { signal, onProgress, onOutput }: Hooks) {
    signal?.throwIfAborted();
    const start = Reflect.get(this.#session, method) as (...args: unknown[]) => Wasm.Job;
    const job = this.#enter(() => start.apply(this.#session, args));
    const fetcher = new Fetcher(this.#files.sources);
    const supply = (id: number, offset: number, bytes: Uint8Array) =>
      this.#enter(() => job.supply(id, offset, bytes));
    this.#running++;
    try {
      for (const turns = new Turns(); ; ) {
        const step = this.#verifiedStep(job, fetcher);
        if (step.progress) onProgress?.(step.progress);
        if (step.output?.length) await onOutput?.(step.output);
        if (step.done) return step.value;
        if (step.wanted) await this.#files.open(step.wanted, signal);
        if (step.missing) await fetcher.fetch(step.missing, supply, signal);
        if (step.hasErrands) await this.#errands.attend(signal);
        if (turns.isOver) await turns.next();
        signal?.throwIfAborted();
      }
    } finally {
      fetcher.close();
      this.#release(() => job.free());
      if (--this.#running === 0 && !this.failure) this.#bindings.dropErrands();
    }
  }

  closeTable(id: number): void {
    this.#release(() => this.#session.closeTable(id));
  }

  /** Bytes of a file that changed meanwhile must give neither values nor a misleading error. */
  #verifiedStep(job: Wasm.Job, fetcher: Fetcher): Step {
    let step: Step | undefined;
    try {
      step = this.#step(job);
      return step;
    } finally {
      this.#store.verify?.();
      if (!step || step.done) fetcher.verify();
    }
  }

  #step(job: Wasm.Job): Step {
    this.#readError = undefined;
    try {
      const step = this.#enter(() => job.step() as Step);
      if (!this.#readError) return step;
    } catch (error) {
      if (!this.#readError) throw error;
    }
    throw this.#readError;
  }

  #enter<T>(action: () => T): T {
    if (this.failure) throw this.failure;
    try {
      return action();
    } catch (thrown) {
      if (isFault(thrown)) throw toDeckleError(thrown);
      this.failure = toDeckleError(thrown, this.#bindings.lastPanic());
      // Otherwise the bindings' finalizer would do it, and throw where nobody can catch.
      this.#release(() => this.#session.free());
      throw this.failure;
    }
  }

  /** Freeing fails only in a trapped instance, whose memory is dropped as a whole. */
  #release(free: () => void): void {
    try {
      free();
    } catch (thrown) {
      this.failure ??= toDeckleError(thrown);
    }
  }
}
