import { CSRBatch, CSRData, open } from "deckle";
import { fromArray, mapValues, toArray, toIndex } from "./json.mjs";

/** @import { Json, Operation } from "./json.mjs" */

/**
 * @param {Json} set
 * @returns {CSRData}
 */
function toSet({
  pointers,
  pointer_dtype: dtype,
  values = [],
  is_index_value: isIndexValue,
  batch_sizes: batchSizes,
}) {
  const given = dtype ? toArray({ dtype, shape: [pointers.length], data: pointers }) : pointers;
  const columns = values.map(toColumn);
  return batchSizes
    ? new CSRBatch(given, columns, { isIndexValue, batchSizes })
    : new CSRData(given, columns, { isIndexValue });
}

/** @param {Json} column */
const toColumn = (column) => (column.pointers ? toSet(column) : toArray(column));

/** @param {Json} set */
const toBatch = ({ pointers, values, is_index_value: isIndexValue, batch_sizes: batchSizes }) =>
  new CSRBatch(pointers, values.map(toColumn), { isIndexValue, batchSizes });

/**
 * @param {CSRData} set
 * @returns {Json}
 */
export function fromSet(set) {
  return {
    pointers: [...set.pointers],
    values: set.values.map((column) =>
      column instanceof CSRData ? fromSet(column) : fromArray(column),
    ),
    is_index_value: set.isIndexValue,
    ...(set instanceof CSRBatch && { batch_sizes: [...set.batchSizes] }),
  };
}

/** @type {Record<string, Operation>} */
export const operations = {
  construct(input) {
    const set = toSet(input);
    return {
      csr: fromSet(set),
      num_groups: set.numGroups,
      num_items: set.numItems,
      num_values: set.numValues,
      sizes: [...set.sizes],
      indices: [...set.indices],
    };
  },
  from_dense: ({ indices, values, is_index_value: isIndexValue }) =>
    fromSet(CSRData.fromDense(indices, values.map(toColumn), { isIndexValue })),
  select: (input, { index }) => fromSet(toSet(input).select(toIndex(index))),
  select_pointers: (input, { index }) =>
    mapValues(toSet(input).selectPointers(toIndex(index)), (numbers) => [...numbers]),
  insert_empty_groups: (input, args) =>
    fromSet(toSet(input).insertEmptyGroups(args.group_indices, args.num_groups)),
  reindex_groups: (input, args) =>
    fromSet(toSet(input).reindexGroups(args.group_indices, args.num_groups)),
  equal: ([left, right]) => toSet(left).equals(toSet(right)),
  from_list: (input) => fromSet(CSRBatch.fromList(input.map(toSet))),
  batch_info(input) {
    const batch = toBatch(input);
    return { num_batch_items: batch.numBatchItems, batch_pointers: [...batch.batchPointers] };
  },
  to_list: (input) => toBatch(input).toList().map(fromSet),
  to_super_index: (input) => [...toSet(input).toSuperIndex()],
  cluster_select(input, { index }) {
    const { cluster, keptPoints } = toSet(input).clusterSelect(toIndex(index));
    return {
      csr: fromSet(cluster),
      kept_points: [...keptPoints],
      super_index: [...cluster.toSuperIndex()],
    };
  },
  histogram_to_csr(input) {
    const { pointers, values } = fromSet(CSRData.fromHistogram(toArray(input)));
    return { pointers, columns: values[0].data, values: values[1] };
  },
  async save(input, { fp_dtype: fpDtype, layout }) {
    const file = await open(await toSet(input).save({ fpDtype, layout }));
    try {
      const datasets = (await file.list()).map(async ({ name }) => [
        name,
        fromArray(await file.read(name)),
      ]);
      return Object.fromEntries(await Promise.all(datasets));
    } finally {
      await file.close();
    }
  },
  load: (input, { index }) =>
    fromSet(CSRData.fromDatasets(mapValues(input, toArray), { index: toIndex(index) })),
};
