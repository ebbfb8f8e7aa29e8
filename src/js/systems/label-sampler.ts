import type { Scalar } from "../values.js";
import { type ArrayInput, operate } from "./shared.js";

/** Options of a `LabelSampler`. */
export interface LabelSamplerOptions {
  /** How many rows of one label come out together, 2 by default. Rarer labels are left out. */
  samplesPerLabel?: number;
  /** Whether a row may come again in a later draw of the same epoch. Off by default. */
  withReplacement?: boolean;
  /** 0 by default. */
  seed?: number;
}

/**
 * Draws row numbers so that several of one label come out together, as sentence-transformers'
 * `SentenceLabelDataset` does. Each loop over the sampler is its next epoch.
 *
 * @example
 * const sampler = new LabelSampler(["a", "b", "a", "c", "b"], { seed: 7 });
 * for (const row of sampler) train(sentences[row]);
 */
export class LabelSampler implements Iterable<number> {
  declare readonly samplesPerLabel: number;
  declare readonly withReplacement: boolean;
  declare readonly seed: number;
  /** The labels that have enough rows, in order of first appearance. */
  declare readonly labels: readonly Scalar[];
  /** Their rows, label by label. */
  declare readonly order: Float64Array;
  /** Where each label ends in `order`. */
  declare readonly borders: Float64Array;
  /** The number of rows in every epoch. */
  declare readonly count: number;
  #nextEpoch = 0;

  /** Takes one number or text for each row. Rows whose label is `null` or NaN are left out. */
  constructor(labels: ArrayInput, options?: LabelSamplerOptions) {
    Object.assign(this, operate("sample.create", options, labels));
  }

  /** The number of rows that can be drawn. */
  get length(): number {
    return this.order.length;
  }

  /** The rows of one epoch, which depend only on the seed and the epoch's number. */
  epoch(number = 0): Float64Array {
    return operate("sample.epoch", this, number);
  }

  [Symbol.iterator](): Iterator<number> {
    return this.epoch(this.#nextEpoch++).values();
  }
}
