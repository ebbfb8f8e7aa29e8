/** What a name means in a table, by the package's rules, as Python over a dictionary of columns. */
import type { Form, Label, Table } from "deckle";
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

function wholeColumn({ columns }: Table, name: string): Named | undefined {
  const endings = columns.filter((column) => column.name.split("/").at(-1) === name);
  const found =
    columns.find((column) => column.name === name) ?? (endings.length === 1 ? endings[0] : null);
  return found ? { code: columnCode(found.name), form: found, column: found.name } : undefined;
}

async function partCode(table: Table, name: string): Promise<string> {
  for (const form of table.columns) {
    const labelled = atLabel({ code: columnCode(form.name), form }, name);
    if (labelled) return labelled;
  }
  if (name === "size" && table.mainColumn !== null) {
    return `lengths(${columnCode(table.mainColumn)})`;
  }
  if (name === "file" && table.shards.length) {
    throw new NoScript("A row's `file` is not a column in Python. Filter by it instead.");
  }
  const [, outer, inner] = /^(.*)\[([^[]*)\]$/s.exec(name) ?? /^(.*)[/.](.*)$/s.exec(name) ?? [];
  if (outer === undefined || inner === undefined) {
    throw new NoScript(`“${name}” comes from a column that an earlier step left out.`);
  }
  const whole = await resolve(table, outer);
  const isSubscript = name.endsWith("]");
  if (isSubscript && /^[-+]?\d+$/.test(inner)) return atPosition(whole, Number(inner));
  return (isSubscript && atLabel(whole, inner)) || `field(${whole.code}, ${literal(inner)})`;
}

/** A column, a label, a component, a field or `size`. */
export async function resolve(table: Table, name: string): Promise<Named> {
  const whole = wholeColumn(table, name);
  if (whole) return whole;
  const part = await table.extract([name]);
  await part.close();
  return { code: await partCode(table, name), form: part.columns[0] as Form };
}
