/** Where two values of cells differ. The package says that they do; this finds the place to show. */
import type { Plain } from "deckle";
import { isRecord } from "./values.js";

interface Difference {
  /** Such as `[3].content`, or empty if the values differ as a whole. */
  place: string;
  before: Plain;
  after: Plain;
}

const isNumeric = (value: Plain): value is number | bigint | boolean =>
  ["number", "bigint", "boolean"].includes(typeof value);

function sameScalar(a: Plain, b: Plain): boolean {
  if (a instanceof Uint8Array && b instanceof Uint8Array) {
    return a.length === b.length && a.every((byte, k) => byte === b[k]);
  }
  // An int64 and a float of one value are equal, as they are when rows are compared.
  return Object.is(a, b) || (isNumeric(a) && isNumeric(b) && a <= b && a >= b);
}

/** Each element or field that differs, in order. Lists of different lengths differ as a whole. */
export function* differences(before: Plain, after: Plain, place = ""): Generator<Difference> {
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
    for (const [k, old] of before.entries()) {
      if (old !== after[k]) yield* differences(old, after[k] ?? null, `${place}[${k}]`);
    }
  } else if (isRecord(before) && isRecord(after)) {
    for (const name of Object.keys({ ...before, ...after })) {
      yield* differences(before[name] ?? null, after[name] ?? null, `${place}.${name}`);
    }
  } else if (!sameScalar(before, after)) yield { place, before, after };
}

export const sameValue = (a: Plain, b: Plain) => Boolean(differences(a, b).next().done);

/** The characters that stay before the first one that differs. */
const CONTEXT = 24;

/** Two texts without most of a long start that they share, so that the change is in sight. */
export function fromFirstChange(before: string, after: string): [string, string] {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  if (shared <= 2 * CONTEXT) return [before, after];
  const cut = (text: string) => `…${text.slice(shared - CONTEXT).replace(/^\p{Surrogate}/u, "")}`;
  return [cut(before), cut(after)];
}
