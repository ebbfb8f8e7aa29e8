// The functions of expressions, as filters and as new columns, against pandas and NumPy.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { open, toList } from "deckle";
import { tempDir } from "../support/index.mjs";
import { comparable, reference } from "../support/plain.mjs";

const folder = tempDir();
const expected = reference("expressions.py", [folder]);

async function tableOf(name) {
  const file = await open(join(folder, name));
  after(() => file.close());
  return file.table();
}

const [frame, groups] = [await tableOf("frame.parquet"), await tableOf("groups.h5")];
const tables = {
  "frame.parquet": frame,
  "groups.h5": groups,
  "cells.h5ad": await tableOf("cells.h5ad"),
};
const computed = (table, out) => table.withColumns({ out }).read("out");

/** pandas does not tell NaN from null. */
function assertAlike(actual, wanted, tolerance, message) {
  const isMissing = (value) => value === null || value === "NaN";
  if (Array.isArray(wanted)) {
    assert.equal(actual?.length, wanted.length, message);
    for (const [at, item] of wanted.entries()) {
      assertAlike(actual[at], item, tolerance, `${message} [${at}]`);
    }
  } else if (typeof wanted === "number" && typeof actual === "number") {
    const isClose = Math.abs(actual - wanted) <= tolerance * Math.abs(wanted);
    assert.ok(isClose, `${message}: ${actual} is not ${wanted}`);
  } else if (!(isMissing(actual) && isMissing(wanted))) assert.equal(actual, wanted, message);
}

for (const [name, cases] of Object.entries(expected)) {
  test(`new columns of ${name} agree with pandas and NumPy`, async () => {
    const order = [250, 3, 3, 299, 0, 71];
    for (const [text, { values, kind, dtype }] of Object.entries(cases)) {
      const found = await computed(tables[name], text);
      if (kind) {
        const own = (found.categories ?? found).dtype;
        assert.deepEqual([found.kind, own], [kind, dtype], text);
      }
      // Only logarithms and long sums may differ in their last digit.
      const tolerance = !/log|norm/.test(text) ? 0 : dtype === "float32" ? 3e-7 : 1e-15;
      assertAlike(comparable(toList(found)), values, tolerance, text);
      const some = comparable(toList(await computed(tables[name].select(order), text)));
      assertAlike(
        some,
        order.map((row) => values[row]),
        tolerance,
        `${text}, of some rows`,
      );
    }
  });

  test(`filters of ${name} agree with pandas and NumPy`, async () => {
    for (const [text, { values }] of Object.entries(cases)) {
      if (values.some(Array.isArray)) continue;
      const isTest = values.every((value) => typeof value === "boolean");
      const holds = (value) => (isTest ? value : value !== null && value !== "NaN");
      const kept = await tables[name].filter(isTest ? text : `notnull(${text})`).indices();
      assert.deepEqual(
        [...kept],
        values.flatMap((value, at) => (holds(value) ? [at] : [])),
        text,
      );
    }
  });
}

test("a ragged result is a column of its input's items", async () => {
  for (const text of ["round(`0`, 1)", "`0`[2] - `0`[0] + row"]) {
    const { values } = expected["groups.h5"][text];
    const items = groups.withColumns({ out: text }).select([9, 4, 200]).items();
    const wanted = [9, 4, 200].flatMap((row) => values[row]);
    assertAlike(toList(await items.read("out")), wanted, 0, text);
  }
});

test("row is what indices gives, unless a column has that name", async () => {
  const chosen = frame.select([40, 7, 7, 123, 60]);
  const derived = [
    chosen,
    chosen.items("tags"),
    chosen.groupBy("label").items(),
    groups.select([8, 2, 5]).items(),
  ];
  for (const table of derived) {
    assert.deepEqual(toList(await computed(table, "row")), [...(await table.indices())]);
  }
  const named = chosen.withColumns({ row: "-1" });
  assert.deepEqual(toList(await computed(named, "row * row()")), [-40, -7, -7, -123, -60]);
});

test("where keeps the names of classes, and adds a category after the others", async () => {
  const changed = await frame.withColumns({
    merged: "where(label == 'lynx', 'cat', label)",
    more: "where(x > 9, 'new', kind)",
  });
  assert.equal(
    (await changed.filter("merged == 'cat'")).length,
    (await frame.filter("label != 1")).length,
  );
  const categories = async (name) => toList((await changed.read(name)).categories);
  assert.deepEqual(await categories("more"), [...(await categories("kind")), "new"]);
});

test("a field after an index names a column anywhere", async () => {
  const { values } = expected["frame.parquet"]["messages[-1].content"];
  assert.deepEqual(toList(await frame.read("messages[-1].content")), values);
});

test("a wrong call says what is wrong", async () => {
  const cases = {
    "where(x, 1, 2)": /Expected a condition/,
    "where(x > 0, text, 2)": /not text and a number/,
    "where(x > 0, 'wolf', label)": /no class "wolf"/,
    "where(x > 0, took, '0.5 s')": /whole numbers of s/,
    "where(x > 0, 1)": /takes 3 argument/,
    "lower(x)": /Expected text/,
    "log(text)": /Expected a number/,
    "text + 1": /joins two texts/,
    "round(x, 0.5)": /whole number/,
    "round(x, 1, 2)": /takes 1 or 2/,
    "argmax(x)": /several values/,
    "matches(text, kind)": /must be quoted text/,
    "contains(text, 'a', flags=2)": /not flags=/,
    "contains(text, 'a', regex=1)": /True or False/,
    "messages[-1].contnt": /no field "contnt". Did you mean "content"/,
    "pixels + vector": /shape \[2, 3\] in each row, and the other \[4\]/,
    "scores + len(tags + 'a') + (tags == '')": /same items/,
    "small ** 20": /int64 cannot hold/,
  };
  for (const [text, message] of Object.entries(cases)) {
    await assert.rejects(computed(frame, text), message, text);
  }
  await assert.rejects(frame.filter("sqrt(scores) > 1"), /several answers for each row/);
});
