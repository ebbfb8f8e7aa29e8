// The vectors' spelling of arrays and indices, to the package's and back.

/** @typedef {any} Json */
/** @typedef {(input: Json, args: Json) => unknown} Operation */

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

/**
 * `JSON.parse`, except that an integer which no number holds exactly becomes a `bigint`.
 * @param {string} text
 * @returns {Json}
 */
export function parse(text) {
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token))
      ? `{"$bigint":"${token}"}`
      : token,
  );
  return JSON.parse(marked, (_, value) => (value?.$bigint ? BigInt(value.$bigint) : value));
}

/** @param {unknown} value */
export const show = (value) =>
  JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}n` : part));

/**
 * @param {Record<string, Json>} object
 * @param {(value: Json) => Json} change
 * @returns {Json}
 */
export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

/**
 * @param {Json} array
 * @returns {Json}
 */
export function toArray({ dtype, shape, data }) {
  return { dtype, shape, data: dtype.includes("float") ? Float64Array.from(data, Number) : data };
}

/** @param {Json} values */
export function fromArray({ dtype, shape, data }) {
  return {
    dtype,
    shape,
    data: Array.from(data, (value) => (dtype === "bool" ? Boolean(value) : fromScalar(value))),
  };
}

/** @param {unknown} value */
export function fromScalar(value) {
  if (typeof value === "bigint" && Number.isSafeInteger(Number(value))) return Number(value);
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}

/** @param {Json} index */
export function toIndex(index) {
  if (!index) return undefined;
  if (index.slice) return { start: index.slice[0], stop: index.slice[1], step: index.slice[2] };
  const positions = index.int ?? index.list ?? index.mask ?? index.array;
  if (positions === undefined) throw new Error(`the index ${show(index)} is unknown`);
  return positions.data ?? positions;
}
