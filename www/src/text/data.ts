/** The plain data within steps. */
import type { StepData } from "deckle";

/** A number that JSON cannot hold is spelled out again, in place of its wrapping. */
const SPELLED_NUMBER = /\{"\$number":"([^"\\]*)"\}/g;

export const describeData = (data: StepData) =>
  data === null ? "missing" : JSON.stringify(data).replace(SPELLED_NUMBER, "$1");

/** Whether two pieces of plain data, such as steps, are the same. */
export const same = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);
