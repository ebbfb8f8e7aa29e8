/** The kinds of Python object that `subset` can be, and what each can do without becoming another. */
import type { Column, Form, Table } from "deckle";
import { type CellsOf, columnCode, inDictionary } from "./names";
import { listOf, literal } from "./spelling";

/** The Python for a column's values: a series numbered from 0, an array or matrix, or any sequence. */
export interface Spelled {
  kind: "series" | "array" | "list";
  code: string;
}

/** Each member gives the statements that do it. */
export interface Subset {
  /** Makes it a dictionary with a sequence for each column, which can do everything. */
  toColumns(table: Table): string[];
  keepColumns?(names: readonly string[]): string[];
  addColumn?(name: string, values: string): string[];
  /** Keeps the positions `kept` of these columns' labels, if it can. */
  keepLabels?(columns: readonly Column[]): string[] | undefined;
  /** The expression for a column's labels, which otherwise have to be spelled out. */
  labelsOf?(column: string): string;
  cellsOf: CellsOf;
  /** Whether each plain column is a series of its `pandasType`. */
  isTyped?: boolean;
  /** What must be done once before it is changed. */
  opening?: string;
  /** Adds a column to those of `table` or replaces one, if it can hold such values. */
  put?(table: Table, column: Column, values: Spelled): string[] | undefined;
  /** Sets one value in the rows `changed` of a column, if it has a way of its own to. */
  set?(column: Column, value: string): string[] | undefined;
}

export const COLUMNS: Subset = {
  toColumns: () => [],
  keepColumns: (names) => [`subset = {name: subset[name] for name in ${listOf(names)}}`],
  addColumn: (name, values) => [`subset = {${literal(name)}: ${values}, **subset}`],
  cellsOf: inDictionary,
  put: (_, { name }, { kind, code }) => [
    `${columnCode(name)} = ${kind === "series" ? `cells_of(${code})` : code}`,
  ],
};

/** Whether a column has one value in each row, which a pandas series can hold. */
export const isSeries = ({ shape, dtype }: Form) =>
  shape.length === 1 && dtype !== "object" && !dtype.startsWith("complex");

export const FRAME: Subset = {
  toColumns: () => ["subset = {name: cells_of(cells) for name, cells in subset.items()}"],
  keepColumns: (names) => [`subset = subset[${listOf(names)}]`],
  addColumn: (name, values) => [`subset.insert(0, ${literal(name)}, ${values})`],
  cellsOf: (column) =>
    isSeries(column) ? columnCode(column.name) : `cells_of(${columnCode(column.name)})`,
  opening: "subset = subset.reset_index(drop=True)",
  put: (_, { name }, { kind, code }) =>
    kind === "series" ? [`${columnCode(name)} = ${code}`] : undefined,
  set(column, value) {
    const { name, kind, dtype } = column;
    if (!isSeries(column)) return undefined;
    // The result of a test is of NumPy's bool, which has no missing value.
    const fits = this.isTyped && kind === "dense" && !(dtype === "bool" && value === "None");
    if (fits) return [`subset.loc[changed, ${literal(name)}] = ${value}`];
    return [`${columnCode(name)} = edited_series(${columnCode(name)}, changed, ${value})`];
  },
};

/** An array or a matrix that is the table's only column. */
export const lone = (name: string, values = "subset"): Subset => ({
  toColumns: () => [`subset = {${literal(name)}: ${values}}`],
  cellsOf: () => values,
});
