// New columns and edits. Their exports are in tests/loaders/changes.test.mjs.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { toList } from "deckle";
import { fixture, tempDir } from "../support/index.mjs";
import { reference } from "../support/plain.mjs";
import { seeded } from "../support/seeded.mjs";
import { opened } from "../support/tables.mjs";

const folder = tempDir();
reference("changes.py", ["write", join(folder, "frame.parquet")]);
const frame = await (await opened(join(folder, "frame.parquet"))).table();
const groups = await (await opened(fixture("samples/csr_data.h5"))).table();
const cells = await (await opened(fixture("faults/genes.h5ad"))).table();

const list = async (table, name) => toList(await table.read(name));
const count = (length, value = (k) => k) => Array.from({ length }, (_, k) => value(k));
const replayed = (base, table) => base.apply(JSON.parse(JSON.stringify(table.steps)));
const dense = (dtype, data, shape = [data.length]) => ({ kind: "dense", dtype, shape, data });

async function columnsOf(table) {
  const read = async ({ name }) => [name, await list(table, name)];
  return Object.fromEntries(await Promise.all(table.columns.map(read)));
}

function randomCall(length, random) {
  const oneOf = (choices) => choices[random(choices.length)];
  const orNull = (value) => (random(5) ? value : null);
  const rows = (most) => count(1 + random(most), () => random(2 * length) - length);
  const numbers = (size) => count(size, () => random(9));
  const cell = {
    small: () => orNull(random(256)),
    score: () => random(80) / 4,
    text: () => orNull(`é${random(9)}`),
    kind: () => orNull(oneOf([..."abxy"])),
    tags: () => orNull(numbers(random(5))),
    pos: () => numbers(3),
    "pos[1]": () => random(9),
    pose: () => ({ yaw: random(9), side: "m" }),
    "pose.yaw": () => random(9),
  };
  const column = (name) => count(length, cell[name]);
  const entry = () => [oneOf(Object.keys(cell))].map((name) => [name, cell[name]()])[0];
  const edit = () => ["edit", rows(12), Object.fromEntries([entry(), entry()])];
  return oneOf([
    () => ["select", rows(60)],
    () => ["filter", `n % 7 != ${random(7)}`],
    () => ["sort", "score"],
    () => ["withColumns", { twice: "score * 2", score: "twice - n" }],
    () => ["withColumns", { note: column("text"), extra: column(oneOf(["tags", "pos", "small"])) }],
    () => ["withColumns", { pos: column("pos"), tags: column("tags") }],
    edit,
    edit,
    edit,
  ])();
}

test("seeded chains of changes give what pandas gives, and their steps give it again", async () => {
  const [random, chains, tables] = [seeded(16), [], []];
  for (let round = 0; round < 60; round++) {
    let table = frame;
    const chain = [];
    while (chain.length < 10 && table.length > 0) {
      const [method, ...args] = randomCall(table.length, random);
      table = await table[method](...args);
      chain.push([method, ...args]);
    }
    chains.push(chain);
    tables.push(table);
  }
  writeFileSync(join(folder, "chains.json"), JSON.stringify(chains));
  const expected = reference("changes.py", ["take", join(folder, "chains.json")]);
  for (const [round, table] of tables.entries()) {
    const [read, chain] = [await columnsOf(table), JSON.stringify(chains[round])];
    assert.deepEqual(Object.entries(read), Object.entries(expected[round]), chain);
    assert.deepEqual([...(await table.indices())], read.n, chain);
    assert.deepEqual(await columnsOf(await replayed(frame, table)), read, chain);
  }
});

test("every kind of data survives JSON, with its dtype", async () => {
  const two = await frame.select([0, 1]);
  const columns = {
    odd: [Number.NaN, -0],
    far: new Float32Array([Infinity, -Infinity]),
    big: [2n ** 63n + 1n, null],
    small: new Uint8Array([1, 2]),
    wide: new BigInt64Array([-(2n ** 63n), 3n]),
    bytes: [new Uint8Array([97]), new Uint8Array(20_000).fill(255)],
    flags: [true, null],
    nested: [{ a: [1, null], b: "x" }, null],
    half: dense("float16", new Float32Array([0.5, Number.NaN])),
    complex: dense("complex64", new Float32Array([1, 2, 3, 4]), [2]),
    time: dense("datetime64[s]", new BigInt64Array([5n, -(2n ** 63n)])),
    blobs: dense("bytes", [new Uint8Array([0]), new Uint8Array()]),
    sparse: await cells.select([0, 1]).read("X"),
    ...Object.fromEntries(
      await Promise.all(
        ["kind", "tags", "pos", "pose", "small", "text"].map(async (name) => [
          `${name}2`,
          await frame.select([5, 3]).read(name),
        ]),
      ),
    ),
  };
  const edits = { odd: -Infinity, big: 2n ** 64n - 1n, bytes: new Uint8Array([0, 200]), far: null };
  const table = await two.withColumns(columns).edit(0, edits);
  const again = await replayed(frame, table);
  assert.deepEqual([again.columns, again.steps], [table.columns, table.steps]);
  assert.deepEqual(await again.rows(), await table.rows());
  const [first, second] = await again.rows();
  assert.deepEqual(first, { ...first, ...edits });
  assert.deepEqual([second.odd, second.bytes, second.time], [-0, columns.bytes[1], null]);
  const dtypeOf = (name) => again.columns.find((column) => column.name === name).dtype;
  const dtypes = ["float32", "uint64", "uint8", "int64", "bytes", "float16"];
  assert.deepEqual(["far", "big", "small", "wide", "bytes", "half"].map(dtypeOf), dtypes);
});

test("a value that a column cannot hold is an error that names the column and the row", async () => {
  const unfit = [
    ["small", 300],
    ["small", -1],
    ["small", 1.5],
    ["small", Number.NaN],
    ["small", "3"],
    ["small", true],
    ["n", 2n ** 63n],
    ["score", 1e39],
    ["text", 3],
    ["kind", 3],
    ["pos", [1, 2]],
    ["pos", 1],
    ["tags", "a"],
    ["tags", [0.5]],
    ["tags[9]", 1],
    ["pose", { yaw: 1 }],
    ["pose", { yaw: 1, side: "l", roll: 2 }],
    ["size", 1],
  ];
  for (const [name, value] of unfit) {
    const isNamed = ({ code, message }) =>
      code === "argument" && message.includes(`"${name}"`) && message.includes("row 7");
    await assert.rejects(frame.edit(7, { [name]: value }), isNamed, name);
  }
  await assert.rejects(frame.edit(40, { n: 1 }), { code: "index" });
  await assert.rejects(frame.edit(0, { smal: 1 }), { code: "not-found", message: /"small"/ });
  await assert.rejects(frame.edit(0, { n: undefined }), { code: "argument" });
  for (const value of [[1, 2], 5, null, { a: 1 }, count(40, (k) => (k ? 1 : "a"))]) {
    await assert.rejects(frame.withColumns({ new: value }), { code: "argument", message: /"new"/ });
  }
});

test("classes take their names, times their text, and an empty column any type", async () => {
  const table = await frame
    .select([0, 1])
    .withColumns({
      when: dense("datetime64[s]", new BigInt64Array(2)),
      lasts: dense("timedelta64[m]", new BigInt64Array(2)),
      note: [null, null],
    })
    .withMeaning("n", { kind: "class", names: ["cat", "dog", "eel"] })
    .edit(1, { n: "eel", when: "2024-03-01T01:00+01:00", lasts: "2 h", note: "look" });
  const read = await columnsOf(await table.extract(["n", "when", "lasts", "note"]));
  const when = [0, Date.UTC(2024, 2, 1) / 1000];
  assert.deepEqual(read, { n: [0, 2], when, lasts: [0, 120], note: [null, "look"] });
  await assert.rejects(table.edit(0, { n: "dgo" }), { code: "argument", message: /"dog"/ });
  await assert.rejects(table.edit(0, { when: "2024-03-01T00:00:00.5" }), { code: "argument" });
  const dated = table.withColumns({ when: [new Date(5), new Date(6)] });
  await assert.rejects(dated, { code: "argument", message: /as text/ });
  const relabelled = await table.withColumns({ n: "2 - n" });
  assert.deepEqual(await list(relabelled.filter('n == "eel"'), "n"), [2]);
});

test("a new label joins the categories, whichever rows are read", async () => {
  const table = await frame.edit(39, { kind: "z" });
  const categoriesOf = async (own) => toList((await own.select([0]).read("kind")).categories);
  assert.deepEqual(await categoriesOf(table), [...(await categoriesOf(frame)), "z"]);
});

test("a gene is set within its matrix, also where only some genes are kept", async () => {
  const { labels } = cells.columns[0].axes[1];
  const expected = await list(cells, "X");
  for (const row of [0, 2]) expected[row].splice(1, 2, 0, 7);
  const table = await cells.edit([0, 2], { [labels[1]]: 0, "X[2]": 7 });
  assert.deepEqual(await list(table, "X"), expected);
  const kept = await cells.keepLabels("X", [labels[2], labels[1]]).edit([0, 2], { X: [7, 0] });
  assert.deepEqual(
    await list(kept, "X"),
    expected.map((row) => [row[2], row[1]]),
  );
  assert.deepEqual(await kept.labels("X").rows(), await cells.labels("X").select([2, 1]).rows());
});

test("row is the source row, also after a repeated row was given its own values", async () => {
  const table = await frame.select([5, 2, 5]).edit(0, { n: 0 }).withColumns({ own: "row" });
  assert.deepEqual(await list(table, "own"), [5, 2, 5]);
  assert.deepEqual(await list(table.filter("row == 5"), "n"), [0, 5]);
});

test("items keep their columns and their indices while their rows keep their sizes", async () => {
  const some = await groups.select([3, 1, 3]);
  const [name] = some.columns.map((column) => column.name);
  const [before, sizes] = [await some.items(), await some.sizes()];
  const zeros = (await list(some, name))[0].map((item) => (item.map ? item.map(() => 0) : 0));
  const rank = [...sizes].map((size) => count(size));
  const items = await some
    .edit(0, { [name]: zeros })
    .withColumns({ rank })
    .items();
  const expected = { ...(await columnsOf(before)), rank: rank.flat() };
  expected[name].splice(0, zeros.length, ...zeros);
  assert.deepEqual(await columnsOf(items), expected);
  assert.deepEqual(await items.indices(), await before.indices());
  const shorter = await some.edit(0, { [name]: [] });
  assert.deepEqual([...(await shorter.sizes())], [0, sizes[1], sizes[2]]);
  assert.equal((await shorter.items().indices()).length, sizes[1] + sizes[2]);
});

test("items, groups and inventories can be changed, with repeated rows too", async () => {
  const file = await opened(fixture("samples/csr_data.h5"));
  for (const made of [groups.items(), frame.items(), frame.groupBy("kind"), file.inventory()]) {
    const table = await made.select([1, 0, 1]);
    const changed = await table.withColumns({ mark: [1, 2, 3] }).edit(2, { mark: 9 });
    const expected = { ...(await columnsOf(table)), mark: [1, 2, 9] };
    assert.deepEqual(await columnsOf(changed), expected);
    if (table.layout !== "groups") assert.deepEqual(await changed.indices(), await table.indices());
  }
  const renamed = await frame.groupBy("kind").select([1, 1]).edit(0, { kind: "new" }).items();
  const members = await list(renamed, "n");
  const half = (await list(renamed, "kind")).map((kind) => kind === "new");
  assert.deepEqual(
    half,
    count(members.length, (k) => 2 * k < members.length),
  );
  assert.deepEqual([...(await renamed.indices())], members);
});

test("thousands of edits and hundreds of expressions make no deep chain", async () => {
  const [random, expected] = [seeded(3), await list(frame, "n")];
  const edits = count(5000, (n) => {
    const row = random(frame.length);
    expected[row] = n;
    return { op: "edit", rows: `${row}`, values: { n } };
  });
  const turns = count(500, () => ({ op: "withColumns", columns: { m: "m + n", n: "m - n" } }));
  const table = await frame.apply(edits);
  assert.deepEqual(await list(table, "n"), expected);
  const doubled = await table.withColumns({ n: "n * 1.0", m: "n * 0" }).apply(turns);
  let [m, n] = [0, expected[0]];
  for (const _ of turns) [m, n] = [m + n, m + n - n];
  assert.deepEqual([(await list(doubled, "m"))[0], (await list(doubled, "n"))[0]], [m, n]);
});
