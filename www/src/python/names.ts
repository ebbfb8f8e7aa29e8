/** What a name means in a table, by the package's rules, as Python over a dictionary of columns. */
import type { Column, Form, Label, Table } from "deckle";
import { wholeColumn } from "../state/tables";
import { NoScript } from "./script";
import { literal } from "./spelling";

export interface Named {
  code: string;
  form: Form;
  /** The name of the table's column, if it is a whole one. */
  column?: string;
}

export const columnCode = (name: string) => `subset[${literal(name)}]`;

/** The labels of each axis after the first, the last axis first. Ragged rows count as an axis. */
export function labelledAxes(form: Form, shift = 0): { axis: number; labels: Label[] }[] {
  if (form.items) return labelledAxes(form.items, shift + 1);
  const axes = (form.axes ?? []).map(({ labels }, axis) => ({ axis: axis + shift, labels }));
  return axes
    .slice(1)
    .flatMap(({ axis, labels }) => (labels ? { axis, labels } : []))
    .reverse();
}

function atLabel({ code, form }: Named, label: string): string | undefined {
  for (const { axis, labels } of labelledAxes(form)) {
    const position = labels.findIndex((own) => `${own}` === label);
    if (position >= 0) return `pick(${code}, ${axis}, ${position})`;
  }
  return undefined;
}

/** A number counts along the first fixed axis after the rows, or else among each row's items. */
function atPosition({ code, form }: Named, position: number): string {
  let [innermost, axis] = [form, 1];
  for (; innermost.items; axis++) innermost = innermost.items;
  return `pick(${code}, ${innermost.shape.length > 1 ? axis : 1}, ${position})`;
}

/** `whole[key]`: a position, a label or a field. */
export function componentCode(whole: Named, key: Label): string {
  if (typeof key === "number") return atPosition(whole, key);
  return atLabel(whole, key) ?? `field(${whole.code}, ${literal(key)})`;
}

/** The name of what a part is within, and the part's own. */
function splitName(name: string): [outer: string, inner: string] {
  const [, outer, inner] = /^(.*)\[([^[]*)\]$/s.exec(name) ?? /^(.*)[/.](.*)$/s.exec(name) ?? [];
  if (outer === undefined || inner === undefined) {
    throw new NoScript(`“${name}” comes from a column that an earlier step left out.`);
  }
  return [outer, inner];
}

/** The column that a name stands for, or for a part of. */
export function holderOf(table: Table, name: string): Column {
  const labelled = () => table.columns.find((form) => atLabel({ code: "", form }, name));
  return wholeColumn(table, name) ?? labelled() ?? holderOf(table, splitName(name)[0]);
}

/** The expression for a column's cells. */
export type CellsOf = (column: Column) => string;

export const inDictionary: CellsOf = ({ name }) => columnCode(name);

async function partCode(table: Table, name: string, cellsOf: CellsOf): Promise<string> {
  for (const form of table.columns) {
    const labelled = atLabel({ code: cellsOf(form), form }, name);
    if (labelled) return labelled;
  }
  if (name === "size" && table.mainColumn !== null) {
    return `sizes_of(${cellsOf(holderOf(table, table.mainColumn))})`;
  }
  if (name === "file" && table.shards.length) {
    throw new NoScript("A row's `file` is not a column in Python. Filter by it instead.");
  }
  const [outer, inner] = splitName(name);
  const whole = await resolve(table, outer, cellsOf);
  if (!name.endsWith("]")) return `field(${whole.code}, ${literal(inner)})`;
  return componentCode(whole, /^[-+]?\d+$/.test(inner) ? Number(inner) : inner);
}

/** A column, a label, a component, a field or `size`. */
export async function resolve(table: Table, name: string, cellsOf = inDictionary): Promise<Named> {
  const whole = wholeColumn(table, name);
  if (whole) return { code: cellsOf(whole), form: whole, column: whole.name };
  const part = await table.extract([name]);
  await part.close();
  return { code: await partCode(table, name, cellsOf), form: part.columns[0] as Form };
}
