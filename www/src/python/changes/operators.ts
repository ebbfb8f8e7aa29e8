/** Operators on terms. pandas wraps integers and spreads NA, so each says where it must not. */

import { packed } from "../spelling";
import type { Scope } from "./scope";
import { Unspelled } from "./syntax";
import {
  type ColumnSource,
  calling,
  cast,
  constant,
  decided,
  isConstant,
  isFloating,
  isTensor,
  numpyType,
  operand,
  RANKS,
  type Term,
  type Type,
  withCode,
} from "./terms";

const LARGEST_FLOAT32 = 3.4e38;

function requireAlike(scope: Scope, own: ColumnSource, other: ColumnSource): void {
  const kinds = [own, other].map(({ form }) => `${form.kind} ${form.shape}`);
  if (kinds[0] !== kinds[1] || own.form.kind === "sparse") throw new Unspelled();
  if (own.form.items) scope.forbid(`isnull(${own.text}) != isnull(${other.text})`);
}

/** Terms with the same positions: a row's value is repeated for each of its items. */
export function aligned<T extends Term[]>(scope: Scope, ...terms: T): T {
  const lead = terms.find(({ source }) => source);
  const source = lead?.source;
  if (!source) return terms;
  return terms.map((term) => {
    if (term.source && term.source.items !== source.items) requireAlike(scope, term.source, source);
    if (term.source || isConstant(term)) return term;
    if (!isTensor(lead)) return { ...calling(term, `loc[${source.items}.index]`), source };
    if (!isFloating(term.type)) scope.forbid(`isnull(${term.text})`);
    const axes = ", None".repeat(source.form.shape.length - 1);
    return { ...calling(term, `to_numpy(${numpyType(term.type)})[:${axes}]`), source };
  }) as T;
}

export const sourceOf = (...terms: Term[]) => terms.find(({ source }) => source)?.source;

/** deckle computes on past the end of a type, where NumPy wraps or overflows. */
export function inRange(scope: Scope, term: Term): Term {
  if (term.type === "Int64") scope.forbid(`abs(${term.text}) >= 2 ** 63`, term);
  if (term.type === "float32") scope.forbid(`abs(${term.text}) > ${LARGEST_FLOAT32}`, term);
  return term;
}

/** An integer as a float, which must be the same number. */
export function exactly(scope: Scope, term: Term, type: Type): Term {
  if (term.type === "Int64" && isFloating(type)) scope.forbid(`abs(${term.text}) > 2 ** 53`, term);
  return cast(term, type);
}

/** A constant as a column reads it: the name of a class is its number. */
export function suited(term: Term, { type, classes }: Term): Term {
  const { value, text } = term;
  if (typeof value === "string" && classes) return constant(classes.indexOf(value), "Int64", text);
  const size = Math.abs(Number(value));
  if (type === "float32" && size > LARGEST_FLOAT32 && size < Infinity) throw new Unspelled();
  return term;
}

function commonType(left: Term, right: Term): Type {
  const types = [left, right].map(({ type }) => type);
  const column = isConstant(left) ? right : isConstant(right) && left;
  if (column && isFloating(column.type)) return column.type;
  if (left.type === right.type) return left.type;
  if (types.includes("string")) throw new Unspelled();
  return types.some(isFloating) ? "float64" : "Int64";
}

export function compare(scope: Scope, sign: string, first: Term, second: Term, text: string): Term {
  const [one, other] = [suited(first, second), suited(second, first)];
  const type = commonType(one, other);
  const convert = (term: Term) =>
    typeof term.value === "string" || typeof term.value === "number"
      ? term
      : exactly(scope, term, type);
  if (one.value === null || other.value === null) throw new Unspelled();
  const pair = aligned(scope, convert(one), convert(other));
  const code = pair.map((term) => operand(term, RANKS.sum)).join(` ${sign} `);
  const test: Term = { code, rank: RANKS.test, type: "boolean", text, source: sourceOf(...pair) };
  // A missing value is unequal to everything, as NaN is by itself.
  const isPlain = isFloating(type) || isTensor(test) || (one.isDecided && other.isDecided);
  const whole = isPlain ? test : calling(test, `fillna(${sign === "!=" ? "True" : "False"})`);
  return { ...whole, isDecided: true };
}

export function among(term: Term, list: Term[], text: string): Term {
  const items = list.map((item) => suited(item, term));
  const isPlain = (item: Term) =>
    isConstant(item) && item.value !== null && commonType(term, item) === term.type;
  if (isTensor(term) || !items.every(isPlain)) throw new Unspelled();
  const codes = items.map(({ code }) => code);
  if (isFloating(term.type) && items.some(({ value }) => typeof value === "bigint")) {
    throw new Unspelled();
  }
  const values =
    term.type === "float32" ? packed("np.float32([", codes, "])") : packed("[", codes, "]");
  const { code, rank, source } = calling(term, `isin(${values})`);
  return { code, rank, source, type: "boolean", text, isDecided: true };
}

export function connect(scope: Scope, word: "and" | "or", tests: Term[], text: string): Term {
  const parts = aligned(scope, ...tests.map(decided));
  const rank = RANKS[word];
  const code = parts.map((term) => operand(term, rank)).join(word === "and" ? " & " : " | ");
  return { code, rank, type: "boolean", text, source: sourceOf(...parts), isDecided: true };
}

export const prefixed = (sign: string, term: Term, text: string): Term => ({
  ...withCode(term, `${sign}${operand(term, RANKS.power)}`),
  rank: RANKS.sign,
  text,
  classes: undefined,
});

/** NumPy makes 1 of `nan ** 0` and of `1 ** nan`, and has no negative powers of integers. */
function requirePlainPower(scope: Scope, base: Term, exponent: Term, type: Type): void {
  const isSafe = isConstant(exponent)
    ? Number(exponent.value) !== 0
    : isConstant(base) && Number(base.value) !== 1;
  if (!isSafe) throw new Unspelled();
  if (type === "Int64") scope.forbid(`(${exponent.text}) < 0`, exponent);
  // NumPy takes a square root instead.
  if (exponent.value === 0.5) scope.forbid(`(${base.text}) == -inf`, base);
}

/** deckle subtracts from 0, and so makes no negative zero, which a division would show. */
export async function negate(scope: Scope, term: Term, text: string): Promise<Term> {
  const type = await scope.typeOf(text);
  if (isFloating(type) && (await scope.holds(`(${term.text}) == 0`, term))) {
    return compute(scope, "-", constant(0, "Int64", "0"), term, text);
  }
  return inRange(scope, prefixed("-", cast(term, type), text));
}

export async function compute(scope: Scope, sign: string, one: Term, other: Term, text: string) {
  const type = await scope.typeOf(text);
  if (one.value === null || other.value === null) throw new Unspelled();
  if (sign === "**") requirePlainPower(scope, one, other, type);
  if (type === "Int64" && (sign === "//" || sign === "%")) {
    scope.forbid(`(${other.text}) == 0`, other);
  }
  const [left, right] = aligned(
    scope,
    cast(suited(one, other), type),
    cast(suited(other, one), type),
  );
  const rank =
    sign === "**" ? RANKS.power : sign === "+" || sign === "-" ? RANKS.sum : RANKS.product;
  const [least, leastRight] = sign === "**" ? [RANKS.atom, RANKS.sign] : [rank, rank + 1];
  const code = `${operand(left, least)} ${sign} ${operand(right, leastRight)}`;
  return inRange(scope, { code, rank, type, text, source: sourceOf(left, right) });
}
