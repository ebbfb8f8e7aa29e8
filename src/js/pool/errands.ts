// Carries one instance's errands to the pool, and their results back.
import type { Bindings } from "../generated/core.js";
import { nextTask } from "../turns.js";
import type { Pool } from "./pool.js";

/** Calls into the instance. */
type Enter = <T>(action: (wasm: Bindings) => T) => T;

export class Errands {
  readonly #pool: Pool;
  readonly #workers: number;
  readonly #enter: Enter;
  /** Each settles once its results have been delivered. */
  readonly #sent = new Set<Promise<void>>();

  constructor(pool: Pool, workers: number, enter: Enter) {
    this.#pool = pool;
    this.#workers = workers;
    this.#enter = enter;
    if (workers > 0) enter((wasm) => wasm.allowErrands());
  }

  /** Runs between two steps. Rather than wait idly for a result, it does the next errands itself. */
  async attend(signal: AbortSignal | undefined): Promise<void> {
    this.#send();
    await nextTask();
    while (!signal?.aborted && this.#enter((wasm) => wasm.awaitsErrands())) {
      this.#send();
      const hasHelped = this.#enter((wasm) => wasm.helpWithErrands());
      await (hasHelped || this.#sent.size === 0 ? nextTask() : Promise.race(this.#sent));
    }
  }

  #send(): void {
    for (;;) {
      const worker = this.#pool.vacant(this.#workers);
      const batch = worker && this.#enter((wasm) => wasm.sendErrands(worker.spares.at(-1)));
      if (!worker || !batch) return;
      worker.spares.pop();
      const delivery = new Promise<Uint8Array | undefined>((deliver) =>
        worker.send(batch.bytes, deliver),
      )
        .then((results) => {
          this.#enter((wasm) => wasm.deliverErrands(batch.number, results));
          if (results) worker.spares.push(results);
          this.#send();
        })
        // A trap stays with the instance, and its next step reports it.
        .catch(() => undefined)
        .finally(() => this.#sent.delete(delivery));
      this.#sent.add(delivery);
    }
  }
}
