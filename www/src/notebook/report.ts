/** Tells the kernel which rows are chosen. From its start to its end, the kernel gives none. */
import type { Table } from "deckle";
import { borrow } from "../state/tables";
import type { Channel } from "./channel";
import { type Ending, newId, type Place } from "./protocol";

/** A Jupyter server hangs up on a message of over 10 MiB. */
const PART_BYTES = 4 * 2 ** 20;
const PART_ROWS = PART_BYTES / Float64Array.BYTES_PER_ELEMENT;
/** Smaller parts wait for no receipt, and so reach the kernel before the next cell that is run. */
const UNCONFIRMED_BYTES = 2 ** 20;

export class Report {
  readonly #report = newId();
  readonly #channel: Channel;
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;

  /** An answer tells of a place that the kernel asked for, and any other report of a user's act. */
  constructor(channel: Channel, revision: number, isAnswer: boolean) {
    this.#channel = channel;
    channel.tell({ op: "begin", report: this.#report, revision, isAnswer });
  }

  abandon(): void {
    this.#controller.abort();
  }

  async addPlace(place: Place): Promise<void> {
    const bytes = new TextEncoder().encode(JSON.stringify(place));
    for (let start = 0; start < bytes.length; start += PART_BYTES) {
      await this.#addBytes("place", bytes.slice(start, start + PART_BYTES).buffer);
    }
  }

  addRange(start: number, stop: number): void {
    this.#channel.tell({ op: "part", report: this.#report, kind: "range", start, stop });
  }

  async addRows(table: Table): Promise<void> {
    const call = { signal: this.signal };
    for (let start = 0; start < table.length; start += PART_ROWS) {
      const part = table.select({ start, stop: start + PART_ROWS }, call);
      const rows = await borrow(part, (own) => own.indices(call));
      const [first = 0] = rows;
      if (rows.every((row, at) => row === first + at)) this.addRange(first, first + rows.length);
      else if (rows.some((row) => row >= 2 ** 32)) {
        await this.#addBytes("float64", new Float64Array(rows).buffer);
      } else await this.#addBytes("uint32", new Uint32Array(rows).buffer);
    }
  }

  end(reporter: string, ending: Ending): void {
    this.#channel.tell({ op: "end", report: this.#report, reporter, ...ending });
  }

  async #addBytes(kind: "place" | "uint32" | "float64", bytes: ArrayBuffer): Promise<void> {
    this.signal.throwIfAborted();
    const message = { op: "part", report: this.#report, kind } as const;
    if (bytes.byteLength < UNCONFIRMED_BYTES) this.#channel.tell(message, [bytes]);
    else await this.#channel.ask(message, [bytes]);
  }
}
