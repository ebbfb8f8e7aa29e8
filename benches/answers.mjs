// Answers in one form for every reader, so that they can be compared. floor.py does the same.

/**
 * @typedef {ArrayLike<number | bigint | string>} Part
 * @typedef {{ parts: Part[], near?: number[] }} Arrays `near` are float64 sums, which may round
 * @typedef {Arrays | { figures: number[] }} Result arrays, or count, min, max, mean and std
 * @typedef {{ hashes?: string[], near?: number[], figures?: number[], bytes: number }} Answer
 *
 * @typedef {object} Reader
 * @property {() => Promise<unknown>} [prepare] loads and compiles, before the clock starts
 * @property {(input: any, task: any) => Promise<Finished>} run
 *
 * @typedef {object} Finished
 * @property {() => Result | Promise<Result | Result[]>} result what was read in the common form,
 * which is made untimed
 * @property {{ wallMs: number }} [times] from a reader that keeps its own clock
 */

/** NumPy sums float32 in float32, so figures agree to about this share of their spread. */
const TOLERANCE = 1e-3;
/** The relative error of a float64 sum that is taken in another order. */
const ROUNDING = 1e-9;

/** @param {Part} part */
function encode(part) {
  if (typeof part[0] === "string") return new TextEncoder().encode(Array.from(part).join("\0"));
  if (part instanceof BigInt64Array || typeof part[0] === "bigint")
    return Float64Array.from(part, Number);
  return new Float64Array(/** @type {ArrayLike<number>} */ (part));
}

/**
 * @param {Result} result
 * @returns {Promise<Answer>}
 */
export async function toAnswer(result) {
  if ("figures" in result) return { figures: result.figures, bytes: 0 };
  const hashes = [];
  let bytes = 0;
  for (const part of result.parts) {
    const encoded = encode(part);
    const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", encoded));
    hashes.push(Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join(""));
    bytes += ArrayBuffer.isView(part) ? part.byteLength : encoded.byteLength;
  }
  return { hashes, near: result.near, bytes };
}

/**
 * @param {Answer} a
 * @param {Answer} b
 */
export function agree(a, b) {
  if (!a.figures || !b.figures) {
    return String(a.hashes) === String(b.hashes) && areNear(a.near ?? [], b.near ?? []);
  }
  const slack = TOLERANCE * Number(a.figures[4]);
  // The count, the least and the greatest are exact.
  return a.figures.every((x, k) => Math.abs(x - Number(b.figures?.[k])) <= (k < 3 ? 0 : slack));
}

/**
 * @param {number[]} a
 * @param {number[]} b
 */
function areNear(a, b) {
  return (
    a.length === b.length && a.every((x, k) => Math.abs(x - Number(b[k])) <= ROUNDING * Math.abs(x))
  );
}
