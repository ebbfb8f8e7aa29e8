/** The functions that give one value for all of a row's items. Missing items are skipped. */
import { inRange } from "./operators";
import type { Scope } from "./scope";
import { Unspelled } from "./syntax";
import { type ColumnSource, cast, isTensor, operand, RANKS, type Term, type Type } from "./terms";

export const REDUCTIONS = ["min", "max", "mean", "sum", "any", "all", "argmax", "norm"];

/** Of a sparse matrix Python computes with the stored entries, so its zeros must have stayed zeros. */
export function requireZerosKept(scope: Scope, { source, text }: Term): void {
  if (source?.form.kind === "sparse") scope.forbid(`any(${source.text} == 0 and (${text}) != 0)`);
}

function ofTensor(
  scope: Scope,
  name: string,
  items: Term,
  { form }: ColumnSource,
  type: Type,
): string {
  const axes = [...form.shape.keys()].slice(1);
  if (name === "argmax") {
    if (axes.length > 1) throw new Unspelled();
    scope.forbid(`all(isnull(${items.text}))`);
  }
  const figure = name === "any" || name === "all" ? name : `nan${name}`;
  const axis = axes.length > 1 ? `(${axes.join(", ")})` : "1";
  return `pd.Series(np.${figure}(${items.code}, axis=${axis}), dtype="${type}")`;
}

const OF_NO_ITEMS: Record<string, string> = { sum: ", 0", any: ", False", all: ", True" };

function ofItems(scope: Scope, name: string, items: Term, { form, cells }: ColumnSource): string {
  const call = (figure: string) =>
    `per_row(${cells}, ${items.code}, "${figure}"${OF_NO_ITEMS[figure] ?? ""})`;
  if (form.kind === "ragged" && name !== "argmax") return call(name);
  if (name === "sum" || name === "any") return call(name);
  if (name !== "mean") throw new Unspelled();
  scope.forbid(`any(isnull(${items.text}))`);
  return `${call("sum")}.div(${form.shape[1]})`;
}

function figureOf(scope: Scope, name: string, items: Term, type: Type): string {
  if (!items.source) throw new Unspelled();
  if (isTensor(items)) return ofTensor(scope, name, items, items.source, type);
  return ofItems(scope, name, items, items.source);
}

export async function reduce(scope: Scope, name: string, items: Term, text: string): Promise<Term> {
  const type = await scope.typeOf(text);
  requireZerosKept(scope, items);
  const term = { rank: RANKS.atom, type, text };
  if (name === "norm") {
    const squares = { ...items, code: `${operand(cast(items, "float64"))} ** 2` };
    const code = `np.sqrt(${figureOf(scope, "sum", squares, "float64")})`;
    return inRange(scope, cast({ ...term, code, type: "float64" }, type));
  }
  if (type === "boolean" && items.type !== "boolean") throw new Unspelled();
  const code = figureOf(scope, name, name === "argmax" ? items : cast(items, type), type);
  return name === "sum" ? inRange(scope, { ...term, code }) : { ...term, code };
}
