/** The functions that give a value for each value. */
import type { Scalar } from "deckle";
import { literal } from "../spelling";
import { aligned, inRange, sourceOf, suited } from "./operators";
import type { Scope } from "./scope";
import { Unspelled } from "./syntax";
import { calling, cast, decided, isTensor, RANKS, type Term, type Type } from "./terms";

export interface Call {
  scope: Scope;
  name: string;
  operands: [Term, ...Term[]];
  keywords: ReadonlyMap<string, Scalar>;
  /** The whole call, and the type that deckle gives it. */
  text: string;
  type: Type;
}

const result = ({ operands, text, type }: Call, code: string): Term => ({
  code,
  rank: RANKS.atom,
  type,
  text,
  source: sourceOf(...operands),
});

const test = (call: Call, code: string): Term => ({ ...result(call, code), isDecided: true });

function numeric(call: Call): Term {
  const { scope, name, operands, keywords, type } = call;
  const [first, second] = operands;
  const digits = Number(second?.value ?? keywords.get("decimals") ?? 0);
  if (type === "boolean") throw new Unspelled();
  const number = cast(first, type);
  if (type === "Int64" && name !== "abs") {
    if (digits >= 0) return { ...number, classes: undefined };
    // NumPy rounds an integer by way of a float.
    scope.forbid(`abs(${first.text}) > 2 ** 53`, first);
  }
  const term = result(call, `np.${name}(${number.code}${digits ? `, ${digits}` : ""})`);
  return type === "Int64" ? inRange(scope, term) : term;
}

function where(call: Call): Term {
  const { scope, operands, type } = call;
  const [condition, first, second] = operands;
  if (!first || !second) throw new Unspelled();
  const choices = [suited(first, second), suited(second, first)].map((term) => cast(term, type));
  const terms = aligned(scope, decided(condition), ...choices);
  const list = terms.map(({ code }) => code).join(", ");
  if (!terms.some(isTensor)) return result(call, `where(${list}, "${type}")`);
  const isPlain = ({ value }: Term) => value !== null && typeof value !== "string";
  if (!choices.every(isPlain)) throw new Unspelled();
  return result(call, `np.where(${list})`);
}

/** The constant texts after a function's first argument. */
const textsOf = ({ operands }: Call) =>
  operands.slice(1).map(({ value }) => {
    if (typeof value !== "string") throw new Unspelled();
    return value;
  });

/** Where pandas leaves text to Arrow, letters and patterns keep Python's meaning in ASCII alone. */
async function method({ scope, operands: [first] }: Call, code: string): Promise<string> {
  const hasWide = await scope.holds(`matches(${first.text}, "[^ -~]")`, first);
  return calling(hasWide ? calling(first, 'astype("string[python]")') : first, `str.${code}`).code;
}

/** The arguments of pandas' `contains` and `replace`. */
function searching(call: Call): string {
  const [pattern = "", replacement = ""] = textsOf(call);
  const isPattern = call.name === "matches" || call.keywords.get("regex") === true;
  const ignoresCase = call.keywords.get("case") === false;
  // Python's versions differ on \B, and to ignore case pandas reads the new text as a template.
  if (isPattern ? pattern.includes("\\B") : ignoresCase && replacement.includes("\\")) {
    throw new Unspelled();
  }
  const options = [`regex=${isPattern ? "True" : "False"}`, ...(ignoresCase ? ["case=False"] : [])];
  return [...textsOf(call).map(literal), ...options].join(", ");
}

const changeText = async (call: Call) =>
  result(call, await method(call, `${call.name}(${textsOf(call).map(literal).join(", ")})`));

const contains = async (call: Call) =>
  test(call, await method(call, `contains(${searching(call)}, na=False)`));

const testEnd = (call: Call) =>
  test(
    call,
    calling(call.operands[0], `str.${call.name}(${textsOf(call).map(literal)}, na=False)`).code,
  );

function testMissing(call: Call): Term {
  const [first] = call.operands;
  const name = call.name.startsWith("not") ? "notna" : "isna";
  return test(
    call,
    isTensor(first) ? `pd.${name}(${first.code})` : calling(first, `${name}()`).code,
  );
}

function countLetters(call: Call): Term {
  const [first] = call.operands;
  if (first.source) throw new Unspelled();
  return result(call, calling(first, "str.len()").code);
}

type Spell = (call: Call) => Term | Promise<Term>;

const each = (names: string, spell: Spell) =>
  names.split(" ").map((name) => [name, spell] as const);

export const FUNCTIONS: ReadonlyMap<string, Spell> = new Map([
  ...each("abs floor sqrt log round", numeric),
  ...each("isnull isna notnull notna", testMissing),
  ...each("lower upper strip", changeText),
  ...each("contains matches", contains),
  ...each("startswith endswith", testEnd),
  ["replace", async (call) => result(call, await method(call, `replace(${searching(call)})`))],
  ["len", countLetters],
  ["where", where],
]);
