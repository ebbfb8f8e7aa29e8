import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "deckle";
import { fixture } from "../support/index.mjs";
import { seeded } from "../support/seeded.mjs";

/** Ten rows, in which `n` is the row's number. */
async function tenRows(t) {
  const lines = Array.from({ length: 10 }, (_, n) => `${n},${"abc"[n % 3]}\n`);
  const file = await open(new TextEncoder().encode(`n,letter\n${lines.join("")}`));
  t.after(() => file.close());
  return file.table();
}

const numbersOf = async (table) => (await table.rows()).map(({ n }) => n);

/** Each way to derive a table, with random arguments that may or may not suit it. */
function derivations(table, random) {
  const oneOf = (choices) => choices[random(choices.length)];
  const perhaps = (value) => oneOf([value, undefined]);
  const column = () => oneOf(table.columns)?.name;
  const row = () => random(2 * table.length) - table.length;
  const rows = () => Array.from({ length: random(40) }, row);
  const seed = () => oneOf([undefined, random(2 ** 32), 2n ** 60n + BigInt(random(9))]);
  const bound = () => oneOf([undefined, null, row(), Infinity, -1e30]);
  const split = () => ({
    validation: perhaps((1 + random(8)) / 10),
    shuffle: perhaps(oneOf([true, false])),
    seed: seed(),
    stratify: perhaps(column()),
    groups: perhaps(column()),
  });
  const sample = () => ({
    samplesPerLabel: perhaps(1 + random(3)),
    withReplacement: perhaps(true),
    seed: seed(),
  });
  return {
    number: () => table.select(row()),
    list: () => table.select(oneOf([rows(), Int32Array.from(rows()), rows().map(BigInt)])),
    mask: () => table.select(Array.from({ length: table.length }, () => random(4) > 0)),
    slice: () => table.select({ start: bound(), stop: bound(), step: perhaps(random(7) - 3) }),
    numbered: () => table.apply([{ op: "select", rows: `${random(5)}:, ::-2` }]),
    filter: () => table.filter(oneOf(["size > 2", "label != 'music'", "pos[0] > 1"])),
    sort: () => table.sort(column(), { descending: perhaps(true) }),
    extract: () => table.extract(oneOf([column(), [column(), column()]])),
    groupBy: () => table.groupBy(column()),
    items: () => table.items(perhaps(column()), { labels: perhaps(true) }),
    keepLabels: () => table.keepLabels("X", [`G${random(9)}`, "CD3E"]),
    labels: () => table.labels("X"),
    children: () => table.children(),
    parents: () => table.parents(),
    split: async () => oneOf(await table.split(split())),
    sample: () => table.sampleByLabel(column(), sample()),
  };
}

async function contents(table) {
  const { path, layout, length, columns, mainColumn, steps } = table;
  const indices = layout === "groups" ? null : await table.indices();
  return {
    path,
    layout,
    length,
    columns,
    mainColumn,
    steps,
    indices,
    rows: await table.rows(0, 20),
  };
}

test("seeded chains of every method are repeated by their steps, through JSON", async () => {
  const random = seeded(7);
  const used = new Set();
  const starts = [
    ["samples/sentences.jsonl", "/"],
    ["samples/csr_data.h5", "/"],
    ["samples/nag_v3.h5", "/level_1"],
    ["faults/genes.h5ad", "/"],
  ];
  for (const [name, path] of starts) {
    const file = await open(fixture(name));
    const first = await file.table(path);
    for (let chain = 0; chain < 30; chain++) {
      let table = first;
      for (let attempt = 0; attempt < 8; attempt++) {
        const ways = Object.entries(derivations(table, random));
        const [way, derive] = ways[random(ways.length)];
        try {
          table = await derive();
          used.add(way);
        } catch (error) {
          assert.match(error.code, /^(argument|index|not-found|syntax)$/, error.message);
        }
      }
      const saved = JSON.stringify(table.steps);
      const again = await file.table(path).apply(JSON.parse(saved));
      assert.deepEqual(await contents(again), await contents(table), `${name}: ${saved}`);
    }
    await file.close();
  }
  assert.deepEqual([...used].sort(), Object.keys(derivations({}, random)).sort());
});

test("steps are frozen, spell out defaults, and share nothing with the caller", async (t) => {
  const table = await tenRows(t);
  const index = [3, 4, 5, -1, 0, 9];
  const columns = ["n"];
  const chosen = await table.select(index).apply([{ op: "extract", columns }]);
  index[0] = 8;
  columns.push("letter");
  const [, validation] = await chosen.split({ seed: 5 });
  assert.deepEqual(table.steps, []);
  assert.deepEqual(validation.steps, [
    { op: "pick", rows: "3:6, -1, 0, 9" },
    { op: "extract", columns: ["n"] },
    { op: "split", side: "validation", validation: 0.2, shuffle: true, seed: 5 },
  ]);
  const { steps } = validation;
  assert.ok([steps, ...steps, steps[1].columns].every(Object.isFrozen));
});

test("pick takes positions, and select the numbers that rows have in the file", async (t) => {
  const table = await tenRows(t);
  const shown = await table.select([8, 2, 5, 2, 7]);
  const cases = [
    [table, "pick", "[1, 3 : 6; -1] (::-4)", [1, 3, 4, 5, 9, 9, 5, 1]],
    [table, "select", "7:99999999999999999999", [7, 8, 9]],
    [table, "pick", "", []],
    [shown, "pick", "0, 2", [8, 5]],
    [shown, "select", "5, 2, -1", [5, 2, 7]],
    [shown, "select", "2:8", [2, 5, 2, 7]],
    [shown, "select", "::-3", [2, 5, 2, 8]],
    [shown, "select", "-2:, 3:5", [8, 7]],
  ];
  for (const [from, op, rows, expected] of cases) {
    assert.deepEqual(await numbersOf(from.apply([{ op, rows }])), expected, `${op} ${rows}`);
  }
  const groups = table.groupBy("letter").select([2, 1]);
  assert.equal((await groups.apply([{ op: "select", rows: "0" }]).rows())[0].letter, "c");
});

test("a bad step is an argument error that says which and why", async (t) => {
  const table = await tenRows(t);
  const split = { op: "split", side: "train", validation: 0.2, shuffle: false, seed: 0 };
  const faults = [
    [null, /must be an object/],
    [() => {}, /plain objects/],
    [{}, /needs the field "op"/],
    [{ op: "shuffle" }, /no op "shuffle"/],
    [{ op: "sort", column: "n" }, /needs the field "descending"/],
    [{ op: "items", colum: "n" }, /field "colum", but takes only: op, column/],
    [{ op: "pick", rows: [1] }, /"rows" must be a string/],
    [{ op: "pick", rows: "1, +2" }, /"\+2" is not a row/],
    [{ op: "pick", rows: "1:2:3:4" }, /is not a row/],
    [{ op: "pick", rows: "::0" }, /step of "::0" is zero/],
    [{ op: "pick", rows: "1, 70" }, /70 is out of range/],
    [{ op: "select", rows: "0" }, /Row 0 is not among the rows/],
    [{ op: "filter", expression: "n >" }, /\(filter\)/],
    [{ op: "groupBy", column: "leter" }, /Did you mean "letter"/],
    [{ ...split, side: "dev" }, /"side" must be/],
    [{ ...split, side: "test" }, /needs the field "test"/],
    [{ ...split, seed: -1 }, /"seed" must be a whole number/],
  ];
  for (const [step, why] of faults) {
    const applied = table.apply([{ op: "pick", rows: "1:" }, step]);
    await assert.rejects(applied, { code: "argument", message: /^Step 2 of 2 / });
    await assert.rejects(applied, { message: why });
  }
  await assert.rejects(table.apply(split), { code: "argument", message: /must be an array/ });
});

test("ten thousand steps overflow no stack", async (t) => {
  const table = await tenRows(t);
  const round = [
    { op: "groupBy", column: "letter" },
    { op: "items" },
    { op: "extract", columns: ["n", "letter"] },
    { op: "pick", rows: "::-1" },
  ];
  const regrouped = await table.apply(Array(2500).fill(round).flat());
  assert.deepEqual([...(await regrouped.indices())], await numbersOf(regrouped));
  assert.equal((await (await regrouped.export()).text()).split("\n").length, 12);
  await regrouped.close();

  let chained = table;
  for (let step = 0; step < 10_001; step++) chained = await chained.select({ step: -1 });
  assert.equal(chained.steps.length, 10_001);
  assert.deepEqual(await numbersOf(table.apply(chained.steps)), [9, 8, 7, 6, 5, 4, 3, 2, 1, 0]);

  await assert.rejects(table.apply(Array(10_000).fill(round[0])), { code: "limit" });
});
