/** The first rows of a file that is slow to open. They are an extra, so their failures are not told. */
import { signal } from "@preact/signals";
import { type FirstRows, formats, type TextOptions } from "deckle";
import type { Access } from "./access";
import { isManyFiles, type Source } from "./sources";
import type { Tasks } from "./tasks";

export type Peeks = ReturnType<typeof createPeeks>;

export interface Peeked {
  source: Source;
  table: FirstRows;
  /** Set once the file is on show. The rows then only cover its grid while that reads its cells. */
  isReplaced: boolean;
}

/** How long a file is read before it counts as slow. */
const SLOW_MS = 500;
/** The time that a new grid takes to ask for its cells, and the most that is waited for them. */
const LAYOUT_MS = 100;
const MOST_COVER_MS = 1000;

/** Any other format would only be opened a second time, with as much work as the first. */
const QUICK_SUFFIXES = new Set(
  Object.values(formats)
    .filter((format) => format.isText || format === formats.npz)
    .flatMap(({ suffixes, keptSuffixes }) => [...suffixes, ...keptSuffixes]),
);

function gainsByPeek(source: Source): boolean {
  const [, ...suffixes] = source.name.toLowerCase().split(".");
  // A second worker would need a copy of its own.
  const isBuffer = "byteLength" in Object(source.input);
  return !isBuffer && !isManyFiles(source) && suffixes.some((own) => QUICK_SUFFIXES.has(own));
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

export function createPeeks({ peekOrigin, whenIdle }: Access & Tasks) {
  const peeked = signal<Peeked | null>(null);

  /** Shows a file's first rows, if it is still opening a while after `begin`. */
  function watchOpening(source: Source, text: TextOptions) {
    const ending = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let table: FirstRows | undefined;

    async function show(): Promise<void> {
      table = await peekOrigin(source, text, ending.signal).catch(() => undefined);
      if (ending.signal.aborted) await table?.close();
      else if (table) peeked.value = { source, table, isReplaced: false };
    }

    function begin(): void {
      if (gainsByPeek(source)) timer ??= setTimeout(show, SLOW_MS);
    }

    async function end(hasOpened: boolean): Promise<void> {
      clearTimeout(timer);
      ending.abort();
      if (!table) return;
      if (hasOpened && peeked.value?.table === table) {
        peeked.value = { source, table, isReplaced: true };
        await Promise.race([pause(LAYOUT_MS).then(whenIdle), pause(MOST_COVER_MS)]);
      }
      if (peeked.value?.table === table) peeked.value = null;
      await table.close();
    }

    return { begin, end };
  }

  return { peeked, watchOpening };
}
