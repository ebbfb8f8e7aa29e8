// What the five systems share: the way into the wasm, and the arrays that they accept.
import { callWasm } from "../ready.js";
import type { DenseValues, NumberArray, Scalar, Values } from "../values.js";

/** Arrays within arrays. Whole numbers are read as int64, and any others as float64. */
export type NestedArray = readonly (Scalar | NumberArray | NestedArray)[];

/** `Values`, a typed array, nested arrays, or flat `data` with a `dtype` and a `shape`. */
export type ArrayInput =
  | Values
  | NumberArray
  | NestedArray
  | (Pick<DenseValues, "dtype" | "shape"> & { data: DenseValues["data"] | readonly Scalar[] });

/** Whole numbers on one axis, such as pointers. */
export type Integers = readonly (number | bigint)[] | NumberArray | DenseValues;

/** @internal Runs one of the operations in src/wasm/systems. */
export function operate<T>(name: string, subject: unknown, first?: unknown, second?: unknown): T {
  return callWasm((wasm) => wasm.operate(name, subject, first, second));
}

/** @internal An instance over data that the wasm gave, which needs no second check. */
export function adopt<T extends object>(type: { prototype: T }, data: object): T {
  return Object.assign(Object.create(type.prototype), data);
}
