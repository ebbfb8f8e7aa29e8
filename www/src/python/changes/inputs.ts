/** Columns and their parts as terms. */
import type { Form } from "deckle";
import { elementsPerRow, innermost } from "../../text/dtypes";
import { componentCode, type Named, resolve } from "../names";
import { literal, pandasType } from "../spelling";
import type { Scope } from "./scope";
import { type Node, Unspelled } from "./syntax";
import { numpyType, RANKS, type Term, type Type, typeOf } from "./terms";

export const isColumn = ({ kind }: Node) => kind === "name" || kind === "part";

/** The cells of a column or of a part of one, as `subset` holds them. */
export async function cellsOf(scope: Scope, node: Node): Promise<Named> {
  if (node.kind === "name") return resolve(scope.table, node.name, scope.subset.cellsOf);
  if (node.kind !== "part") throw new Unspelled();
  const whole = await cellsOf(scope, node.whole);
  return { code: componentCode(whole, node.key), form: await scope.formOf(node.text) };
}

/** A term of some Python that is named once, as an entry of `data`. */
export function entry(scope: Scope, text: string, code: string, type: Type): Term {
  const name = scope.input(text.replace(/^`([^`]*)`$/, "$1"), code);
  return { code: `data[${literal(name)}]`, rank: RANKS.atom, type, text };
}

/** Whether they are a series of the type that pandas has for their dtype. */
export const areTyped = ({ subset }: Scope, { column, form }: Named) =>
  subset.isTyped === true && column !== undefined && form.kind === "dense" && !form.shape[1];

function itemsCode(scope: Scope, text: string, cells: string, form: Form, type: Type): string {
  if (form.kind === "sparse") return `entries_of(${cells}, "${type}")`;
  // Python may hold a missing tensor as one None, and an array has no missing integers.
  if (!form.items || form.items.shape.length > 1) scope.forbid(`any(isnull(${text}))`);
  if (form.items?.items || (!form.items && type === "string")) throw new Unspelled();
  if (form.items) return `items_of(${cells}, "${type}")`;
  const reshaping = form.shape.length > 2 ? `.reshape(-1, ${form.shape.slice(1).join(", ")})` : "";
  return `np.asarray(${cells}, ${numpyType(type)})${reshaping}`;
}

export async function columnTerm(scope: Scope, node: Node): Promise<Term> {
  const { text } = node;
  const named = await cellsOf(scope, node);
  const { code: cells, form } = named;
  const type = typeOf(form);
  if (!type || (type === "string" && scope.script.hasMixedValues)) throw new Unspelled();

  let term: Term;
  if (form.items || form.kind === "sparse" || elementsPerRow(form) !== 1) {
    const items = entry(scope, text, itemsCode(scope, text, cells, form, type), type);
    term = { ...items, source: { text, form, cells, items: items.code } };
  } else if (areTyped(scope, named) && pandasType(form.dtype) === type) {
    term = { code: cells, rank: RANKS.atom, type, text };
  } else {
    term = entry(scope, text, `series(${cells}, "${type}")`, type);
  }
  const { dtype, meaning = form.meaning } = innermost(form);
  if (dtype === "uint64") scope.forbid(`${text} >= 2 ** 63`, term);
  return { ...term, classes: meaning?.kind === "class" ? meaning.names : undefined };
}
