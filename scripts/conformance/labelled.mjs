import { LabelTensor } from "deckle";
import { fromArray, toArray, toIndex } from "./json.mjs";

/** @import { Json, Operation } from "./json.mjs" */

/** @param {Json} tensor */
const toTensor = ({ array, axes }) => build(toArray(array), axes);

/**
 * @param {Json} values
 * @param {Json[]} axes
 * @returns {LabelTensor}
 */
function build(values, axes) {
  const dim = axes.findIndex(({ labels }) => new Set(labels).size < labels.length);
  if (dim < 0) return new LabelTensor(values, { ...axes.map(describe) });
  // A new tensor's labels are unique, so one with repeats is joined from its slices.
  const whole = new LabelTensor(values);
  const slices = axes[dim].labels.map((/** @type {Json} */ label, /** @type {number} */ at) => {
    const slice = whole.get(...Array(dim).fill({}), at, "...");
    return build(slice.values, axes.with(dim, { ...axes[dim], labels: [label] }));
  });
  return LabelTensor.cat(slices, dim);
}

/** @param {Json} axis */
function describe({ name, labels, implicit }) {
  const [start = 0, second = start + 1] = labels;
  const step = second - start;
  return { name, labels: implicit ? { start, stop: start + labels.length * step, step } : labels };
}

/** @param {LabelTensor} tensor */
export const fromTensor = ({ values, axes }) => ({ array: fromArray(values), axes });

/**
 * @param {Json} labels
 * @param {(axis: Json) => Json} [byAxis]
 * @returns {Json}
 */
function toLabels(labels, byAxis = (axis) => toLabels(axis.labels)) {
  if (labels?.range)
    return { start: labels.range[0], stop: labels.range[1], step: labels.range[2] };
  if (!labels?.axes) return labels;
  return Object.fromEntries(
    labels.axes.map((/** @type {Json} */ axis) => [axis.axis, byAxis(axis)]),
  );
}

/** @param {Json} index */
const toKey = (index) =>
  index === "ellipsis" ? "..." : (index.label ?? index.labels ?? toIndex(index));

/** @param {Json} index */
function toKeys(index) {
  const keys = (index.tuple ?? [index]).map(toKey);
  // JavaScript has no tuple of one.
  return index.tuple && keys.length === 1 && typeof keys[0] === "number" ? [...keys, "..."] : keys;
}

/** @type {Record<string, Operation>} */
export const operations = {
  construct(input, { labels }) {
    const description = toLabels(labels, ({ name, labels }) => ({
      name,
      labels: toLabels(labels),
    }));
    return fromTensor(new LabelTensor(toArray(input), description));
  },
  extract: (input, { labels }) => fromTensor(toTensor(input).extract(toLabels(labels))),
  getitem: (input, { index }) => fromTensor(toTensor(input).get(...toKeys(index))),
  cat: (input, { dim }) => fromTensor(LabelTensor.cat(input.map(toTensor), dim)),
  cat_inputs_after(input, { dim }) {
    const tensors = input.map(toTensor);
    LabelTensor.cat(tensors, dim);
    return tensors.map(fromTensor);
  },
  vstack: (input) => fromTensor(LabelTensor.vstack(input.map(toTensor))),
  stack: (input) => fromTensor(LabelTensor.stack(input.map(toTensor))),
  summation: (input) => fromTensor(LabelTensor.summation(input.map(toTensor))),
  append: ([left, right], { mode }) => fromTensor(toTensor(left).append(toTensor(right), mode)),
  sort_labels: (input, { dim }) => fromTensor(toTensor(input).sortLabels(dim)),
  permute: (input, { dims }) => fromTensor(toTensor(input).permute(dims)),
  clone: (input) => fromTensor(toTensor(input).clone()),
  cast: (input, { dtype }) => fromTensor(toTensor(input).cast(dtype)),
};
