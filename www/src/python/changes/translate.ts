/** An expression as pandas and NumPy. What it cannot be sure of, it gives up with `Unspelled`. */
import type { Scalar } from "deckle";
import { FUNCTIONS } from "./functions";
import { cellsOf, columnTerm, entry, isColumn } from "./inputs";
import { among, compare, compute, connect, negate, prefixed } from "./operators";
import { REDUCTIONS, reduce } from "./reductions";
import type { Scope } from "./scope";
import { type Node, parse, Unspelled } from "./syntax";
import { constant, decided, type Term } from "./terms";

type Call = Extract<Node, { kind: "call" }>;

const MOST_LISTED = 200;
const NULL_TEST = /^(is|not)(null|na)$/;

async function termsOf(scope: Scope, nodes: Node[]): Promise<Term[]> {
  const terms: Term[] = [];
  for (const node of nodes) terms.push(await termOf(scope, node));
  return terms;
}

/** How many items a column's rows have and whether the rows are missing, whatever is in them. */
async function aboutRows(scope: Scope, { name, operands: [only], text }: Call) {
  if (!only || !isColumn(only) || (name !== "len" && !NULL_TEST.test(name))) return undefined;
  const { code, form } = await cellsOf(scope, only);
  if (!form.items && (form.kind !== "record" || name === "len")) return undefined;
  if (name === "len") return entry(scope, text, `series(sizes_of(${code}), "Int64")`, "Int64");
  const test = `${name.startsWith("not") ? "not " : ""}is_absent(cell)`;
  const tests = `pd.Series([${test} for cell in ${code}], dtype=bool)`;
  return { ...entry(scope, text, tests, "boolean"), isDecided: true };
}

const nullTestsIn = (node: Node): Call[] => {
  if (node.kind !== "call") return [];
  return NULL_TEST.test(node.name) ? [node] : node.operands.flatMap(nullTestsIn);
};

/** In the test of a `where` that chooses among items, `isnull` of a ragged column tests each item. */
async function operandsOfWhere(scope: Scope, [test, ...rest]: Node[]): Promise<Term[]> {
  const choices = await termsOf(scope, rest);
  if (!test) throw new Unspelled();
  const [nullTest] = choices.some(({ source }) => source) ? nullTestsIn(test) : [];
  if (nullTest && nullTest !== test) throw new Unspelled();
  return [await (nullTest ? applied(scope, nullTest) : termOf(scope, test)), ...choices];
}

/** A function of each value or item. */
async function applied(scope: Scope, node: Call): Promise<Term> {
  const { name, text } = node;
  const spell = FUNCTIONS.get(name);
  const [first, ...rest] = await (name === "where" ? operandsOfWhere : termsOf)(
    scope,
    node.operands,
  );
  if (!spell || !first || first.value !== undefined) throw new Unspelled();
  const keywords = new Map<string, Scalar>();
  for (const [key, own] of node.keywords) keywords.set(key, await scope.constantOf(own.text));
  const type = await scope.typeOf(text);
  const term = await spell({ scope, name, operands: [first, ...rest], keywords, text, type });
  // By itself, such a test would be one of whole rows.
  const isOfItems = NULL_TEST.test(name) && first.source;
  const sign = name.startsWith("not") ? "==" : "!=";
  return isOfItems ? { ...term, text: `(${first.text}) ${sign} (${first.text})` } : term;
}

async function operation(scope: Scope, { name, operands, text }: Call): Promise<Term> {
  const [first, second] = operands as [Node, Node?];
  const left = await termOf(scope, first);
  if (!second) {
    return name === "not" ? prefixed("~", left, text) : negate(scope, left, text);
  }
  if (second.kind === "list") {
    if (second.items.length > MOST_LISTED) throw new Unspelled();
    const isListed = among(left, await termsOf(scope, second.items), text);
    return name === "!=" ? prefixed("~", isListed, text) : isListed;
  }
  const right = await termOf(scope, second);
  if (name === "and" || name === "or") return connect(scope, name, [left, right], text);
  if (name === "in" || name === "isin") {
    const equal = compare(scope, "==", left, right, `(${left.text}) == (${right.text})`);
    return reduce(scope, "any", decided(equal), text);
  }
  if (/[=<>]/.test(name)) return compare(scope, name, left, right, text);
  return compute(scope, name, left, right, text);
}

async function callTerm(scope: Scope, node: Call): Promise<Term> {
  const { name, text } = node;
  const [first] = node.operands;
  if (!first) {
    if (name !== "row") throw new Unspelled();
    return entry(scope, "row", `pd.Series(${await scope.rowNumbers()}, dtype="Int64")`, "Int64");
  }
  if (/^(\W+|and|or|not|in|isin)$/.test(name)) return operation(scope, node);
  if (!REDUCTIONS.includes(name)) return (await aboutRows(scope, node)) ?? applied(scope, node);
  // Within a reduction, it is the items that may be missing.
  const isNullTest = first.kind === "call" && NULL_TEST.test(first.name);
  return reduce(
    scope,
    name,
    await (isNullTest ? applied(scope, first) : termOf(scope, first)),
    text,
  );
}

export async function termOf(scope: Scope, node: Node): Promise<Term> {
  const { text } = node;
  switch (node.kind) {
    case "constant":
      return constant(await scope.constantOf(text), await scope.typeOf(text), text);
    case "name":
    case "part":
      return columnTerm(scope, node);
    case "call":
      return callTerm(scope, node);
    case "list":
      throw new Unspelled();
  }
}

export const parseIn = (scope: Scope, text: string) => parse(text, (name) => scope.isName(name));
