/** The Python for `withColumns`. */
import type { CallOptions, Column, StepData, Table } from "deckle";
import { borrow, wholeColumn } from "../../state/tables";
import type { Edit } from "../edits";
import type { Script } from "../script";
import { COLUMNS, isSeries, type Spelled, type Subset } from "../subset";
import { cellsOf, isColumn } from "./inputs";
import { type Places, valuesAt } from "./places";
import { requireZerosKept } from "./reductions";
import { Scope } from "./scope";
import { Unspelled } from "./syntax";
import { calling, isConstant, isTensor, numpyType, type Term } from "./terms";
import { parseIn, termOf } from "./translate";
import { noteComputed, spell } from "./values";

/** Makes `subset` an object whose columns can be read and set one by one. */
export function opened(script: Script, subset: Subset, table: Table): Subset {
  script.write(subset.opening ?? false, ...(subset.put ? [] : subset.toColumns(table)));
  return subset.put ? { ...subset, opening: undefined } : COLUMNS;
}

/** Adds or replaces a column. If `subset` cannot hold it, that becomes a dictionary of columns. */
export function put(script: Script, subset: Subset, table: Table, column: Column, values: Spelled) {
  const own = subset.put?.(table, column, values);
  const other = () => [
    `values = ${values.code}`,
    ...subset.toColumns(table),
    ...(COLUMNS.put?.(table, column, { ...values, code: "values" }) ?? []),
  ];
  script.write(...(own ?? other()));
  return own ? subset : COLUMNS;
}

function ofItems(scope: Scope, term: Term, column: Column): Spelled {
  const { form, cells } = term.source ?? {};
  requireZerosKept(scope, term);
  if (form?.kind !== column.kind || (form.items?.shape.length ?? 1) > 1) throw new Unspelled();
  if (isTensor(term)) return { kind: "array", code: term.code };
  if (form.items) return { kind: "list", code: `with_items(${cells}, ${term.code})` };
  const data = calling(term, `to_numpy(${numpyType(term.type)})`);
  return { kind: "array", code: `with_entries(${cells}, ${data.code})` };
}

async function translated(scope: Scope, text: string, column: Column): Promise<Spelled> {
  const node = await parseIn(scope, text);
  if (isColumn(node) && !isSeries(column)) {
    return {
      kind: column.kind === "sparse" ? "array" : "list",
      code: (await cellsOf(scope, node)).code,
    };
  }
  const term = await termOf(scope, node);
  if (term.source) return ofItems(scope, term, column);
  if (!isSeries(column)) throw new Unspelled();
  if (isConstant(term)) {
    const code = `pd.Series([${term.code}] * ${scope.table.length}, dtype="${term.type}")`;
    return { kind: "series", code };
  }
  const { code } = column.kind === "categorical" ? calling(term, 'astype("category")') : term;
  return { kind: "series", code };
}

/** Each column may read those before it, so each is a step of its own here. */
export const withColumns =
  (before: Table, columns: [string, StepData][], places: Places, call: CallOptions): Edit =>
  async (script, given) => {
    const [first, ...rest] = columns;
    if (!first) return given;
    const [name, data] = first;
    script.write("");
    const subset = opened(script, given, before);
    const step = { op: "withColumns", columns: { [name]: data } } as const;
    return borrow(before.apply([step], call), async (after) => {
      const made = wholeColumn(after, name) as Column;
      let values: Spelled | undefined;
      if (typeof data === "string") {
        values = await borrow(before.select(places.positions, call), async (rows) => {
          const scope = new Scope(rows, subset, script, call);
          const own = await scope.attempt(() => translated(scope, data, made));
          scope.writeInputs();
          return own;
        });
        if (!values) noteComputed(script, made.name, data);
      }
      values ??= spell(script, await valuesAt(after, made, places, call), made);
      const changed = put(script, subset, before, made, values);
      return withColumns(after, rest, places, call)(script, changed);
    });
  };
