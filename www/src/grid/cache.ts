/** Reads the cells in view, a block at a time, and remembers the latest blocks. */
import type { Signal } from "@preact/signals";
import type { CallOptions, Table } from "deckle";
import type { Band } from "../state/lanes";
import { readRowNumbers } from "../state/tables";
import { messageOf } from "../state/tasks";
import { type Cell, readCells } from "./cells";

const BLOCK_ROWS = 64;
const BLOCK_LANES = 32;
const KEPT_BLOCKS = 600;

interface Block {
  key: string;
  firstRow: number;
  stopRow: number;
  /** Without a band, the block holds row numbers. */
  band?: Band;
  firstLane: number;
}

function blockAt(row: number, band?: Band, offset = 0): Block {
  const rows = band?.isCostly ? 1 : BLOCK_ROWS;
  const firstRow = row - (row % rows);
  const firstLane = offset - (offset % BLOCK_LANES);
  const key = `${firstRow} ${band?.first} ${firstLane}`;
  return { key, firstRow, stopRow: firstRow + rows, band, firstLane };
}

async function readBlock(rows: Table, { firstRow, band, firstLane }: Block, call: CallOptions) {
  const lanes = { start: firstLane, stop: firstLane + BLOCK_LANES };
  if (band) return readCells(rows, band, lanes, { preview: true, ...call });
  return Array.from(await readRowNumbers(rows, firstRow, call), (row) => [{ text: `${row}` }]);
}

export class CellCache {
  readonly #table: Table;
  readonly #gridsReading: Signal<number>;
  readonly #onLoad: () => void;
  readonly #blocks = new Map<string, Cell[][] | Cell>();
  readonly #wanted = new Map<string, Block>();
  readonly #closing = new AbortController();
  #loading = false;

  constructor(table: Table, gridsReading: Signal<number>, onLoad: () => void) {
    this.#table = table;
    this.#gridsReading = gridsReading;
    this.#onLoad = onLoad;
  }

  /** Forgets what earlier frames asked for, so that a fast scroll leaves no backlog. */
  beginFrame(): void {
    this.#wanted.clear();
  }

  /** A cell, or the row's number if no band is given. One that is not here yet is asked for. */
  get(row: number, band?: Band, offset = 0): Cell | undefined {
    const block = blockAt(row, band, offset);
    const cells = this.#blocks.get(block.key);
    if (Array.isArray(cells)) return cells[row - block.firstRow]?.[offset - block.firstLane];
    if (!cells) this.#wanted.set(block.key, block);
    return cells;
  }

  get busy(): boolean {
    return this.#wanted.size > 0;
  }

  /** Reads what the last frame lacked. */
  async load(): Promise<void> {
    if (this.#loading || !this.busy) return;
    this.#loading = true;
    this.#gridsReading.value++;
    for (const { firstRow, stopRow } of this.#wanted.values()) {
      if (this.#closing.signal.aborted) break;
      // Asked for together, the blocks of the same rows wait only once behind other work.
      const blocks = [...this.#wanted.values()].filter(
        (block) => block.firstRow === firstRow && block.stopRow === stopRow,
      );
      const rows = this.#table.select({ start: firstRow, stop: stopRow });
      await Promise.all(blocks.map((block) => this.#fill(block, rows)));
      await rows.then((table) => table.close()).catch(() => undefined);
    }
    this.#loading = false;
    this.#gridsReading.value--;
  }

  /** Forgets the blocks that could not be read, so that they are asked for again. */
  retry(): void {
    for (const [key, cells] of this.#blocks) if (!Array.isArray(cells)) this.#blocks.delete(key);
    this.#onLoad();
  }

  close(): void {
    this.#closing.abort();
  }

  async #fill(block: Block, rows: Promise<Table>): Promise<void> {
    const call = { signal: this.#closing.signal };
    const cells = await rows
      .then((table) => readBlock(table, block, call))
      .catch((error) => ({ text: messageOf(error), failed: true }));
    if (call.signal.aborted) return;
    this.#blocks.set(block.key, cells);
    this.#wanted.delete(block.key);
    const [oldest] = this.#blocks.keys();
    if (oldest && this.#blocks.size > KEPT_BLOCKS) this.#blocks.delete(oldest);
    this.#onLoad();
  }
}
