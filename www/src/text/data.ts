/** The plain data within steps. */
import type { StepData } from "deckle";

/** A number as a step holds it: as text, if JSON would change it. */
export function spellNumber(number: number | bigint): StepData {
  if (Object.is(number, -0)) return { $number: "-0" };
  const isSafe = typeof number === "bigint" ? Number.isSafeInteger : Number.isFinite;
  return isSafe(Number(number)) ? Number(number) : { $number: `${number}` };
}

/** A number that JSON cannot hold is spelled out again, in place of its wrapping. */
const SPELLED_NUMBER = /\{"\$number":"([^"\\]*)"\}/g;

export const describeData = (data: StepData) =>
  data === null ? "missing" : JSON.stringify(data).replace(SPELLED_NUMBER, "$1");

/** Whether two pieces of plain data, such as steps, are the same. */
export const same = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);
