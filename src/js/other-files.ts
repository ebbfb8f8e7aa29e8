// Steps may name a table of another open file. The wasm takes such a table as its hashes alone.
import { splitOptions } from "./options.js";
import type * as api from "./types.js";

type Hash = (table: api.Table, columns: readonly string[]) => Promise<string>;

/** Fills in the hashes that `files` can give. Whatever is malformed is left for the wasm to refuse. */
export async function withHashes(
  table: api.Table,
  steps: api.Step[],
  options: api.ApplyOptions,
  hash: Hash,
): Promise<api.Step[]> {
  const [hooks] = splitOptions(options);
  const files = new Map(Object.entries(options.files ?? {}));
  for (const [at, step] of steps.entries()) {
    if (!(step?.op === "within" || step?.op === "without") || !Array.isArray(step.tables)) continue;
    const hashed = async (other: api.OtherTable) => {
      const file = files.get(other?.file as string);
      if (!file || other.hashes) return other;
      const columns = step.columns ?? namesOf(await table.apply(steps.slice(0, at), hooks));
      const start = other.inventory
        ? file.inventory(other.path, hooks)
        : file.table(other.path, { ...other.declaration, ...hooks });
      const rows = await start.apply(other.steps ?? [], options);
      return { ...other, hashes: await hash(rows, columns) };
    };
    steps[at] = { ...step, tables: await Promise.all(step.tables.map(hashed)) };
  }
  return steps;
}

export function namesOf(table: api.Table): string[] {
  return table.columns.map(({ name }) => name);
}
