import { slicing, toList } from "deckle";
import { fromArray, mapValues, toArray, toIndex } from "./json.mjs";

/** @import { Json, Operation } from "./json.mjs" */

/** @param {Json} column */
const toColumn = ({ name, values }) => ({ name, values: toArray(values) });

/** @param {Json} column */
const fromColumn = ({ name, values }) => ({ name, values: fromArray(values) });

/** @type {Record<string, (content: Json) => Json>} */
const TO_NEST = {
  dense: toArray,
  ragged: ({ pointers, values }) => ({
    kind: "ragged",
    dtype: "object",
    shape: [pointers.length - 1],
    pointers,
    values: values.pointers ? TO_NEST.ragged?.(values) : toArray(values),
  }),
  csr: ({ shape, pointers, columns, values }) => ({
    ...toArray(values),
    kind: "sparse",
    shape,
    pointers,
    indices: columns,
  }),
  coo: (matrix) => ({ ...matrix, kind: "coo", values: toArray(matrix.values) }),
  sparse_nd: (array) => ({ ...array, kind: "sparseNd", values: toArray(array.values) }),
  frame: ({ index, columns }) => ({ kind: "frame", index, columns: columns.map(toColumn) }),
  series: (series) => ({ kind: "series", index: series.index, ...toColumn(series) }),
  // In JavaScript, an array that starts with a scalar is a leaf. An object is always a container.
  list: (items) =>
    items.some((/** @type {Json} */ item) => item && "scalar" in item)
      ? { ...items.map(toNest) }
      : items.map(toNest),
  dict: (entries) => mapValues(entries, toNest),
  scalar: (value) => value,
};

/** @type {Record<string, (leaf: Json) => Json>} */
const FROM_LEAF = {
  dense: (values) => ({ dense: fromArray(values) }),
  ragged: ({ pointers, values }) => ({
    ragged: { pointers: [...pointers], values: Object.values(fromNest(values))[0] },
  }),
  sparse: ({ dtype, shape, pointers, indices, data }) => ({
    csr: {
      shape,
      pointers: [...pointers],
      columns: [...indices],
      values: fromArray({ dtype, shape: [data.length], data }),
    },
  }),
  sparseNd: ({ shape, coordinates, values }) => ({
    sparse_nd: { shape, coordinates: toList(coordinates), values: fromArray(values) },
  }),
  frame: ({ index, columns }) => ({
    frame: { index: toList(index), columns: columns.map(fromColumn) },
  }),
  series: (series) => ({ series: { index: toList(series.index), ...fromColumn(series) } }),
};

/**
 * @param {Json} nest
 * @returns {import("deckle").Leaf}
 */
function toNest(nest) {
  if (nest === null) return nest;
  const [[kind, content]] = /** @type {Json} */ (Object.entries(nest));
  const convert = TO_NEST[kind];
  if (!convert) throw new Error(`the leaf "${kind}" is unknown`);
  return convert(content);
}

/**
 * @param {Json} nest
 * @returns {Json}
 */
function fromNest(nest) {
  if (nest === null) return nest;
  if (Array.isArray(nest)) return { list: nest.map(fromNest) };
  return FROM_LEAF[nest.kind]?.(nest) ?? { dict: mapValues(nest, fromNest) };
}

/** @type {Record<string, Operation>} */
export const operations = {
  normalise: (input) => fromNest(slicing.normalise(toNest(input))),
  take: (input, { index }) => fromNest(slicing.take(toNest(input), toIndex(index))),
  take_dense(input, { index }) {
    const taken = fromNest(slicing.takeDense(toNest(input), toIndex(index)));
    return taken?.dense ?? taken;
  },
  split(input, args) {
    const [train, validation] = slicing.trainValidationSplit(toNest(input), args.validation_split);
    return { train: fromNest(train), validation: fromNest(validation) };
  },
  split_point: (rows, args) => slicing.splitPoint(rows, Number(args.validation_split)),
};
