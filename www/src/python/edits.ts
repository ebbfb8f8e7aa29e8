/** The Python for what steps do to columns, and to what a row is. */
import type { Label, Table } from "deckle";
import { borrow } from "../state/tables";
import { same } from "../text/data";
import { columnCode, labelledAxes, resolve } from "./names";
import { isRange } from "./numbers";
import type { Script } from "./script";
import { dictionaryOf, type Field, listOf, literal } from "./spelling";
import { COLUMNS, type Subset } from "./subset";

/** Writes a change to `subset`, and tells what kind of object that is afterwards. */
export type Edit = (script: Script, subset: Subset) => Promise<Subset>;

export const extract =
  (table: Table, names: readonly string[]): Edit =>
  async (script, subset) => {
    const parts = await Promise.all(names.map((name) => resolve(table, name)));
    if (subset.keepColumns && parts.every(({ column }, k) => column === names[k])) {
      script.write(...subset.keepColumns(names));
      return subset;
    }
    const fields = parts.map(({ code }, k): Field => [names[k] ?? "", code]);
    script.write(...subset.toColumns(table), `subset = ${dictionaryOf(fields)}`);
    return COLUMNS;
  };

/** A label that stands twice is kept both times. */
function positionsOf(labels: readonly Label[], wanted: readonly Label[]): number[] {
  const places = new Map<Label, number[]>(wanted.map((label) => [label, []]));
  labels.forEach((label, position) => void places.get(label)?.push(position));
  return [...places.values()].flat();
}

export const keepLabels =
  (before: Table, after: Table, wanted: readonly Label[]): Edit =>
  async (script, subset) => {
    const cuts = before.columns.flatMap((column, k) => {
      const now = labelledAxes(after.columns[k] ?? column);
      return labelledAxes(column)
        .filter(({ labels }, axis) => !same(labels, now[axis]?.labels))
        .map((cut) => ({ ...cut, column }));
    });
    if (!cuts[0]) return subset;
    script.define("kept", positionsOf(cuts[0].labels, wanted));
    const own = subset.keepLabels?.(cuts.map(({ column }) => column));
    const picks = cuts.map(
      ({ column: { name }, axis }) =>
        `${columnCode(name)} = pick(${columnCode(name)}, ${axis}, kept.tolist())`,
    );
    script.write(...(own ?? [...subset.toColumns(before), ...picks]));
    return own ? subset : COLUMNS;
  };

/** The rows are the members of some groups of these sizes, end to end. */
export const toGroups =
  (table: Table, key: string, sizes: Float64Array): Edit =>
  async (script, subset) => {
    const { code, column } = await resolve(table, key);
    script.write("", ...subset.toColumns(table));
    script.define("sizes", sizes);
    script.write(
      `keys = take(${code}, np.cumsum(sizes) - sizes)`,
      column !== undefined && `del ${columnCode(column)}`,
      "subset = {name: grouped(cells, sizes) for name, cells in subset.items()}",
      `subset = {${literal(key)}: keys, **subset}`,
    );
    return COLUMNS;
  };

function runsOf(numbers: Float64Array) {
  const [values, counts]: [number[], number[]] = [[], []];
  for (const number of numbers) {
    const goesOn = number === values.at(-1);
    if (!goesOn) values.push(number);
    counts.push(goesOn ? (counts.pop() ?? 0) + 1 : 1);
  }
  return { values, counts };
}

/** The rows were grouped and taken apart again, which only adds the number of each one's group. */
export const addOwners =
  (table: Table, name: string, owners: Float64Array): Edit =>
  async (script, subset) => {
    const { values, counts } = runsOf(owners);
    const able = subset.addColumn ? subset : COLUMNS;
    script.write("", ...(able === subset ? [] : subset.toColumns(table)));
    script.define("groups", values);
    script.define("sizes", counts);
    script.write(...(able.addColumn?.(name, "np.repeat(groups, sizes)") ?? []));
    return able;
  };

interface Picks {
  /** The number of each row. */
  owners: Float64Array;
  /** How many items these rows have, and the positions among them of those that are wanted. */
  count: number;
  picked: Float64Array;
}

/** The names of the fields of a column's items, if those are records. */
async function fieldsOfItems(table: Table, column: string): Promise<string[]> {
  const values = await borrow(table.select([]), (none) => none.read(column));
  if (values.kind === "sparse") return ["indices", "data"];
  const items = values.kind === "ragged" ? values.values : undefined;
  return items?.kind === "record" && items.shape.length === 1 ? Object.keys(items.fields) : [];
}

/** The items of `lead`, with the columns that share them, or else taken apart into their fields. */
export const toItems =
  (parent: Table, items: Table, lead: string, { owners, count, picked }: Picks): Edit =>
  async (script, subset) => {
    const { code, form } = await resolve(parent, lead);
    const [owner, ...columns] = items.columns;
    const isRagged = (name: string) => parent.columns.some((own) => own.name === name && own.items);
    const isShared =
      columns.some(({ name, kind }) => name === lead && kind === "record") &&
      columns.some(({ name }) => name !== lead && isRagged(name));
    const fields = isShared ? [] : await fieldsOfItems(parent, lead);
    const labels = form.kind === "sparse" && columns[0]?.name === "label" && form.axes?.[1]?.labels;

    const codeOf = (name: string) => {
      if (fields.includes(name)) return `field(flat(cells), ${literal(name)})`;
      if (labels && name === "label") return 'take(labels, field(flat(cells), "indices"))';
      if (name === lead) return "flat(cells)";
      return isRagged(name) ? `flat(${columnCode(name)})` : `repeated(${columnCode(name)}, sizes)`;
    };
    script.write("", labels ? `labels = ${subset.labelsOf?.(lead) ?? listOf(labels)}` : false);
    script.write(...subset.toColumns(parent));
    script.define("owners", owners);
    script.write(
      `cells = ${form.kind === "sparse" ? `entries(${code})` : code}`,
      "sizes = lengths(cells)",
      `assert sum(sizes) == ${count}, "deckle counted other items"`,
      `subset = ${dictionaryOf([
        [owner?.name ?? "", "repeated(owners, sizes)"],
        ...columns.map(({ name }): Field => [name, codeOf(name)]),
      ])}`,
    );
    if (!isRange(picked, count)) {
      script.define("picked", picked);
      script.write("subset = {name: take(cells, picked) for name, cells in subset.items()}");
    }
    return COLUMNS;
  };
