// distinct, duplicates, within, without, diff and aggregate, with pandas as the reference.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { open, toList } from "deckle";
import { tempDir } from "../support/index.mjs";
import { assertClose, reference } from "../support/plain.mjs";

const folder = tempDir();
const pandas = reference("equal_rows.py", [folder]);
const files = [];
after(() => Promise.all(files.map((file) => file.close())));

async function opened(input, options) {
  files.push(await open(typeof input === "string" ? join(folder, input) : input, options));
  return files.at(-1);
}
const tableOf = async (name, options) => (await opened(name, options)).table();
const csv = (text, name = "rows.csv") => tableOf(new TextEncoder().encode(text), { name });
const rowsOf = async (pending) => [...(await pending.indices())];
const stored = (steps) => JSON.parse(JSON.stringify(steps));

const [first, second] = [await tableOf("first.parquet"), await tableOf("second.parquet")];

test("equal rows are pandas', on flat, ragged, tensor and missing values", async () => {
  const shuffled = await first.select(pandas.order);
  for (const { columns, ...expected } of pandas.comparisons) {
    const found = {
      distinct: await rowsOf(first.distinct(columns)),
      duplicates: await rowsOf(first.duplicates(columns)),
      shuffled: await rowsOf(shuffled.distinct(columns)),
      within: await rowsOf(first.within(second, columns)),
      without: await rowsOf(shuffled.without(second, columns)),
    };
    assert.deepEqual(found, expected, columns.join());
  }
});

test("rows are equal by value, whatever their format and dtype", async () => {
  for (const [name, { columns, within }] of Object.entries(pandas.across)) {
    const other = await tableOf(name, name.endsWith("csv") ? { dates: true } : {});
    assert.ok(within.length > 0 && within.length < first.length, name);
    assert.deepEqual(await rowsOf(first.within(other, columns)), within, name);
  }
});

test("a sparse row equals its dense copy, and its zeros count in figures", async () => {
  const [matrix, dense] = [await tableOf("counts.npz"), await tableOf("counts.npy")];
  const [name] = matrix.columns.map((column) => column.name);
  const renamed = dense.withColumns({ [name]: `\`${dense.columns[0].name}\`` });
  assert.deepEqual(await rowsOf(matrix.duplicates()), pandas.counts.duplicates);
  assert.deepEqual(await rowsOf(matrix.within(renamed)), pandas.counts.within);
  const calls = ["count", "sum", "mean", "std", "min"].map((own) => [own, `${own}(${name})`]);
  const [row] = await matrix.aggregate([], Object.fromEntries(calls)).rows();
  for (const [at, [own]] of calls.entries()) assertClose(row[own], pandas.counts.figures[at], own);
});

test("aggregates are pandas', in order of first appearance", async () => {
  for (const { by, firsts, figures } of pandas.aggregates) {
    const calls = Object.fromEntries(Object.keys(figures).map((call) => [call, call]));
    const result = await first.aggregate(by, calls);
    assert.equal(result.length, firsts.length);
    for (const key of by) {
      assert.deepEqual(
        toList(await result.read(key)),
        toList(await first.select(firsts).read(key)),
      );
    }
    for (const [call, expected] of Object.entries(figures)) {
      for (const [row, value] of toList(await result.read(call)).entries()) {
        assertClose(value, expected[row], `${call} by ${by} in row ${row}`);
      }
    }
  }
});

test("an aggregate is a table like any other, also of no rows or of sorted ones", async () => {
  const byFlag = await first.sort("flag", { descending: true }).aggregate("flag", { n: "count()" });
  assert.deepEqual(toList(await byFlag.read("flag")), [true, false]);
  const again = await (await opened(await byFlag.export({ format: "parquet" }))).table();
  assert.deepEqual(await again.rows(), await byFlag.rows());
  await assert.rejects(byFlag.indices(), { code: "argument", message: /no source rows/ });

  const none = await first.filter("n > 9");
  const figures = { rows: "count()", sum: "sum(n)", mean: "mean(n)", least: "min(word)" };
  assert.deepEqual(await none.aggregate([], figures).rows(), [
    { rows: 0, sum: 0, mean: null, least: null },
  ]);
  assert.deepEqual(await none.aggregate("kind", figures).rows(), []);
});

test("a figure that cannot be taken names its column", async () => {
  const cases = {
    "mean(word)": ["argument", /In "f".*type str/],
    "sum(big)": ["argument", /In "f".*row 0.*too large for int64/],
    "meen(n)": ["not-found", /Did you mean "mean"/],
    "sum(n) / count(n)": ["syntax", /one call/],
    "sum()": ["syntax", /needs a column/],
    "sum(scroe)": ["not-found", /Did you mean "score"/],
  };
  for (const [f, [code, message]] of Object.entries(cases)) {
    await assert.rejects(first.aggregate([], { f }), { code, message }, f);
  }
  await assert.rejects(first.aggregate("n", { n: "count()" }), { message: /Two columns/ });
});

test("a diff by key is pandas' merge, and a dtype alone is no change", async () => {
  const [old, newer] = [await tableOf("old.parquet"), await tableOf("new.parquet")];
  const { columns, cells, ...tables } = await old.diff(newer, { key: "id" });
  const { cells: expected, ...rows } = pandas.diff;
  for (const [name, table] of Object.entries(tables)) {
    assert.deepEqual(await rowsOf(table), rows[name], name);
  }
  const lists = Object.entries(cells).map(([name, list]) => [name, [...list]]);
  assert.deepEqual(Object.fromEntries(lists), expected);
  assert.deepEqual(columns, [
    ...lists.map(([name, list]) => ({ name, change: "values", rows: list.length })),
    { name: "gone", change: "removed", rows: old.length },
    { name: "fresh", change: "added", rows: newer.length },
  ]);
});

test("a diff without a key counts the copies of each row, in any order", async () => {
  const diff = await (await csv("a,b\n1,x\n1,x\n2,y\n3,z\n")).diff(
    csv("b,a\nz,3\nx,1\nz,3\ny,4\n"),
  );
  assert.deepEqual(await rowsOf(diff.removed), [1, 2]);
  assert.deepEqual(await rowsOf(diff.added), [2, 3]);
  assert.deepEqual([diff.changed.length, diff.columns], [0, []]);
});

test("a repeated key and unlike columns are errors that name the column and the row", async () => {
  const [sound, repeated] = [await csv("id,v\na,1\nb,2\n"), await csv("id,v\nb,1\na,2\na,3\n")];
  await assert.rejects(sound.diff(repeated, { key: "id" }), {
    code: "argument",
    message: /rows 1 and 2 of the other table both have "a" in "id"/,
  });
  await assert.rejects(repeated.select([2, 1]).diff(sound, { key: "id" }), {
    message: /rows 2 and 1 of this table/,
  });
  const words = await csv("id,v\na,\nb,two\n");
  const message =
    /"v" cannot be compared.*numbers in this table \(row 0\).*text in the other table \(row 1\)/;
  await assert.rejects(sound.within(words), { code: "argument", message });
  await assert.rejects(sound.diff(words, { key: "id" }), { code: "argument", message });
  assert.equal((await sound.without(words.select(0))).length, 2);
  await assert.rejects(sound.within(csv("id,w\na,1\n")), { message: /other table.*no column "v"/ });
  await assert.rejects(sound.within({}), { code: "argument" });
  await assert.rejects(sound.distinct([]), { code: "argument" });
});

test("each is a step that survives JSON, with no other file at hand", async () => {
  const made = await first
    .duplicates(["n", "word"])
    .without(first.filter("n == 1").distinct("word"), ["n", "word"])
    .within(second.filter("flag"), ["kind", "tags"])
    .distinct(["x", "kind"])
    .aggregate("kind", { rows: "count()", score: "mean(score)" });
  const [, without, within] = made.steps;
  assert.deepEqual(without.tables, [
    {
      path: "/",
      steps: [
        { op: "filter", expression: "n == 1" },
        { op: "distinct", columns: ["word"] },
      ],
    },
  ]);
  assert.equal(within.tables[0].file, "second.parquet");
  assert.deepEqual(await first.apply(stored(made.steps)).rows(), await made.rows());

  const bare = stored(made.steps);
  delete bare[2].tables[0].hashes;
  await assert.rejects(first.apply(bare), { message: /"second.parquet", which is not open/ });
  const again = await first.apply(bare, { files: { "second.parquet": files[1] } });
  assert.deepEqual(again.steps, made.steps);
  bare[2].tables[0].hashes = within.tables[0].hashes.slice(0, -8);
  await assert.rejects(first.apply(bare), { message: /hashes are damaged/ });
});

test("the hashes in a stored step keep their meaning", async () => {
  const row = (x) =>
    `{"n":9007199254740993,"x":${x},"word":"ä","text":"longer than sixteen bytes","when":"2024-03-01","bytes":[1,255],"mixed":[[0.5],[],null],"pose":{"yaw":1},"none":null}`;
  const bytes = new TextEncoder().encode([0.2, 0.1].map(row).join("\n"));
  const table = await tableOf(bytes, { name: "rows.jsonl", dates: true });
  const hashes =
    "1.W1sibiIsIm51bWJlcnMiLDBdLFsieCIsIm51bWJlcnMiLDBdLFsid29yZCIsInRleHQiLDBdLFsidGV4dCIsInRleHQiLDBdLFsid2hlbiIsInRpbWVzIiwwXSxbImJ5dGVzIiwibGlzdHMgb2YgbnVtYmVycyIsMF0sWyJtaXhlZCIsImxpc3RzIG9mIGxpc3RzIG9mIG51bWJlcnMiLDBdLFsicG9zZSIsInJlY29yZHMiLDBdLFsibm9uZSIsIm51bWJlcnMiLG51bGxdXQ==.MVW9oCm4ATkNmIpQlIMK6g==";
  const tables = [{ file: "gone.jsonl", path: "/", steps: [], hashes }];
  assert.deepEqual(await rowsOf(table.apply([{ op: "within", tables }])), [1]);
});
