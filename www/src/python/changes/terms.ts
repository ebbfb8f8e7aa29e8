/** Parts of an expression as Python, each in one of a few types whose rules are those of deckle. */
import type { Form, Scalar } from "deckle";
import { innermost, isInteger } from "../../text/dtypes";
import { scalarCode } from "../spelling";
import { Unspelled } from "./syntax";

/** pandas' names. A float is missing as NaN, and the others as NA. */
export type Type = "boolean" | "Int64" | "float32" | "float64" | "string";

/** How tightly Python binds. */
export const RANKS = { test: 0, or: 1, and: 2, sum: 3, product: 4, sign: 5, power: 6, atom: 7 };

/** A column with several values in each row, which are a term's items. */
export interface ColumnSource {
  text: string;
  form: Form;
  /** The Python for its cells, and for its items. */
  cells: string;
  items: string;
}

/**
 * A constant, or else a series with a value for each row. With a `source`, it is a NumPy array of a
 * tensor's shape, or a series of items or stored entries whose index holds their rows.
 */
export interface Term {
  code: string;
  rank: number;
  type: Type;
  /** The same as an expression of deckle's. */
  text: string;
  value?: Scalar;
  source?: ColumnSource;
  /** Whether it is a test that is never missing. */
  isDecided?: boolean;
  /** The names of the classes that its numbers stand for. */
  classes?: readonly string[];
}

/** Times, bytes, records and the rarer numbers have none. */
export function typeOf(form: Form): Type | undefined {
  const { dtype } = innermost(form);
  if (dtype === "float32" || dtype === "float64") return dtype;
  if (dtype === "bool") return "boolean";
  if (dtype === "str") return "string";
  return isInteger(dtype) ? "Int64" : undefined;
}

export const isConstant = ({ value }: Term) => value !== undefined;
export const isFloating = (type: Type) => type.startsWith("float");
export const isTensor = ({ source }: Term) =>
  source !== undefined && source.form.kind !== "ragged" && source.form.kind !== "sparse";

export const numpyType = (type: Type) =>
  ({
    boolean: "bool",
    Int64: "np.int64",
    float32: "np.float32",
    float64: "float",
    string: "object",
  })[type];

/** Its code, in brackets if it binds less tightly than this. */
export const operand = ({ code, rank }: Term, least = RANKS.atom) =>
  rank < least ? `(${code})` : code;

export const withCode = (term: Term, code: string): Term => ({ ...term, code, rank: RANKS.atom });

/** The same term with a method called on it. */
export const calling = (term: Term, method: string) => withCode(term, `${operand(term)}.${method}`);

export function constant(value: Scalar, type: Type, text: string): Term {
  const code = value === null ? "np.nan" : scalarCode(value);
  return { code, rank: code.startsWith("-") ? RANKS.sign : RANKS.atom, type, text, value };
}

/** A constant needs no cast, because NumPy gives it the type that it meets. */
export function cast(term: Term, type: Type): Term {
  if (term.type === type || isConstant(term)) return term;
  if (term.type === "string" || type === "string") throw new Unspelled();
  const name = isTensor(term) || isFloating(type) ? numpyType(type) : `"${type}"`;
  return { ...calling(term, `astype(${name})`), type, isDecided: false };
}

/** A test that fails where it would be missing. */
export function decided(test: Term): Term {
  if (isConstant(test)) throw new Unspelled();
  if (test.isDecided || isTensor(test)) return test;
  return { ...calling(test, "fillna(False)"), isDecided: true };
}
