import assert from "node:assert/strict";
import { test } from "node:test";
import { toList } from "deckle";

const dense = (dtype, shape, data, valid) => ({ kind: "dense", dtype, shape, data, valid });

const CASES = {
  "a scalar": [dense("float64", [], Float64Array.of(2.5)), 2.5],
  "an empty inner axis": [dense("int8", [2, 0, 3], new Int8Array()), [[], []]],
  "booleans with a gap": [
    dense("bool", [2, 2], Uint8Array.of(1, 0, 0, 1), Uint8Array.of(1, 1, 0, 1)),
    [
      [true, false],
      [null, true],
    ],
  ],
  "64-bit integers": [
    dense("int64", [3], BigInt64Array.of(2n ** 53n - 1n, 2n ** 53n + 1n, -(2n ** 63n))),
    [2 ** 53 - 1, 2n ** 53n + 1n, -(2n ** 63n)],
  ],
  "not a time": [dense("datetime64[s]", [2], BigInt64Array.of(60n, -(2n ** 63n))), [60, null]],
  "a complex number": [dense("complex64", [1], Float32Array.of(1, -2)), [[1, -2]]],
  "empty and missing rows": [
    {
      kind: "ragged",
      dtype: "object",
      shape: [3],
      pointers: Float64Array.of(0, 2, 2, 2),
      values: dense("str", [2], ["a", "b"]),
      valid: Uint8Array.of(1, 1, 0),
    },
    [["a", "b"], [], null],
  ],
  "a sparse matrix": [
    {
      kind: "sparse",
      dtype: "int32",
      shape: [2, 3],
      pointers: Float64Array.of(0, 0, 2),
      indices: Uint32Array.of(2, 0),
      data: Int32Array.of(7, 8),
    },
    [
      [0, 0, 0],
      [8, 0, 7],
    ],
  ],
  categories: [
    {
      kind: "categorical",
      dtype: "str",
      shape: [3],
      codes: Int32Array.of(1, -1, 0),
      categories: dense("str", [2], ["cat", "dog"]),
    },
    ["dog", null, "cat"],
  ],
  "a grid of records": [
    {
      kind: "record",
      dtype: "object",
      shape: [2, 1],
      fields: { xy: dense("uint8", [2, 1, 2], Uint8Array.of(1, 2, 3, 4)) },
    },
    [[{ xy: [1, 2] }], [{ xy: [3, 4] }]],
  ],
};

for (const [name, [values, expected]] of Object.entries(CASES)) {
  test(`toList of ${name}`, () => assert.deepEqual(toList(values), expected));
}

test("toList points out a missing await", () => {
  assert.throws(() => toList(Promise.resolve()), { code: "argument", message: /awaited/ });
});
