/** The table of a file's arrays, which is how a checkpoint is seen. */
import type { CallOptions, Path, Step, Table } from "deckle";
import { borrow } from "./tables";
import type { View } from "./view";

/** The columns for which an array has to be read. */
const FIGURES = ["min", "max", "mean", "std", "nans"];
const PROGRESS_STEPS = 50;

export const figureColumns = ({ layout }: Table) => (layout === "inventory" ? FIGURES : []);

export const inventoryOf = (path: Path): View => ({ path, inventory: true, steps: [] });

/** Whether its rows are groups of items. The lengths in an inventory's `shape` are not such items. */
export const hasGroups = ({ mainColumn, layout }: Table) =>
  mainColumn !== null && layout !== "inventory";

/** Reads the figures that a sort needs a few arrays at a time, to tell how far it is. They are kept. */
export async function prepareSort(table: Table, step: Step, { signal, onProgress }: CallOptions) {
  if (step.op !== "sort" || !figureColumns(table).includes(step.column)) return;
  const stride = Math.ceil(table.length / PROGRESS_STEPS);
  for (let start = 0; start < table.length; start += stride) {
    onProgress?.({ done: start, total: table.length });
    const rows = table.select({ start, stop: start + stride }, { signal });
    await borrow(rows, (some) => some.read(step.column, { signal }));
  }
}
