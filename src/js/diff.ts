// Carries hashes between two tables, which may live in different workers. The wasm compares them.
import { namesOf } from "./other-files.js";
import type * as api from "./types.js";

/** Calls a method of the wasm on a table. */
export type Run = <T>(table: api.Table, method: string, args: unknown[]) => Promise<T>;

type RowChanges = Record<"added" | "removed" | "changed" | "before", Float64Array>;

/** The cells whose hashes cross in one call. */
const MOST_CELLS = 1 << 21;

export async function diff(
  older: api.Table,
  newer: api.Table,
  key: api.Names | undefined,
  run: Run,
): Promise<api.Diff> {
  const [olderNames, newerNames] = [new Set(namesOf(older)), new Set(namesOf(newer))];
  const shared = [...olderNames].filter((name) => newerNames.has(name));
  const hashes = await run(newer, "diffHashes", [shared, key]);
  const rows = await run<RowChanges>(older, "rowChanges", [hashes, shared, key]);
  const [added, removed, changed, before] = await Promise.all([
    newer.select(rows.added),
    older.select(rows.removed),
    newer.select(rows.changed),
    older.select(rows.before),
  ]);

  const cells: [string, Float64Array][] = [];
  const perCall = Math.ceil(MOST_CELLS / changed.length);
  for (let start = 0; start < shared.length && changed.length > 0; start += perCall) {
    const names = shared.slice(start, start + perCall);
    const hashes = await run(changed, "cellHashes", [names]);
    const lists = await run<Float64Array[]>(before, "changedCells", [hashes, names]);
    for (const [at, list] of lists.entries()) {
      if (list.length > 0) cells.push([names[at] as string, list]);
    }
  }
  const only = (table: api.Table, others: Set<string>, change: "added" | "removed") =>
    table.columns
      .filter(({ name }) => !others.has(name))
      .map(({ name }) => ({ name, change, rows: table.length }));
  const columns: api.ColumnChange[] = [
    ...cells.map(([name, list]) => ({ name, change: "values" as const, rows: list.length })),
    ...only(older, newerNames, "removed"),
    ...only(newer, olderNames, "added"),
  ];
  return { added, removed, changed, before, columns, cells: Object.fromEntries(cells) };
}
