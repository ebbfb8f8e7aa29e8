/** Values as people type them. Whether a column can hold the value is for the package to say. */
import type { DType, Plain, Scalar, StepData } from "deckle";
import { spellNumber } from "./data";
import { isFloat, isInteger, isTime } from "./dtypes";
import { type ElementType, formatElement, formatScalar, isRecord } from "./values";

const SPECIAL: Record<string, string> = { nan: "NaN", inf: "Infinity", infinity: "Infinity" };
const GROUPED = /^[+-]?[1-9]\d{0,2}([,_'’\s])\d{3}(\1\d{3})*(?![\d_'’\s])/;
const DECIMAL = /^([+-]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([+-]?\d+))?$/;
const TRUE = ["true", "t", "yes", "y", "1"];
const FALSE = ["false", "f", "no", "n", "0"];

/** Takes out the marks between thousands, and makes a decimal comma a point. */
function ungrouped(text: string, dtype: DType): string {
  const [whole, mark] = GROUPED.exec(text) ?? [];
  if (!whole || !mark) return text.replace(",", ".");
  if (isFloat(dtype) && /^[+-]?\d+,\d{3}$/.test(text)) {
    throw new Error(
      `“${text}” could be ${text.replace(",", "")} or ${text.replace(",", ".")}. Type one of those.`,
    );
  }
  const rest = text.slice(whole.length);
  return whole.replaceAll(mark, "") + (mark === "," ? rest : rest.replace(",", "."));
}

/** Reads `1,234.5`, `1 000`, `−2,5`, `1e6`, `nan` and `-inf`. An integer keeps all its digits. */
export function parseNumber(typed: string, dtype: DType): StepData {
  const text = ungrouped(typed.trim().toLowerCase().replaceAll("−", "-"), dtype);
  const word = text.replace(/^[+-]/, "");
  if (Object.hasOwn(SPECIAL, word))
    return spellNumber(Number(text.replace(word, SPECIAL[word] ?? word)));
  const [, sign, whole = "", decimals = "", exponent = "0"] = DECIMAL.exec(text) ?? [];
  if (sign === undefined) throw new Error(`“${typed}” is not a number.`);
  const nearest = Number(text);
  const digits = whole + decimals;
  if (!Number.isFinite(nearest) || (nearest === 0 && /[1-9]/.test(digits))) {
    throw new Error(`“${typed}” is beyond the range of any number type.`);
  }
  if (isFloat(dtype) || !Number.isInteger(nearest)) return spellNumber(nearest);
  if (nearest === 0) return 0;
  const point = whole.length + Number(exponent);
  // Far from zero, the nearest float is whole even where the number is not.
  if (/[1-9]/.test(digits.slice(Math.max(0, point))))
    throw new Error(`“${typed}” is not a whole number.`);
  return spellNumber(BigInt(sign + digits.slice(0, point).padEnd(point, "0")));
}

/** The numbers that have names: classes, or the members of an enum. */
export function namedValues({ meaning, members }: ElementType) {
  if (meaning?.kind !== "class") return members ?? [];
  return meaning.names.map((name, value) => ({ name, value })).filter(({ name }) => name);
}

/** Reads `dog (1)`, `1` or `dog`. The package looks up a name, and suggests near ones. */
function parseNamed(text: string, type: ElementType): StepData {
  const known = namedValues(type);
  const shown = known.find(({ value }) => formatElement(value, type) === text);
  if (shown) return spellNumber(shown.value);
  if (!/^[+−-]?\d+$/.test(text)) return text;
  const namesake = known.find(({ name, value }) => name === text && `${value}` !== text);
  if (!namesake) return parseNumber(text, type.dtype);
  throw new Error(
    `“${text}” is a number, and also the name of ${namesake.value}. Pick from the list.`,
  );
}

function parseBoolean(text: string): boolean {
  const word = text.toLowerCase();
  if (TRUE.includes(word) || FALSE.includes(word)) return TRUE.includes(word);
  throw new Error(`“${text}” is neither True nor False.`);
}

/** One element. Text is taken as it is, and the package reads times. */
export function parseElement(typed: string, type: ElementType): StepData {
  const { dtype } = type;
  const text = typed.trim();
  if (dtype === "str") return typed;
  if (!text) throw new Error("Type a value, or press “Set missing”.");
  if (dtype === "bool") return parseBoolean(text);
  if (isTime(dtype)) return text;
  return isInteger(dtype) && namedValues(type).length
    ? parseNamed(text, type)
    : parseNumber(text, dtype);
}

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|[\w.+-]+/gs;
const PYTHON_WORDS: Record<string, string> = { True: "true", False: "false", None: "null" };

/** JSON, with Python's words and with `NaN` and `inf`. `JSON.parse` alone would round long integers. */
export function parseJson(typed: string, dtype: DType): StepData {
  const json = typed.replace(JSON_TOKEN, (token) => {
    if (Object.hasOwn(PYTHON_WORDS, token)) return PYTHON_WORDS[token] ?? token;
    if (!/^[+-]?([\d.]|nan$|inf$|infinity$)/i.test(token)) return token;
    const isWhole = isInteger(dtype) || (!isFloat(dtype) && /^[+-]?\d+$/.test(token));
    return JSON.stringify(parseNumber(token, isWhole ? "int64" : "float64"));
  });
  try {
    return JSON.parse(json);
  } catch {
    throw new Error(
      'This is not JSON. Write a list as [1, 2] or ["a", "b"], and a record as {"x": 1}.',
    );
  }
}

/** What `parseJson` reads back as the same value. Bytes have no such spelling. */
export function spellJson(value: Plain, type: ElementType): string {
  if (value instanceof Uint8Array) throw new Error("Bytes cannot be edited here.");
  if (Array.isArray(value)) return `[${value.map((own) => spellJson(own, type)).join(", ")}]`;
  if (isRecord(value)) {
    const fields = Object.entries(value).map(
      ([name, own]) => `${JSON.stringify(name)}: ${spellJson(own, { dtype: "object" })}`,
    );
    return `{${fields.join(", ")}}`;
  }
  if (typeof value !== "number" && typeof value !== "bigint") return JSON.stringify(value);
  const text = formatScalar(value, type.dtype, type.zone);
  return isTime(type.dtype) ? JSON.stringify(text) : text;
}

/** What `parseElement` reads back as the same value. */
export const spellElement = (value: Scalar, type: ElementType) =>
  value === null ? "" : formatElement(value, type);
