// The page's edits stay on their rows whatever is done to the other steps, and typed values are exact.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, toList } from "deckle";
import { importFromPage } from "../support/page.mjs";
import { seeded } from "../support/seeded.mjs";

const page = await importFromPage(
  ...["anchors", "chain", "changes", "edited", "rows", "steps"].map((name) => `state/${name}`),
  "text/typed",
);

const ROWS = 40;
const records = Array.from({ length: ROWS }, (_, id) => ({
  id,
  score: (id * 17) % 23,
  label: id % 3,
  tags: [100 * id, 100 * id + 1],
}));
const lines = records.map((record) => JSON.stringify(record)).join("\n");

/** A view of the records, which changes as the page's does. */
async function viewer(t, steps = []) {
  const file = await open(new TextEncoder().encode(lines), { name: "records.jsonl" });
  t.after(() => file.close());
  const { editedRows } = page.createEdited();
  const build = (steps, from) => page.buildChain(file, { path: "/", steps }, from, {});
  const state = {
    shown: await build(steps, null),
    async change(how) {
      const old = state.shown;
      const rowsOf = (edit) => editedRows(old, edit, {});
      const outcome = await page.anchor(old, how(old.view.steps), { build, rowsOf, call: {} });
      page.closeChain(old.chain, outcome.shown.chain);
      state.shown = outcome.shown;
      return outcome;
    },
    read: async (column) => toList(await state.shown.table.read(column)),
  };
  return state;
}

const filter = (expression) => ({ op: "filter", expression });
const without = (at) => (steps) => steps.toSpliced(at, 1);

test("any sequence of the page's actions leaves each edit on the rows that it was made on", async (t) => {
  for (let seed = 1; seed <= 12; seed++) {
    const below = seeded(seed);
    const view = await viewer(t);
    const expected = structuredClone(records);
    const choosers = [
      () => filter(`id % ${2 + below(4)} != 1`),
      () => filter(`score > ${below(8)}`),
      () => ({ op: "pick", rows: `${below(3)}::${1 + below(2)}` }),
      () => ({ op: "distinct", columns: ["score"] }),
      () => ({ op: "duplicates", columns: ["label"] }),
      () => ({ op: "split", side: "train", validation: 0.2, shuffle: true, seed: below(9) }),
    ];
    const chooser = () => choosers[below(choosers.length - (view.shown.table.length < 5))]();

    async function edit() {
      const ids = await view.read("id");
      const positions = [...ids.keys()].filter(() => below(5) === 0);
      const [column, value] = [["score", "label"][below(2)], 50 + below(3)];
      if (!positions.length) return;
      await view.change((steps) => page.withEdit(steps, page.runsOf(positions), column, value));
      for (const position of positions) expected[ids[position]][column] = value;
      assert.deepEqual(await view.read("id"), ids, "an edit moves no row");
    }
    async function replaceChooser(...others) {
      const places = view.shown.view.steps.flatMap((step, at) =>
        page.choosesRows(step) ? at : [],
      );
      const at = places[below(places.length || 1)];
      return at !== undefined && view.change((steps) => steps.toSpliced(at, 1, ...others));
    }
    const actions = [
      edit,
      edit,
      () => view.change((steps) => [...steps, chooser()]),
      () => view.change((steps) => page.withNextSort(steps, ["score", "id"][below(2)])),
      () => view.change((steps) => page.withTypedRows(steps, `${below(10)}:${25 + below(15)}`)),
      () => replaceChooser(),
      () => replaceChooser(filter(`id % 5 != ${below(5)}`)),
    ];

    for (let turn = 0; turn < 25; turn++) {
      const outcome = await actions[below(actions.length)]().catch((error) => {
        // A split of too few rows is refused, and changes nothing.
        assert.match(error.message, /The split step failed/);
      });
      assert.deepEqual(outcome?.lost ?? [], []);
      const rows = await view.shown.table.rows();
      const steps = JSON.stringify(view.shown.view.steps);
      assert.deepEqual(
        rows,
        rows.map(({ id }) => expected[id]),
        `seed ${seed}: ${steps}`,
      );
    }
    await view.change(page.firstChanges);
    assert.deepEqual(await view.shown.table.rows(), expected, `seed ${seed}`);
  }
});

test("repeated edits merge into one step for each value", () => {
  let steps = [];
  for (let row = 0; row < 300; row++)
    steps = page.withEdit(steps, [[row, row + 1]], "y", row < 200);
  steps = page.withEdit(steps, [[190, 300]], "y", null);
  assert.deepEqual(steps, [
    { op: "edit", rows: "0:190", values: { y: true } },
    { op: "edit", rows: "190:300", values: { y: null } },
  ]);
});

test("merging does not overrule an edit that a link put in between", async (t) => {
  const view = await viewer(t, [
    { op: "edit", rows: "0:2", values: { score: 77 } },
    { op: "edit", rows: "1", values: { score: 88, label: 9 } },
  ]);
  await view.change((steps) => page.withEdit(steps, [[2, 3]], "score", 77));
  assert.deepEqual((await view.read("score")).slice(0, 3), [77, 88, 77]);
});

test("an edit of items follows them, and is reported once they have gone", async (t) => {
  const items = { op: "items", column: "tags" };
  const edit = { op: "edit", rows: "1", values: { tags: -1 } };
  const view = await viewer(t, [filter("id >= 2"), items, edit]);
  assert.deepEqual((await view.change(without(0))).lost, []);
  assert.deepEqual((await view.read("tags")).slice(0, 7), [0, 1, 100, 101, 200, -1, 300]);
  assert.equal((await view.change((steps) => [filter("id != 2"), ...steps])).lost.length, 1);
  assert.ok(!(await view.read("tags")).includes(-1));

  const other = await viewer(t, [items, edit]);
  assert.deepEqual((await other.change(without(0))).lost, [edit]);
});

test("a value for each row, an edit of groups and one of a removed column are never moved", async (t) => {
  const listed = { op: "withColumns", columns: { rank: records.map(({ id }) => id) } };
  const sort = { op: "sort", column: "score", descending: false };
  const view = await viewer(t, [sort, listed]);
  await view.change((steps) => page.withTypedRows(page.withNextSort(steps, "id"), "0, 1"));
  assert.deepEqual(view.shown.view.steps.slice(0, 2), [sort, listed]);
  assert.deepEqual((await view.change(without(0))).lost, [listed]);

  const edit = { op: "edit", rows: "0", values: { n: 0 } };
  const counts = { op: "aggregate", by: ["label"], columns: { n: "count()" } };
  for (const steps of [
    [sort, counts, edit],
    [{ op: "withColumns", columns: { n: "id" } }, edit],
  ]) {
    assert.deepEqual((await (await viewer(t, steps)).change(without(0))).lost, [edit]);
  }
});

test("numbers are read as people type them, and exactly", () => {
  const read = (dtype) => (text) => page.parseNumber(text, dtype);
  assert.deepEqual(
    ["1,234", " +7 ", "−5", "1 000 000", "1_000", "1e3", "5.0", "-0", "2.5", "0.05e2"].map(
      read("int64"),
    ),
    [1234, 7, -5, 1e6, 1000, 1000, 5, 0, 2.5, 5],
  );
  for (const text of ["9007199254740993", "9,007,199,254,740,993.0", "9.007199254740993e15"]) {
    assert.deepEqual(read("uint64")(text), { $number: "9007199254740993" });
  }
  assert.deepEqual(
    ["1,234.5", "2,5", "0,125", "1 234,5", ".5", "1,234,567", "1,2345", "NaN", "-inf", "-0"].map(
      read("float32"),
    ),
    [
      1234.5,
      2.5,
      0.125,
      1234.5,
      0.5,
      1234567,
      1.2345,
      { $number: "NaN" },
      { $number: "-Infinity" },
      { $number: "-0" },
    ],
  );
  for (const text of [
    "1,234",
    "1.234,5",
    "1,23,4",
    "1 2",
    "12abc",
    "0x10",
    ".",
    "1e999",
    "1e-999",
    "constructor",
  ]) {
    assert.throws(() => read("float64")(text), /could be|not a number|beyond the range/, text);
  }
  assert.throws(() => read("int64")("9007199254740993.5"), /not a whole number/);
});

test("JSON keeps long integers, NaN and text that looks like them", () => {
  const value = { id: 2n ** 63n - 1n, x: [Number.NaN, 0.5], text: 'a "12345678901234567890" NaN' };
  assert.deepEqual(page.parseJson(page.spellJson(value, { dtype: "object" }), "object"), {
    id: { $number: "9223372036854775807" },
    x: [{ $number: "NaN" }, 0.5],
    text: value.text,
  });
  assert.throws(() => page.parseJson("[1, 2", "int64"), /not JSON/);
});

test("a class is typed by its name or its number, unless the two could be confused", () => {
  const type = { dtype: "int64", meaning: { kind: "class", names: ["1", "2", "dog"] } };
  assert.deepEqual(
    ["dog", "2 (1)", "0"].map((text) => page.parseElement(text, type)),
    ["dog", 1, 0],
  );
  assert.throws(() => page.parseElement("1", type), /also the name of 0/);
});
