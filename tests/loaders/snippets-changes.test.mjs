// "Copy as Python" after the steps that change, compare and aggregate rows.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { python, root, tempDir } from "../support/index.mjs";
import { Cases } from "./snippets/cases.mjs";
import { COMPUTED, FIGURES, named, TRANSLATED } from "./snippets/expressions.mjs";

const folder = tempDir();
python(join(root, "tests/loaders/snippets/changes.py"), [folder]);

/** The sets of columns that each file has. */
const FILES = {
  "flat.csv": ["flat", "words"],
  shards: ["flat"],
  "frame.pkl": ["flat", "words"],
  "nested.jsonl": ["flat", "nested"],
  "nested.parquet": ["flat", "words", "nested"],
  "arrays.h5": ["arrays"],
  "arrays.pkl": ["arrays"],
  "cells.h5ad": ["flat", "cells"],
};

const pick = (rows) => ({ op: "pick", rows });
const edit = (rows, values) => ({ op: "edit", rows, values });
const withColumns = (columns) => ({ op: "withColumns", columns });
const aggregate = (by, columns) => ({ op: "aggregate", by, columns });
const groupBy = (column) => ({ op: "groupBy", column });
const sort = (column) => ({ op: "sort", column, descending: true });
const ITEMS = { op: "items" };
/** Out of order, and with a row twice. */
const MIXED = pick("39:9:-1, :8, 12");

// One Python process runs every snippet, in the last test.
const cases = new Cases();

/** Makes the snippets of some chains of steps, each of which must fit and get one. */
async function add(file, chains) {
  const before = cases.made.length;
  await cases.add(join(folder, file), { at: "/", chains: () => chains });
  assert.deepEqual([...cases.unfit.splice(0), ...cases.refusals.splice(0)], []);
  return cases.made.slice(before);
}

async function addEverywhere(chainsBySet) {
  const made = [];
  for (const [file, sets] of Object.entries(FILES)) {
    made.push(
      ...(await add(
        file,
        sets.flatMap((set) => chainsBySet(set) ?? []),
      )),
    );
  }
  return made;
}

const pasted = (made) => made.flatMap(({ code }) => code.match(/^# .* deckle computed .*/gm) ?? []);

test("expressions become pandas and NumPy", async () => {
  // Files differ only in how their columns are read and set, so all but the first get a part.
  const turns = {};
  const made = await addEverywhere((set) => {
    const turn = turns[set] ?? 0;
    turns[set] = turn + 1;
    const some = TRANSLATED[set].filter((_, k) => !turn || k % 4 === turn % 4);
    return [[MIXED, withColumns(named(some))]];
  });
  assert.deepEqual(pasted(made), []);
});

test("where pandas would differ, the script has the values, and says so", async () => {
  const made = await addEverywhere((set) => [[withColumns(named(COMPUTED[set])), MIXED]]);
  const count = Object.values(FILES).flatMap((sets) => sets.flatMap((set) => COMPUTED[set])).length;
  assert.equal(pasted(made).length, count);
  assert.ok(made.every(({ remarks }) => remarks.some((remark) => /has the values/.test(remark))));
});

test("figures become a groupby", async () => {
  const keys = { arrays: [["single"], ["pixels[0]"]], nested: [["kind"], ["tags"], ["messages"]] };
  const made = await addEverywhere((set) =>
    [[], ...(keys[set] ?? [["kind"], ["ok", "x"]])].map((by) => [
      MIXED,
      aggregate(by, named(FIGURES[set])),
    ]),
  );
  assert.deepEqual(pasted(made), []);
  for (const file of ["flat.csv", "frame.pkl", "nested.parquet"]) {
    await add(file, [
      [aggregate(["when", "big"], { first: "min(when)", n: "count()" }), sort("n"), pick("::2")],
      [pick("0:0"), aggregate([], { n: "count()", sum: "sum(n)", most: "max(x)" })],
      [pick("0:0"), aggregate(["kind"], { n: "count()", sum: "sum(n)" })],
    ]);
  }
  await add("nested.parquet", [
    [aggregate(["price"], { n: "count()" }), withColumns({ t: "price * 2" })],
  ]);
});

test("given values are pasted, for the rows that are left", async () => {
  const nan = { $number: "NaN" };
  const dense = (dtype, data) => ({ kind: "dense", dtype, shape: [4], data });
  const given = withColumns({
    ints: [1, null, { $number: "1152921504606846977" }, -4],
    floats: [0.1, nan, { $number: "-Infinity" }, 1e300],
    flags: [true, null, false, true],
    texts: ["a", null, "", "NA"],
    lists: [[1], [], null, [2, null]],
    pairs: [
      [1, 2],
      [3, 4],
      [5, 6],
      [7, 8],
    ],
    records: [{ a: 1 }, { a: null }, null, { a: 3 }],
    times: dense("datetime64[ms]", [0, 1, 1_700_000_000_123, { $number: `${-(2n ** 63n)}` }]),
    singles: dense("float32", [0.1, 2, nan, 4]),
    blobs: [{ $bytes: "AP8=" }, null, { $bytes: "" }, { $bytes: "YQ==" }],
  });
  const flat = withColumns({ n: [4, 3, null, 1], next: "n + 1" });
  await addEverywhere((set) =>
    set === "flat" || set === "arrays"
      ? [given, flat].map((step) => [pick("9, 2, 30, 5"), step, pick("3:0:-1, 1, 0")])
      : [],
  );
});

test("cells are edited, and parts of them", async () => {
  const edits = {
    flat: [
      [edit("3, 20:24", { kind: "owl", n: -7, x: 0.3, ok: false }), edit("21", { kind: "cat" })],
      [edit("::3", { kind: null, n: null, big: null, x: { $number: "NaN" }, ok: null })],
      [withColumns({ up: "x > 0", own: "kind" }), edit("20", { up: null, own: "owl" })],
    ],
    nested: [
      [edit("1, 22", { tags: ["z"], scores: null, messages: [{ role: "a", content: "b" }] })],
      [
        edit("2, 3, 22", { counts: [9, 8] }),
        edit("2, 22", { "counts[0]": 1 }),
        { ...ITEMS, column: "counts" },
      ],
    ],
    arrays: [
      [edit("4, 30", { small: -128, single: 0.3, pos: [1, 2, 3] })],
      [edit("4, 30", { "pos[1]": 0.1, small: null, pixels: null })],
    ],
    cells: [
      [edit("4, 30", { X: [0, 1, 0, 2], "obsm/pos": [1, 2, 3], small: null })],
      [edit("4, 30", { g2: 9, _index: "other" }), { ...ITEMS, column: "X" }],
    ],
  };
  await addEverywhere((set) => edits[set]?.map((steps) => [...steps, MIXED]));
  for (const file of ["flat.csv", "frame.pkl", "nested.parquet"]) {
    await add(file, [[edit("1", { when: "2025-07-01" }), edit("2", { when: null })]]);
  }
  await add("nested.parquet", [[edit("1", { price: 1 })]]);
});

test("a class is set and compared by its name", async () => {
  const meaning = { kind: "class", names: ["none", "one", "two"] };
  const classes = [
    withColumns({ label: "abs(n) % 3" }),
    { op: "withMeaning", column: "label", meaning },
  ];
  const relabel = withColumns({
    label: "where(label == 'two', 'one', label)",
    is: "label in ['one']",
  });
  const made = await add("flat.csv", [[...classes, edit("0:5", { label: "two" }), relabel]]);
  assert.deepEqual(pasted(made), []);
});

test("rows are compared with one another, and with other tables", async () => {
  const tables = [{ path: "/", steps: [pick(":9")] }];
  for (const file of ["flat.csv", "nested.jsonl", "nested.parquet", "cells.h5ad"]) {
    const columns = file.endsWith("h5ad") ? ["obs/kind", "obs/ok"] : ["kind", "ok"];
    await add(file, [
      [{ op: "distinct", columns }],
      [MIXED, { op: "duplicates" }],
      [edit("20", { kind: "owl" }), { op: "within", tables, columns }],
      [{ op: "without", tables }, withColumns({ next: "n + 1" })],
    ]);
  }
});

test("changes go with groups, items and figures, in any order", async () => {
  const counted = aggregate(["kind", "ok"], { rows: "count()" });
  await add("nested.parquet", [
    [
      withColumns({ up: "x > 0" }),
      groupBy("up"),
      withColumns({ total: "sum(n)" }),
      sort("total"),
      ITEMS,
    ],
    [groupBy("kind"), sort("size"), edit("0", { kind: "owl" }), pick("::-1"), ITEMS, pick("::3")],
    [MIXED, { ...ITEMS, column: "counts" }, withColumns({ group: "group + counts" }), pick("::-2")],
    [{ ...ITEMS, column: "tags" }, edit("5", { tags: "z" }), aggregate(["tags"], { n: "count()" })],
    [
      counted,
      sort("rows"),
      edit("0", { rows: 0 }),
      withColumns({ half: "rows / 2" }),
      pick("::-1"),
    ],
    [counted, sort("rows"), groupBy("ok"), pick("::-1"), ITEMS],
    [counted, pick("1:"), aggregate(["ok"], { most: "max(rows)" })],
    [pick("0:0"), withColumns({ next: "n + 1", twice: "scores * 2" })],
  ]);
});

test("an h5ad stays an AnnData, and a CSV's snippet is plain pandas", async () => {
  const steps = [edit("3", { kind: "owl" }), withColumns({ "~score": "log(x + 1)" })];
  const [cells] = await add("cells.h5ad", [[withColumns({ X: "X * 2" }), ...steps]]);
  assert.match(cells.code, /^subset\.X = .*^subset\.obs\["~score"\] = [^\n]*\n$/ms);
  const [{ code }] = await add("flat.csv", [steps]);
  assert.ok(code.includes('\nsubset.loc[changed, "kind"] = "owl"\n'));
  assert.ok(code.endsWith('\nsubset["~score"] = np.log(subset["x"] + 1)\n'));
});

test("text from a step stays text", async () => {
  const text = `"'\\\n\r\u2028\u202e{0} # """\nraise SystemExit`;
  const quoted = JSON.stringify(text);
  const columns = { [text]: `kind + ${quoted}`, pasted: `contains(${quoted},\nkind)` };
  const figures = { [`${text}.`]: `max(\`${text}\`)` };
  for (const file of ["flat.csv", "nested.jsonl", "nested.parquet", "cells.h5ad"]) {
    const steps = [edit("1", { kind: text }), withColumns(columns)];
    const made = await add(file, [steps, [...steps, aggregate([text], figures)]]);
    for (const { code } of made) assert.doesNotMatch(code, /^raise|[\r\u2028\u202e]/m);
  }
});

test("copies of a row may differ, until rows are chosen again", async () => {
  const apart = [pick("5, 5, 6"), edit("1", { n: 99 }), withColumns({ given: [1, 2, 3] })];
  await add("flat.csv", [apart, [pick("5, 5, 6"), edit(":2", { n: 99 }), sort("n")]]);
  await cases.add(join(folder, "flat.csv"), { chains: () => [[...apart, sort("n")]] });
  assert.match(cases.refusals.pop(), /Copies of one row were given different values of “n”/);
});

test("values that are too many to paste come from a file", async () => {
  const rows = Array.from({ length: 40 }, (_, row) => Array(200).fill(row / 8));
  rows[3][0] = { $number: "Infinity" };
  const [{ companions }] = await add("flat.csv", [[withColumns({ wide: rows })]]);
  assert.match(companions.map(({ name }) => name).join(), /^values-\w+\.json$/);
});

test("each of these snippets gives its table", () => {
  assert.ok(cases.made.length > 100);
  assert.equal(cases.faults().join("\n"), "");
});
