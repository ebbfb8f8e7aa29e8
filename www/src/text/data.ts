/** The data within steps, in words. */
import type { StepData } from "deckle";

/** A number that JSON cannot hold is spelled out again, in place of its wrapping. */
const SPELLED_NUMBER = /\{"\$number":"([^"\\]*)"\}/g;

export const describeData = (data: StepData) =>
  data === null ? "missing" : JSON.stringify(data).replace(SPELLED_NUMBER, "$1");
