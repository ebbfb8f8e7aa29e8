import { LabelSampler } from "deckle";

/** @import { Json, Operation } from "./json.mjs" */

/** The vectors give only bounds, so enough epochs are drawn to meet each of them. */
const EPOCHS = 2000;

/**
 * @param {Json} labels
 * @param {Json} args
 */
const toSampler = (labels, args) =>
  new LabelSampler(labels, {
    samplesPerLabel: args.samples_per_label,
    withReplacement: args.with_replacement,
  });

/**
 * The label of each draw. Throws unless each is of distinct rows that have one label.
 * @param {number[]} rows
 * @param {number} size
 * @param {unknown[]} labels
 */
function drawnLabels(rows, size, labels) {
  return Array.from({ length: Math.ceil(rows.length / size) }, (_, at) => {
    const draw = rows.slice(at * size, (at + 1) * size);
    const [label, ...others] = new Set(draw.map((row) => labels[row]));
    if (new Set(draw).size < size || others.length > 0) throw new Error(`a bad draw: ${draw}`);
    return label;
  });
}

/** @type {Record<string, Operation>} */
export const operations = {
  group(input, args) {
    const { labels, order, borders, length } = toSampler(input, args);
    return { labels, order: [...order], borders: [...borders], length };
  },
  epoch(input, args) {
    const sampler = toSampler(input, args);
    const epochs = Array.from({ length: EPOCHS }, () => [...sampler]);
    if (epochs.some((rows) => rows.length !== sampler.count))
      throw new Error("an epoch's length is not `count`");
    const draws = epochs.map((rows) => drawnLabels(rows, sampler.samplesPerLabel, input));
    return {
      count: sampler.count,
      draws_per_label: sampler.labels.map((label) => {
        const counts = draws.map((drawn) => drawn.filter((other) => other === label).length);
        return [Math.min(...counts), Math.max(...counts)];
      }),
      may_repeat: epochs.some((rows) => new Set(rows).size < rows.length),
    };
  },
};
