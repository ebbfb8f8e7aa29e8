/** Requests and their replies, over a widget's own messages. All its views share one channel. */
import { type Message, type News, newId } from "./protocol";

/** The part of anywidget's model that is used here. */
export interface Model {
  get(name: string): unknown;
  on(event: string, listener: (...args: never[]) => void): void;
  send(content: unknown, callbacks: undefined, buffers: ArrayBuffer[]): void;
}

interface Reply<T> {
  result: T;
  buffers: Uint8Array<ArrayBuffer>[];
}

type Received = { news: News } | { ticket: string; result?: unknown; error?: string };

const GONE =
  "The kernel has restarted or stopped, so this view has lost its data. Run its cell again.";
const SILENT =
  "Waiting for the kernel, which is busy or disconnected. If it has restarted, run the cell again.";
const PATIENCE_MS = 3000;
const MOST_PATIENCE_MS = 60_000;

/** Fires `trouble` when that changes, and `news` with the kernel's `News` as its detail. */
export class Channel extends EventTarget {
  /** Why the kernel does not answer, if it does not. */
  trouble: string | undefined;
  readonly #model: Model;
  readonly #waiting = new Map<string, (reply: Reply<unknown> | Error) => void>();
  #watchdog: ReturnType<typeof setTimeout> | undefined;

  constructor(model: Model) {
    super();
    this.#model = model;
    model.on("msg:custom", (content: Received, buffers?: DataView<ArrayBuffer>[]) =>
      this.#receive(content, buffers ?? []),
    );
    // A model that has been live only ever changes to being cut off.
    model.on("comm_live_update", () => this.close());
  }

  tell(message: Message & { ticket?: string }, buffers: ArrayBuffer[] = []): void {
    if (this.trouble === GONE) return;
    try {
      this.#model.send(message, undefined, buffers);
    } catch {
      this.close();
    }
  }

  ask<T>(message: Message, buffers?: ArrayBuffer[]): Promise<Reply<T>> {
    return new Promise((resolve, reject) => {
      if (this.trouble === GONE) throw new Error(GONE);
      // Replies go to every tab that shows this kernel, so a count would not do.
      const ticket = newId();
      if (!this.#waiting.size) this.#watch(PATIENCE_MS);
      this.#waiting.set(ticket, (reply) =>
        reply instanceof Error ? reject(reply) : resolve(reply as Reply<T>),
      );
      this.tell({ ...message, ticket }, buffers);
    });
  }

  close(): void {
    clearTimeout(this.#watchdog);
    for (const settle of this.#waiting.values()) settle(new Error(GONE));
    this.#waiting.clear();
    this.#setTrouble(GONE);
  }

  #receive(content: Received, views: DataView<ArrayBuffer>[]): void {
    if ("news" in content) {
      this.dispatchEvent(new CustomEvent("news", { detail: content.news }));
      return;
    }
    const { ticket, result, error } = content;
    const settle = this.#waiting.get(ticket);
    if (!settle) return;
    this.#waiting.delete(ticket);
    clearTimeout(this.#watchdog);
    if (this.#waiting.size) this.#watch(PATIENCE_MS);
    this.#setTrouble(undefined);
    const buffers = views.map(
      (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength),
    );
    settle(error === undefined ? { result, buffers } : new Error(error));
  }

  /** Nothing tells a widget that its kernel has crashed, but a message to it then fails. */
  #watch(delay: number): void {
    this.#watchdog = setTimeout(() => {
      this.#setTrouble(SILENT);
      this.#watch(Math.min(2 * delay, MOST_PATIENCE_MS));
      this.tell({ op: "ping" });
    }, delay);
  }

  #setTrouble(trouble: string | undefined): void {
    if (this.trouble === trouble) return;
    this.trouble = trouble;
    this.dispatchEvent(new Event("trouble"));
  }
}
