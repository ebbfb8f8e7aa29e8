import type { BatchOptions, PendingTable, Table, TableMethods } from "./types.js";

/** Whether each method gives a table. The type keeps the list complete. */
const CHAINS: {
  [M in Exclude<keyof TableMethods, "batches">]: ReturnType<TableMethods[M]> extends PendingTable
    ? true
    : false;
} = {
  apply: true,
  select: true,
  filter: true,
  sort: true,
  extract: true,
  keepLabels: true,
  labels: true,
  withMeaning: true,
  withColumns: true,
  edit: true,
  groupBy: true,
  items: true,
  children: true,
  parents: true,
  sampleByLabel: true,
  aggregate: true,
  distinct: true,
  duplicates: true,
  within: true,
  without: true,
  diff: false,
  split: false,
  read: false,
  rows: false,
  sizes: false,
  indices: false,
  ancestors: false,
  stats: false,
  export: false,
  exportTo: false,
  close: false,
};

/** Gives a promise of a table the table's methods. */
export function pending(promise: Promise<Table>): PendingTable {
  const methods = Object.entries(CHAINS).map(([name, chains]) => [
    name,
    (...args: unknown[]) => {
      const result = promise.then((table) => Reflect.get(table, name).apply(table, args));
      return chains ? pending(result) : result;
    },
  ]);
  async function* batches(options?: BatchOptions) {
    yield* (await promise).batches(options);
  }
  return Object.assign(promise, Object.fromEntries(methods), { batches });
}
