import { type BirpcReturn, createBirpc } from "birpc";
import type { Call, Engine, Hints, Hooks } from "../engine/engine.js";
import type { Compile } from "../engine/local.js";
import { DeckleError, messageOf } from "../error.js";
import type { FileOrigin, Origin } from "../source/origin.js";
import type { RangeReader } from "../source/reader.js";
import {
  type PageSide,
  type SentFile,
  type SentOrigin,
  throwFault,
  type WorkerSide,
} from "./protocol.js";

/** main.ts, bundled. The build puts it here. */
declare const WORKER_SOURCE: string;

let workerUrl: string | undefined;

/** An open file in a worker of its own, so that the page stays responsive. */
export class WorkerEngine implements Engine {
  readonly #origin: Origin | Promise<Origin>;
  readonly #worker: Worker;
  readonly #remote: BirpcReturn<WorkerSide, PageSide>;
  readonly #running = new Map<number, Hooks>();
  #nextTicket = 0;

  constructor(origin: Origin | Promise<Origin>, compile: Compile) {
    workerUrl ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
    this.#origin = origin;
    this.#worker = new Worker(workerUrl, { name: "deckle" });
    this.#remote = createBirpc<WorkerSide, PageSide>(
      {
        compile: () => compile().catch(throwFault),
        read: async (position, start, end) => {
          const whole = await origin;
          const reader = ("files" in whole ? whole.files[position] : whole) as RangeReader;
          return Promise.resolve(reader.read(start, end)).catch(throwFault);
        },
        progress: (ticket, progress) => this.#running.get(ticket)?.onProgress?.(progress),
        output: async (ticket, chunks) => this.#running.get(ticket)?.onOutput?.(chunks),
      },
      {
        post: (message) => this.#post(message),
        on: (receive) => this.#worker.addEventListener("message", (event) => receive(event.data)),
        eventNames: ["abort", "closeTable"],
        timeout: -1,
      },
    );
    this.#worker.addEventListener("error", (event) => this.#remote.$close(workerFailure(event)));
  }

  async open(hints: Hints, hooks: Hooks) {
    // Bytes are copied before any wait, since the caller may change them once `open` has returned.
    const sent = toSent(this.#origin instanceof Promise ? await this.#origin : this.#origin);
    return this.#track(hooks, (ticket) => this.#remote.open(ticket, sent, hints));
  }

  run(call: Call, hooks: Hooks) {
    return this.#track(hooks, (ticket) => this.#remote.run(ticket, call));
  }

  derive(call: Call, hooks: Hooks) {
    return this.#track(hooks, (ticket) => this.#remote.derive(ticket, call));
  }

  closeTable(id: number): void {
    if (!this.#remote.$closed) this.#remote.closeTable(id);
  }

  close(): void {
    this.#remote.$close();
    this.#worker.terminate();
  }

  async #track<T>(hooks: Hooks, send: (ticket: number) => Promise<T>): Promise<T> {
    const ticket = this.#nextTicket++;
    this.#running.set(ticket, hooks);
    hooks.signal?.addEventListener("abort", () => this.#remote.abort(ticket));
    try {
      return await send(ticket);
    } finally {
      this.#running.delete(ticket);
    }
  }

  #post(message: unknown): void {
    try {
      this.#worker.postMessage(message);
    } catch (cause) {
      const message = `Arguments must be plain data (${messageOf(cause)})`;
      throw new DeckleError("argument", message, { cause });
    }
  }
}

function toSent(origin: Origin): SentOrigin {
  if ("handle" in origin || "keys" in origin) return origin;
  return "files" in origin
    ? { ...origin, files: origin.files.map(toSentFile) }
    : toSentFile(origin);
}

function toSentFile(origin: FileOrigin): SentFile {
  if ("read" in origin) return { readerSize: origin.size, name: origin.name };
  // Cloning a view would copy all of the buffer that it is a part of.
  const isPart = "bytes" in origin && origin.bytes.length < origin.bytes.buffer.byteLength;
  return isPart ? { ...origin, bytes: origin.bytes.slice() } : origin;
}

function workerFailure({ message }: ErrorEvent): DeckleError {
  return message
    ? new DeckleError("internal", `deckle's worker failed (${message}). Open the file again.`)
    : new DeckleError(
        "unsupported",
        "deckle's worker could not start. If the page has a Content Security Policy, allow " +
          "`worker-src blob:`, or call `open` from a worker of your own.",
      );
}
