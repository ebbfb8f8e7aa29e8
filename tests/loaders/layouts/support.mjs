// Each layout has a Python script here that writes its files, and checks their exports.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { open, toList } from "deckle";
import { python, root, tempDir } from "../../support/index.mjs";
import { comparable } from "../../support/plain.mjs";

/** Runs `work` on an open file, and closes it. */
export async function using(path, work) {
  const file = await open(path);
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

/** Each of a table's columns, in the terms that JSON has. */
export async function columnsOf(table) {
  const read = async ({ name }) => [name, comparable(toList(await table.read(name)))];
  return Object.fromEntries(await Promise.all(table.columns.map(read)));
}

/** Saves an export, and gives its path with the codes of its warnings. */
export async function exported(table, name) {
  const codes = new Set();
  const path = join(tempDir(), name);
  await table.exportTo(path, { onWarning: ({ code }) => codes.add(code) });
  return { path, codes: [...codes].sort() };
}

/** The code and the path of each finding or note. */
export const places = (found) => found.map(({ code, path }) => `${code} ${path}`).sort();

const picked = (values, rows) => rows.map((row) => values[row]);

/**
 * Declares two tests for each case that a script writes: its table is what the library reads, and
 * the library loads each export as its own selection. Gives the folder of the files.
 */
export function testLayout(layout, script, run = python) {
  const folder = tempDir();
  const env = { ...process.env, PYTHONPATH: join(root, "tests/support") };
  const call = (step, input) =>
    JSON.parse(run(join(import.meta.dirname, script), [step, folder], { env, input }));
  const cases = call("write");
  const exports = [];

  for (const { name, table: path, columns, selections, notes = [], isOrdered = true } of cases) {
    test(`${name} reads at ${path} as its library reads it`, () =>
      using(join(folder, name), async (file) => {
        const entry = file.tables.find((table) => table.path === path);
        assert.deepEqual(
          [entry?.layout, entry?.length],
          [layout, Object.values(columns)[0].length],
        );
        const read = await columnsOf(await file.table(path));
        if (isOrdered) assert.deepEqual(Object.keys(read), Object.keys(columns));
        assert.deepEqual(read, columns);
        assert.deepEqual([places(file.notes), await file.check()], [notes, []]);
      }));

    test(`the exports of ${name} at ${path} open again with their rows`, () =>
      using(join(folder, name), async (file) => {
        const whole = await file.table(path);
        for (const { rows, keep, warnings = [], reopens = true } of selections) {
          const table = (keep ? await whole.extract(keep) : whole).select(rows);
          const { path: copy, codes } = await exported(table, name);
          exports.push({ name, table: path, copy, rows, keep });
          assert.deepEqual(codes, warnings, JSON.stringify({ rows, keep }));
          if (!reopens) continue;
          await using(copy, async (again) => {
            const read = await columnsOf(await again.table(path));
            for (const column of keep ?? Object.keys(columns)) {
              assert.deepEqual(read[column], picked(columns[column], rows), column);
            }
            assert.deepEqual(await again.check(), []);
          });
        }
      }));
  }

  test("the library loads each export as the selection that it makes itself", () => {
    const count = cases.reduce((sum, { selections }) => sum + selections.length, 0);
    assert.deepEqual(call("compare", JSON.stringify(exports)), { compared: count, failures: [] });
  });
  return folder;
}
