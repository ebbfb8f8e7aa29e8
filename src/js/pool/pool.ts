// The workers that do errands for all the open files of one thread. They keep nothing between two.
import { cores, startWorker } from "#workers";

/** A worker of the pool, as either platform starts one. */
interface PoolWorker {
  post(message: WebAssembly.Module | Uint8Array): void;
  /** Whether it keeps a Node process alive. */
  setBusy(isBusy: boolean): void;
  end(): void;
}

/** Its first message says that it is ready, and each later one has the results of a batch. */
export type StartWorker = (
  onMessage: (results: Uint8Array | null) => void,
  onFailure: () => void,
) => PoolWorker;

/** Gets nothing if the worker has failed. */
type Deliver = (results: Uint8Array | undefined) => void;

const MOST_WORKERS = 7;
/** The batches that one worker holds, so that it has work while the file's thread takes a step. */
const DEPTH = 4;
const IDLE_MS = 10_000;

/** One for each core but the file's own. */
export const usualWorkers = () => Math.min(cores() - 1, MOST_WORKERS);

class Member {
  readonly waiting: Deliver[] = [];
  /** Buffers that came back, for the next batches. */
  readonly spares: Uint8Array[] = [];
  readonly #worker: PoolWorker;
  readonly #onEnd: (hasFailed: boolean) => void;
  #isReady = false;
  #idle: ReturnType<typeof setTimeout> | undefined;

  constructor(module: WebAssembly.Module, onEnd: (hasFailed: boolean) => void) {
    this.#onEnd = onEnd;
    this.#worker = startWorker(
      (results) => this.#receive(results),
      () => this.#end(true),
    );
    this.#worker.post(module);
  }

  get hasRoom(): boolean {
    return this.#isReady && this.waiting.length < DEPTH;
  }

  send(batch: Uint8Array, deliver: Deliver): void {
    clearTimeout(this.#idle);
    this.waiting.push(deliver);
    this.#worker.setBusy(true);
    this.#worker.post(batch);
  }

  #receive(results: Uint8Array | null): void {
    this.#isReady = true;
    this.waiting.shift()?.(results ?? undefined);
    if (this.waiting.length > 0) return;
    this.#worker.setBusy(false);
    this.#idle = setTimeout(() => this.#end(false), IDLE_MS);
    (this.#idle as { unref?(): void }).unref?.();
  }

  #end(hasFailed: boolean): void {
    this.#isReady = false;
    clearTimeout(this.#idle);
    this.#onEnd(hasFailed);
    this.#worker.end();
    for (const deliver of this.waiting.splice(0)) deliver(undefined);
  }
}

export class Pool {
  static readonly #byModule = new WeakMap<WebAssembly.Module, Pool>();
  readonly #module: WebAssembly.Module;
  readonly #members = new Set<Member>();
  /** A Content Security Policy may forbid workers. The errands are then done by their own thread. */
  #hasFailed = false;

  static of(module: WebAssembly.Module): Pool {
    const pool = Pool.#byModule.get(module) ?? new Pool(module);
    Pool.#byModule.set(module, pool);
    return pool;
  }

  private constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** The least busy of the first `count` workers, if any has room. If none is idle, one more starts. */
  vacant(count: number): Member | undefined {
    const members = [...this.#members].slice(0, count);
    if (members.length < count && members.every(({ waiting }) => waiting.length > 0)) this.#grow();
    const vacant = members.filter(({ hasRoom }) => hasRoom);
    return vacant.sort((one, other) => one.waiting.length - other.waiting.length)[0];
  }

  #grow(): void {
    if (this.#hasFailed) return;
    try {
      const member: Member = new Member(this.#module, (hasFailed) => {
        this.#hasFailed ||= hasFailed;
        this.#members.delete(member);
      });
      this.#members.add(member);
    } catch {
      this.#hasFailed = true;
    }
  }
}
