import type { Source, Supplier } from "../source/source.js";
import { sideBySide } from "./lanes.js";

/** A supplier may hold streams and their buffers, so a scan of many files keeps only the latest. */
const MOST_KEPT = 8;

type Supply = (id: number, start: number, bytes: Uint8Array) => void;
type Range = readonly [start: number, end: number];

/** Fetches the ranges that one job misses, of all its files side by side. */
export class Fetcher {
  readonly #sources: readonly Source[];
  /** Only of the files that the job has missed something of. The latest used comes last. */
  readonly #suppliers = new Map<number, Supplier>();

  constructor(sources: readonly Source[]) {
    this.#sources = sources;
  }

  /** `missing` has a file's id, a start and an end for each range. */
  async fetch(missing: Float64Array, supply: Supply, callers?: AbortSignal): Promise<void> {
    const lanes = [...byFile(missing)].flatMap(([id, ranges]) => {
      const supplier = this.#supplier(id);
      // A file's lanes share this, so each takes the next range that no other has.
      const untaken = ranges.entries();
      const lane = async (signal: AbortSignal) => {
        for (const [position, [start, end]] of untaken) {
          const bytes = await supplier.fetch(start, end, signal, ranges[position + 1]?.[0]);
          signal.throwIfAborted();
          supply(id, start, bytes);
        }
      };
      return Array.from({ length: Math.min(supplier.parallel, ranges.length) }, () => lane);
    });
    await sideBySide(lanes, callers);
    for (const [id, supplier] of this.#suppliers) {
      if (this.#suppliers.size <= MOST_KEPT) break;
      this.#suppliers.delete(id);
      supplier.close?.();
      supplier.verify?.();
    }
  }

  /** Throws if a file changed while it was fetched from. */
  verify(): void {
    for (const supplier of this.#suppliers.values()) supplier.verify?.();
  }

  close(): void {
    for (const supplier of this.#suppliers.values()) supplier.close?.();
  }

  #supplier(id: number): Supplier {
    const supplier = this.#suppliers.get(id) ?? this.#sources[id]?.supplier?.();
    if (!supplier) throw new Error(`The file with the id ${id} supplies no ranges.`);
    this.#suppliers.delete(id);
    this.#suppliers.set(id, supplier);
    return supplier;
  }
}

function byFile(missing: Float64Array): Map<number, Range[]> {
  const files = new Map<number, Range[]>();
  for (let at = 0; at < missing.length; at += 3) {
    const [id = 0, start = 0, end = 0] = missing.subarray(at, at + 3);
    const ranges = files.get(id) ?? [];
    ranges.push([start, end]);
    files.set(id, ranges);
  }
  return files;
}
