import type { Input } from "../source/origin.js";
import type { Path } from "../types.js";
import type { Index, Values } from "../values.js";
import { type LoadOptions, load, save } from "./files.js";
import { type ArrayInput, adopt, type Integers, operate } from "./shared.js";

/** A column with one row for each item: an array, or a set whose groups serve as the rows. */
export type CSRColumn = ArrayInput | CSRData;

/** Options of a new ragged set. */
export interface CSROptions {
  /** Whether each column holds indices, which batching keeps apart. None does by default. */
  isIndexValue?: readonly boolean[];
}

/** Options of `CSRData.save`. */
export interface CSRSaveOptions {
  /** The type of every float column, float32 by default. */
  fpDtype?: "float16" | "float32" | "float64";
  /** Columns are `0`, `1`, ... in `"2.1"`, the default, and `value_0`, `value_1`, ... in `"3"`. */
  layout?: "2.1" | "3";
}

/**
 * Groups of items, as in superpoint_transformer: group `g` owns the rows from `pointers[g]` to
 * `pointers[g + 1]` of every column. No method changes the set.
 *
 * @example
 * const set = new CSRData([0, 2, 2, 5], [[10, 11, 20, 21, 22]]);
 * set.select([2, 0]).sizes; // Float64Array [3, 2]
 */
export class CSRData {
  /** One more than there are groups. */
  declare readonly pointers: Float64Array;
  /** The columns. */
  declare readonly values: readonly (Values | CSRData)[];
  /** Whether each column holds indices. */
  declare readonly isIndexValue: readonly boolean[];

  /** Checks that the pointers start at 0 and never fall, and that each column has all items. */
  constructor(pointers: Integers, values: readonly CSRColumn[] = [], options?: CSROptions) {
    Object.assign(this, wrap(operate("csr.check", { ...options, pointers, values })));
  }

  /** From each item's group, sorting the items stably. Every id up to the highest must be used. */
  static fromDense(
    ids: Integers,
    values: readonly CSRColumn[] = [],
    options?: CSROptions,
  ): CSRData {
    return wrap(operate("csr.fromDense", { ...options, values }, ids));
  }

  /** A matrix's non-zero cells, with a group for each row: their columns, then their values. */
  static fromHistogram(histogram: ArrayInput): CSRData {
    return wrap(operate("csr.fromHistogram", histogram));
  }

  /**
   * Reads a set from whatever `open` takes, with its integers widened to int64. With an `index`,
   * only those groups are read. Without one, a batch's file gives a `CSRBatch`.
   */
  static async load(
    input: Input,
    options?: LoadOptions & { index?: Index | null; path?: Path },
  ): Promise<CSRData> {
    return wrap(await load("csr", input, options));
  }

  /** As `load`, for a file's datasets that are already in memory. */
  static fromDatasets(
    datasets: Readonly<Record<string, ArrayInput>>,
    options?: { index?: Index | null },
  ): CSRData {
    return wrap(operate("csr.fromDatasets", datasets, options?.index));
  }

  get numGroups(): number {
    return this.pointers.length - 1;
  }

  get numItems(): number {
    return this.pointers[this.numGroups] as number;
  }

  /** The number of columns. */
  get numValues(): number {
    return this.values.length;
  }

  /** The item count of each group. */
  get sizes(): Float64Array {
    return operate("csr.sizes", this);
  }

  /** The group of each item. */
  get indices(): Float64Array {
    return operate("csr.indices", this);
  }

  /** A copy of the chosen groups. That of a batch is a plain set, with its indices as batched. */
  select(index: Index): CSRData {
    return wrap(operate("csr.select", this, index));
  }

  /** The pointers that `select` would give, and the items that it would copy. */
  selectPointers(index: Index): { pointers: Float64Array; items: Float64Array } {
    return operate("csr.selectPointers", this, index);
  }

  /**
   * Moves each group to its target, in a set of at least `numGroups`. Targets must not decrease.
   * Groups with the same target merge, and a target that none has is an empty group.
   */
  insertEmptyGroups(targets: Integers, numGroups?: number | null): CSRData {
    return wrap(operate("csr.insertEmptyGroups", this, targets, numGroups));
  }

  /** As `insertEmptyGroups`, for targets in any order. */
  reindexGroups(targets: Integers, numGroups?: number | null): CSRData {
    return wrap(operate("csr.reindexGroups", this, targets, numGroups));
  }

  /** Whether pointers, flags, shapes and values agree. NaN equals nothing. */
  equals(other: CSRData): boolean {
    return operate("csr.equals", this, other);
  }

  /** The group of each child, in a cluster: a set whose one column lists each child once. */
  toSuperIndex(): Float64Array {
    return operate("csr.toSuperIndex", this);
  }

  /** Selects groups of a cluster and renumbers their children. `keptPoints` has the old numbers. */
  clusterSelect(index: Index): { cluster: CSRData; keptPoints: Float64Array } {
    const { cluster, keptPoints } = operate<ReturnType<CSRData["clusterSelect"]>>(
      "csr.clusterSelect",
      this,
      index,
    );
    return { cluster: wrap(cluster), keptPoints };
  }

  /** An HDF5 file, with each integer array in the narrowest type. Nested columns are refused. */
  save(options?: CSRSaveOptions): Promise<Blob> {
    return save("csr", this, options);
  }
}

/** Sets joined end to end, which can be parted again. `CSRBatch.fromList` makes one. */
export class CSRBatch extends CSRData {
  /** The number of groups in each member. */
  declare readonly batchSizes: Float64Array;

  /** From a set that is already batched. `batchSizes` must add up to its groups. */
  constructor(
    pointers: Integers,
    values: readonly CSRColumn[],
    options: CSROptions & { batchSizes: Integers },
  ) {
    super(pointers, values, { ...options, batchSizes: options?.batchSizes ?? null } as CSROptions);
  }

  /**
   * Joins sets that have the same flags. Each index column is raised past those of the earlier
   * members, and becomes int64 if it outgrows its dtype.
   */
  static fromList(sets: readonly CSRData[]): CSRBatch {
    return wrap(operate("csr.fromList", sets)) as CSRBatch;
  }

  /** The number of members. */
  get numBatchItems(): number {
    return this.batchSizes.length;
  }

  /** The first group of each member, and then the number of groups. */
  get batchPointers(): Float64Array {
    return operate("csr.batchPointers", this.batchSizes);
  }

  /** The members, with their index columns lowered again. */
  toList(): CSRData[] {
    return operate<CSRData[]>("csr.toList", this).map(wrap);
  }
}

/** Gives a set from the wasm, and those nested in it, their classes. */
function wrap(set: CSRData): CSRData {
  const values = set.values.map((column) => ("kind" in column ? column : wrap(column)));
  return adopt("batchSizes" in set ? CSRBatch : CSRData, { ...set, values });
}
