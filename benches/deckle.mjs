// The jobs, done by deckle through its public API.
import { open, peek, ready, toList } from "deckle";

/** @import { Table, Values } from "deckle" */
/** @import { Finished, Part, Result } from "./answers.mjs" */
/** @import { Task } from "./cells.mjs" */

export const prepare = ready;

/**
 * @param {File | string} input
 * @param {Task} task
 * @returns {Promise<Finished>}
 */
export async function run(input, task) {
  if (task.job === "first") {
    const first = await peek(input, { rows: 100 });
    const values = await readAll(first, task.read);
    await first.close();
    return { result: () => ({ parts: values.flatMap(partsOf) }) };
  }
  const file = await open(input);
  const result = await perform(await file.table(), task);
  await file.close();
  return { result };
}

/**
 * @param {Table} table
 * @param {Task} task
 * @returns {Promise<() => Result>}
 */
async function perform(table, { job, rows, read, stats, columns = [], group = "" }) {
  if (job === "stats") {
    const { count, min, max, mean, std } = await table.stats(stats);
    return () => ({ figures: [count, min, max, mean, std].map(Number) });
  }
  if (job === "columns") {
    const three = await table.extract(columns);
    const values = await readAll(
      three,
      three.columns.map(({ name }) => name),
    );
    return () => ({ parts: values.flatMap(byColumn) });
  }
  if (job === "group") {
    const groups = await table.groupBy(group);
    const labels = await groups.read(group);
    const sizes = await groups.sizes(groups.columns.find(({ kind }) => kind === "ragged")?.name);
    return () => ({ parts: [...partsOf(labels), sizes] });
  }
  const values = await readAll(await table.select(rows), read);
  return () => ({ parts: values.flatMap(partsOf) });
}

/**
 * @param {Table} table
 * @param {string[]} names
 */
async function readAll(table, names) {
  const values = [];
  for (const name of names) values.push(await table.read(name));
  return values;
}

/**
 * @param {Values} values
 * @returns {Part[]}
 */
export function partsOf(values) {
  if (values.kind === "ragged") return [values.pointers, ...partsOf(values.values)];
  const data = /** @type {Part} */ ("data" in values ? values.data : toList(values));
  return values.kind === "sparse" ? [values.pointers, values.indices, data] : [data];
}

/**
 * @param {Values} values
 * @returns {Part[]}
 */
function byColumn(values) {
  const width = values.shape[1];
  if (width === undefined) return partsOf(values);
  const rows = /** @type {number[][]} */ (toList(values));
  return Array.from({ length: width }, (_, k) => Float32Array.from(rows, (row) => Number(row[k])));
}
