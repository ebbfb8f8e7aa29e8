/** From a view to its tables. */
import type { ApplyOptions, CallOptions, DeckleFile, Step, Table } from "deckle";
import { same } from "../text/data";
import { samePath } from "../text/names";
import { prepareSort } from "./inventory";
import type { View } from "./view";

export interface Shown {
  view: View;
  /** The file's table, then the result of each step. */
  chain: readonly Table[];
  base: Table;
  table: Table;
}

/** Takes one step. A step for which it gives no table is left out of the view. */
export type Apply = (table: Table, step: Step, call: ApplyOptions) => Promise<Table | undefined>;

export const applyStep: Apply = (table, step, call) => table.apply([step], call);

export const sameBase = (a: View, b: View) =>
  samePath(a.path, b.path) && a.inventory === b.inventory && same(a.declaration, b.declaration);

/** Closes the tables that another chain does not share. */
export function closeChain(tables: readonly Table[] = [], kept: readonly Table[] = []): void {
  const shared = new Set(kept);
  for (const table of tables) if (!shared.has(table)) void table.close();
}

/** Makes the tables of a view, keeping those that it shares with `old`. */
export async function buildChain(
  file: DeckleFile,
  view: View,
  old: Shown | null,
  call: CallOptions,
  apply = applyStep,
): Promise<Shown> {
  const chain: Table[] = [];
  if (old && sameBase(old.view, view)) {
    const differs = view.steps.findIndex((step, k) => !same(step, old.view.steps[k]));
    chain.push(...old.chain.slice(0, 1 + (differs < 0 ? view.steps.length : differs)));
  }
  try {
    chain[0] ??= await (view.inventory
      ? file.inventory(view.path, call)
      : file.table(view.path, { ...view.declaration, ...call }));
    let table = chain.at(-1) ?? chain[0];
    const steps = view.steps.slice(0, chain.length - 1);
    for (const step of view.steps.slice(steps.length)) {
      await prepareSort(table, step, call);
      const next = await apply(table, step, call);
      if (!next) continue;
      table = next;
      chain.push(table);
      steps.push(step);
    }
    call.signal?.throwIfAborted();
    return { view: { ...view, steps }, chain, base: chain[0], table };
  } catch (error) {
    closeChain(chain, old?.chain);
    throw error;
  }
}
