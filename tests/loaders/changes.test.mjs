// In every layout and format, an export has the edited cells and the new columns where its own
// library finds them. changes/cases.mjs says what is changed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { toList } from "deckle";
import { setUpTorchGeometric } from "../../scripts/setup/python.mjs";
import { python, root, tempDir } from "../support/index.mjs";
import { comparable } from "../support/plain.mjs";
import { exported, opened } from "../support/tables.mjs";
import { LIBRARIES, TENSORS } from "./changes/cases.mjs";

const env = { ...process.env, PYTHONPATH: join(root, "tests/support"), HF_HUB_OFFLINE: "1" };
const PER_SECOND = { s: 1, ms: 1e3, us: 1e6, ns: 1e9 };

/** NumPy has NaN where a float is missing. */
const withNulls = (value) => JSON.parse(JSON.stringify(value).replaceAll('"NaN"', "null"));

/** A column as the loaders give it, with times in seconds. */
async function cellsOf(table, name) {
  const values = await table.read(name);
  const each = PER_SECOND[/^datetime64\[(.*)\]/.exec(values.dtype)?.[1]];
  return comparable(each ? toList(values).map((count) => Number(count) / each) : toList(values));
}

/** A row that is chosen twice is edited once. */
async function changed(table, { first, rows = [3, 0, 0, 2], edits = {}, added = {} }) {
  const chosen = await (first?.(table) ?? table).select(rows);
  const [row] = await chosen.rows(1, 2);
  const value = ([name, own]) => [name, typeof own === "function" ? own(row[name]) : own];
  return chosen.edit(1, Object.fromEntries(Object.entries(edits).map(value))).withColumns(added);
}

async function attempt(folder, own) {
  const { name, source = join(folder, name), path, declaration, only, unread = [] } = own;
  const whole = await (await opened(source)).table(path, declaration);
  const table = await changed(whole, own);
  const { path: copy, warnings } = await exported(table, name, { asSource: true, ...own.options });
  const names = only ?? table.columns.map((column) => column.name);
  const expected = { ...own.facts };
  for (const column of names.filter((column) => !unread.includes(column))) {
    expected[own.stored?.[column] ?? column] = await cellsOf(table, column);
  }
  const { layout } = await (await opened(copy)).table(path, declaration);
  return { copy, expected, warnings, layouts: [layout, own.layout ?? whole.layout] };
}

for (const [script, cases, interpreter] of [
  ["libraries.py", LIBRARIES],
  ["tensors.py", TENSORS, setUpTorchGeometric()],
]) {
  const run = (args, input) =>
    python(join(import.meta.dirname, "changes", script), args, { env, input, interpreter });
  const folder = tempDir();
  run(["write", folder]);
  const outcomes = await Promise.allSettled(cases.map((own) => attempt(folder, own)));
  const asked = outcomes.map(({ value }, at) => [cases[at].loader, value?.copy]);
  const loaded = JSON.parse(run(["load"], JSON.stringify(asked)));

  for (const [at, { name, loader, warnings = [] }] of cases.entries()) {
    test(`${name} has its changes when it is loaded as ${loader}`, () => {
      assert.ifError(outcomes[at].reason);
      const { expected, layouts, warnings: given } = outcomes[at].value;
      assert.equal(typeof loaded[at], "object", loaded[at]);
      const found = Object.fromEntries(Object.keys(expected).map((key) => [key, loaded[at][key]]));
      assert.deepEqual(withNulls(found), withNulls(expected));
      assert.deepEqual([...new Set(given)], warnings);
      assert.equal(...layouts);
    });
  }
}
