/** The Python for `aggregate`, which gives a frame whatever the file. */
import type { CallOptions, Column, Step, Table } from "deckle";
import { columnOf } from "../../state/tables";
import { isTime } from "../../text/dtypes";
import type { Edit } from "../edits";
import { resolve } from "../names";
import { isRange } from "../numbers";
import { NoScript } from "../script";
import { dictionaryOf, type Field, indented, literal } from "../spelling";
import { FRAME, isSeries } from "../subset";
import { opened } from "./columns";
import { areTyped, cellsOf, isColumn } from "./inputs";
import { requireZerosKept } from "./reductions";
import { Scope } from "./scope";
import { Unspelled } from "./syntax";
import { calling, cast, isConstant, isTensor, operand, type Term, typeOf, withCode } from "./terms";
import { parseIn, termOf } from "./translate";
import { noteComputed, readValues, spell } from "./values";

type Aggregate = Extract<Step, { op: "aggregate" }>;

const FIGURE = /^\s*(\w+)\s*\(\s*(.*?)(?:,\s*ddof\s*=\s*(\d+))?\s*\)\s*$/s;

async function keyCode(scope: Scope, name: string): Promise<string> {
  const named = await resolve(scope.table, name, scope.subset.cellsOf);
  const { code, form } = named;
  if (form.kind === "sparse") throw new NoScript("pandas cannot group by a sparse matrix's rows.");
  if (areTyped(scope, named)) return code;
  const type = isSeries(form) && typeOf(form);
  if (type && type !== "string") {
    return `series(${code}, "${form.dtype === "uint64" ? "UInt64" : type}")`;
  }
  return `pd.Series(list(${code})${isSeries(form) && isTime(form.dtype) ? "" : ", dtype=object"})`;
}

/** The series that a figure is taken of, whose index holds the row of each value. */
async function argumentOf(scope: Scope, figure: string, text: string): Promise<Term> {
  const node = await parseIn(scope, text);
  if (figure === "nunique" && isColumn(node) && !scope.script.hasMixedValues) {
    const { code, form } = await cellsOf(scope, node);
    const wholes = `pd.Series([whole(cell) for cell in ${code}], dtype=object)`;
    if (form.items) return { code: wholes, rank: Infinity, type: "string", text };
  }
  const term = await termOf(scope, node);
  const { source, type } = term;
  requireZerosKept(scope, term);
  const isUnfit =
    source?.form.kind === "sparse" ? figure !== "sum" : source && figure === "nunique";
  if (isConstant(term) || isUnfit) throw new Unspelled();
  if (figure === "min" || figure === "max") {
    // Categories may have an order of their own, and pandas cannot order text beside NA.
    const form = await scope.formOf(text);
    if ((form.items ?? form).kind === "categorical") throw new Unspelled();
    if (type === "string") return calling(term, "dropna()");
  }
  const isWhole = type === "Int64" || type === "boolean";
  const wide = { sum: isWhole ? "Int64" : "float64", mean: "float64", std: "float64" } as const;
  const values = cast(term, wide[figure as keyof typeof wide] ?? type);
  return isTensor(values) ? withCode(values, `by_row(${values.code}, "${values.type}")`) : values;
}

/** A figure for each of `count` groups, or else for all rows. */
async function figureCode(scope: Scope, call: string, count: number | undefined): Promise<string> {
  const [, written = "", text = "", ddof = "0"] = FIGURE.exec(call) ?? [];
  const figure = written.toLowerCase().replace("distinct", "nunique");
  if (figure === "count" && (text === "" || text === "*")) {
    return count === undefined ? `[${scope.table.length}]` : "groups.groupby(groups).size()";
  }
  const values = await argumentOf(scope, figure, text);
  const method = `${figure}(${figure === "std" ? `ddof=${Number(ddof)}` : ""})`;
  if (count === undefined) return `[${operand(values)}.${method}]`;
  const figures = `${operand(values)}.groupby(groups).${method}`;
  const isZeroOfNone = values.source && (figure === "count" || figure === "sum");
  return isZeroOfNone ? `${figures}.reindex(range(${count}), fill_value=0)` : figures;
}

async function grouping(scope: Scope, by: readonly string[], made: Table): Promise<string[]> {
  const keys: Field[] = [];
  for (const name of by) keys.push([name, await keyCode(scope, name)]);
  const isPlain = (column: Column) => isSeries(column) && (typeOf(column) || isTime(column.dtype));
  const arePlain = made.columns.slice(0, by.length).every(isPlain) && !scope.script.hasMixedValues;
  return [
    `keys = pd.DataFrame(${dictionaryOf(keys)})`,
    `groups = keys${arePlain ? "" : ".map(whole)"}.groupby(list(keys), sort=False, dropna=False).ngroup()`,
    `assert groups.nunique() == ${made.length}, "deckle counted other groups"`,
  ];
}

/** `subset` has all rows of `before`, and gets the rows `wanted` of `made`. */
export const aggregate =
  (before: Table, made: Table, step: Aggregate, wanted: Float64Array, call: CallOptions): Edit =>
  async (script, given) => {
    const { by } = step;
    script.write("");
    const scope = new Scope(before, opened(script, given, before), script, call);
    if (by.length) script.write(...(await grouping(scope, by, made)));

    const entries = by.length ? ["**keys[~groups.duplicated()].reset_index(drop=True),"] : [];
    for (const [name, figure] of Object.entries(step.columns)) {
      let code = await scope.attempt(() =>
        figureCode(scope, figure, by.length ? made.length : undefined),
      );
      if (code === undefined) {
        const column = columnOf(made, name) as Column;
        noteComputed(script, name, figure);
        code = spell(script, await readValues(made, column, call), column).code;
      }
      entries.push(`${literal(name)}: ${code},`);
    }
    scope.writeInputs();
    script.write("subset = pd.DataFrame({", ...indented(entries), "})");
    if (!isRange(wanted, made.length)) {
      script.define("picked", wanted);
      script.write("subset = subset.iloc[picked].reset_index(drop=True)");
    }
    return { ...FRAME, opening: undefined };
  };
