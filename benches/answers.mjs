// Answers in one form for every reader, so that they can be compared. floor.py does the same.

/**
 * @typedef {ArrayLike<number | bigint | string>} Part
 * @typedef {{ parts: Part[] } | { figures: number[] }} Result arrays, or count, min, max, mean, std
 * @typedef {{ hashes?: string[], figures?: number[], bytes: number }} Answer
 *
 * @typedef {object} Reader
 * @property {() => Promise<unknown>} [prepare] loads and compiles, before the clock starts
 * @property {(input: any, task: import("./cells.mjs").Task) => Promise<Finished>} run
 *
 * @typedef {object} Finished
 * @property {() => Result | Promise<Result>} result puts what was read in the common form, untimed
 * @property {number} [openMs]
 */

/** NumPy sums float32 in float32, so figures agree to about this share of their spread. */
const TOLERANCE = 1e-3;

/** @param {Part} part */
function encode(part) {
  return typeof part[0] === "string"
    ? new TextEncoder().encode(Array.from(part).join("\0"))
    : Float64Array.from(part, Number);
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
  return { hashes, bytes };
}

/**
 * @param {Answer} a
 * @param {Answer} b
 */
export function agree(a, b) {
  if (!a.figures || !b.figures) return String(a.hashes) === String(b.hashes);
  const slack = TOLERANCE * Number(a.figures[4]);
  // The count, the least and the greatest are exact.
  return a.figures.every((x, k) => Math.abs(x - Number(b.figures?.[k])) <= (k < 3 ? 0 : slack));
}
