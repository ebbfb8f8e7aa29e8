/** The Python for `edit`. It sets the values as the table has them: a class's number, not its name. */
import { type CallOptions, type Column, type Plain, type Table, toList } from "deckle";
import type { Edit } from "../edits";
import { holderOf } from "../names";
import type { Script } from "../script";
import { isSeries, type Subset } from "../subset";
import { opened, put } from "./columns";
import { type Places, valuesAt } from "./places";
import { cellCode, isArray, spell } from "./values";

export interface Editing {
  before: Table;
  after: Table;
  /** Columns, or parts of columns. */
  names: string[];
  /** The numbers of the rows that were edited. */
  edited: Float64Array;
  places: Places;
  call: CallOptions;
}

/** Sets a column in the rows `changed`, which the script has defined. */
async function setCells(
  script: Script,
  subset: Subset,
  { after, places, call }: Editing,
  column: Column,
  changed: Float64Array,
): Promise<Subset> {
  const values = await valuesAt(after, column, places, call, changed);
  const cells = values.kind === "sparse" ? [] : (toList(values) as Plain[]);
  const [only, other] = new Set(cells.map((cell) => cellCode(cell, values)));
  const isOne = only !== undefined && other === undefined;
  const own = isOne && subset.set?.(column, only);
  if (own) {
    script.write(...own);
    return subset;
  }
  const many = isOne ? undefined : spell(script, values, column);
  const given = many?.kind === "series" ? `cells_of(${many.code})` : many?.code;
  const helper = values.kind === "sparse" ? "edited_matrix" : "edited";
  return put(script, subset, after, column, {
    kind: values.kind === "sparse" || isArray(values) ? "array" : "list",
    code: `${helper}(${subset.cellsOf(column)}, changed, ${given ?? `[${only}] * len(changed)`})`,
  });
}

export const editCells =
  (editing: Editing): Edit =>
  async (script, given) => {
    const { before, after, names, places, call } = editing;
    const edited = new Set(editing.edited);
    const changed = Float64Array.from(places.numbers.keys()).filter((row) =>
      edited.has(places.numbers[row] ?? -1),
    );
    if (!changed.length) return given;
    script.write("");
    let subset = opened(script, given, before);
    script.define("changed", changed);
    for (const name of new Set(names.map((own) => holderOf(before, own).name))) {
      const [old, column] = [before, after].map((table) => holderOf(table, name)) as [
        Column,
        Column,
      ];
      // A column that had no value takes the type of its first.
      if (isSeries(old) && (old.dtype !== column.dtype || !isSeries(column))) {
        const all = spell(script, await valuesAt(after, column, places, call), column);
        subset = put(script, subset, before, column, all);
      } else {
        subset = await setCells(script, subset, editing, column, changed);
      }
    }
    return subset;
  };
