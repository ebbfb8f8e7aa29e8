import { messageOf } from "../error.js";
import type { Source } from "../source/source.js";
import type { Opener, Store } from "../source/store.js";
import { sideBySide } from "./lanes.js";

/** What the wasm is told of a key. */
type Answer =
  | "absent"
  | "unopened"
  | { unreadable: string }
  | { open: { id: number; size: number; gap: number; canRead: boolean; canSupply: boolean } };

/** A file that a step could not have at once, and how many of its first bytes it will read. */
export interface WantedFile {
  key: string;
  bytes: number;
}

/** The files of a store that the wasm has asked for. It knows each one by its position here. */
export class OpenFiles {
  readonly sources: Source[] = [];
  readonly #store: Store;
  readonly #known = new Map<string, number | Opener | "absent">();

  constructor(store: Store) {
    this.#store = store;
  }

  find(key: string): Answer {
    try {
      if (!this.#known.has(key)) this.#learn(key, this.#store.open(key));
    } catch (error) {
      return { unreadable: messageOf(error) };
    }
    const id = this.#known.get(key);
    if (typeof id !== "number") return id === "absent" ? id : "unopened";
    const { size, gap, read, supplier } = this.sources[id] as Source;
    return { open: { id, size, gap, canRead: Boolean(read), canSupply: Boolean(supplier) } };
  }

  open(wanted: readonly WantedFile[], callers?: AbortSignal): Promise<void> {
    const lane =
      ({ key, bytes }: WantedFile) =>
      async (signal: AbortSignal) => {
        const opener = this.#known.get(key);
        if (typeof opener !== "function") return;
        const source = await opener(bytes, signal);
        // Another job may have opened it meanwhile, and goes on with that id.
        if (this.#known.get(key) === opener) this.#learn(key, source);
      };
    const once = new Map(wanted.toReversed().map((file) => [file.key, file]));
    return sideBySide([...once.values()].reverse().map(lane), callers);
  }

  #learn(key: string, found: Source | Opener | undefined): void {
    this.#known.set(
      key,
      typeof found === "object" ? this.sources.push(found) - 1 : (found ?? "absent"),
    );
  }
}
