import type { DenseValues, Index, Label, SparseValues, Values } from "../values.js";
import { type ArrayInput, type Integers, operate } from "./shared.js";

/** A sparse matrix as entries in any order. Repeated ones add up. */
export interface Coo {
  kind: "coo";
  shape: readonly number[];
  rows: Integers;
  columns: Integers;
  values: ArrayInput;
}

/** A sparse array of any rank: `coordinates` has a row for each of `values`. */
export interface SparseNd<Column = DenseValues> {
  kind: "sparseNd";
  shape: readonly number[];
  coordinates: Column;
  values: Column;
}

/** A pandas frame. Its `index`, from 0 by default, travels with the rows but never selects them. */
export interface Frame<Column = Values> {
  kind: "frame";
  index?: Column;
  columns: readonly { name: Label | null; values: Column }[];
}

/** A pandas series. */
export interface Series<Column = Values> {
  kind: "series";
  name?: Label | null;
  index?: Column;
  values: Column;
}

/** Something with rows. */
export type Leaf = ArrayInput | Coo | SparseNd<ArrayInput> | Frame<ArrayInput> | Series<ArrayInput>;

/** Leaves in arrays and objects. An array that ends in numbers or text is itself a leaf. */
export type Nest = Leaf | null | readonly Nest[] | { readonly [name: string]: Nest };

/** A nest's shape with each leaf as an operation gives it back, or as `Result` if one is named. */
export type Sliced<T, Result = never> = T extends null | undefined
  ? null
  : T extends readonly (null | undefined)[]
    ? { [K in keyof T]: null }
    : T extends { kind: "frame" | "series" | "sparseNd" | "coo" } | ArrayInput
      ? T extends readonly ArrayBufferView[]
        ? { [K in keyof T]: Sliced<T[K], Result> }
        : [Result] extends [never]
          ? SlicedLeaf<T>
          : Result
      : { [K in keyof T]: Sliced<T[K], Result> };

type SlicedLeaf<T> = T extends { kind: infer Kind }
  ? Kind extends "coo"
    ? SparseValues
    : Extract<Values | SparseNd | Required<Frame> | Required<Series>, { kind: Kind }>
  : T extends readonly unknown[]
    ? Values
    : DenseValues;

/**
 * Slicing and splitting as Keras does them, over any nest of arrays. Every result is normalised,
 * and `null` passes through.
 *
 * @example
 * const [train, validation] = slicing.trainValidationSplit({ x, y }, 0.2);
 * const batch = slicing.takeDense(train, { start: 0, stop: 32 });
 */
export const slicing = {
  /** Narrows float16 and float64 to float32, and turns each `coo` matrix into sparse `Values`. */
  normalise<const T extends Nest>(data: T): Sliced<T> {
    return operate("slice.normalise", data);
  },

  /** The rows of each leaf at an index. */
  take<const T extends Nest>(data: T, index: Index): Sliced<T> {
    return operate("slice.take", data, index);
  },

  /** As `take`, with each leaf made rectangular: gaps and short rows are filled with zeros. */
  takeDense<const T extends Nest>(data: T, index: Index): Sliced<T, DenseValues> {
    return operate("slice.takeDense", data, index);
  },

  /** `[train, validation]`: the rows of each leaf before and after `splitPoint`, unshuffled. */
  trainValidationSplit<const T extends Nest>(
    data: T,
    validationSplit: number,
  ): [Sliced<T>, Sliced<T>] {
    return operate("slice.split", data, validationSplit);
  },

  /** How many of `rows` go to training, with Keras's own rounding. */
  splitPoint(rows: number, validationSplit: number): number {
    return operate("slice.splitPoint", rows, validationSplit);
  },
};
