// Changed rows in their source's spelling, beside rows that keep their bytes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { opened } from "../support/tables.mjs";

async function written(text, options, change) {
  const table = await (await opened(new TextEncoder().encode(text), options)).table();
  const warnings = [];
  const onWarning = ({ code }) => warnings.push(code);
  const blob = await (await change(table)).export({ asSource: true, onWarning });
  return warnings.length ? [await blob.text(), ...warnings] : blob.text();
}

const CASES = [
  [
    "a dialect",
    'n;x;word\r\n01;1,50;"a"\r\n2;2,50;"b"\r\n3;+3,0;c',
    { dtypes: { n: "int64" } },
    (table) => table.edit(1, { x: 0.25, word: "b;c" }),
    'n;x;word\r\n01;1,50;"a"\r\n2;0,25;"b;c"\r\n3;+3,0;c',
  ],
  [
    "a column that an expression changes in one row",
    "x,y\n1.50,a\n2.50,b\n",
    {},
    (table) => table.withColumns({ x: "x * (x < 2)", z: [1, null] }),
    "x,y,z\n1.50,a,1\n0.0,b,\n",
  ],
  [
    "a row that is chosen twice",
    "1.0,2\n3.0,4\n",
    { header: false },
    (table) => table.select([1, 1]).edit(0, { [table.columns[1].name]: 5 }),
    "3.0,5\n3.0,4\n",
  ],
  [
    "dates and words for missing values",
    "day,n\n31/01/2024 10:00,1\n01/02/2024 11:00,2\n",
    { dates: true, missing: ["?"] },
    (table) => table.edit(1, { day: "2025-03-04T05:06", n: null }),
    "day,n\n31/01/2024 10:00,1\n04/03/2025 05:06,?\n",
  ],
  [
    "JSON Lines",
    '{"a": 1.50, "b": {"c": 1}}\n{"a": 2.50}\n{"a": 3}\n',
    {},
    (table) => table.edit(1, { b: { c: 7 } }),
    '{"a": 1.50, "b": {"c": 1}}\n{"a":2.50,"b":{"c":7}}\n{"a": 3}\n',
  ],
  [
    "a JSON array within an object",
    '{"v": 1, "rows": [{"a": 1}, {"a": 2}]}',
    { rowsKey: "rows" },
    (table) => table.edit(0, { a: 9 }),
    '{"v": 1, "rows": [{"a":9}, {"a": 2}]}',
  ],
  [
    "a JSON array of numbers",
    "[1, 2.0, 3]",
    {},
    (table) => table.edit(2, { [table.columns[0].name]: 4 }),
    "[1, 2.0, 4.0]",
  ],
  [
    "JSON by columns",
    '{"a":{"x":1.0,"y":2.0},"b":{"x":"p","y":"q"}}',
    { orient: "columns" },
    (table) => table.edit(0, { b: "r" }),
    '{"a":{"x":1.0,"y":2.0},"b":{"x":"r","y":"q"}}',
  ],
  [
    "JSON whose labels were changed",
    '{"a":{"x":1,"y":2}}',
    { orient: "columns" },
    (table) => table.edit(0, { index: "y" }),
    ['[\n{"index":"y","a":1},\n{"index":"y","a":2}\n]\n', "spelling-changed"],
  ],
];

for (const [what, source, options, change, expected] of CASES) {
  test(`an export as the source keeps ${what}`, async () => {
    assert.deepEqual(await written(source, options, change), expected);
  });
}
