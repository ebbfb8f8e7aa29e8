import type { Input } from "../source/origin.js";
import type { Path } from "../types.js";
import type { DenseValues, DType, Index, Label, NumberArray } from "../values.js";
import { type LoadOptions, load, save } from "./files.js";
import { type ArrayInput, adopt, operate } from "./shared.js";

/** Python's `range`. Labels given as one are implicit: `cat` renumbers them. */
export interface LabelRange {
  start?: number;
  stop: number;
  step?: number;
}

/** Labels for one axis: a lone text, a list, or a range. */
export type AxisLabels = string | readonly Label[] | NumberArray | LabelRange;

/** A name, labels or both for some axes, by number. */
export type AxisDescriptions = Record<number, { name?: string | null; labels?: AxisLabels | null }>;

/** One axis of a tensor. */
export interface TensorAxis {
  name: string | null;
  labels: Label[];
  /** Whether the labels are a range rather than a list. */
  implicit: boolean;
}

/** An axis as the wasm has it, with a range not written out. */
interface KeptAxis {
  name: string | null;
  labels: Label[] | Required<LabelRange>;
}

/**
 * An array whose axes have names and labels that travel with the data, as in PINA. Negative axis
 * numbers count from the last. No method changes the tensor.
 *
 * @example
 * const points = new LabelTensor([[0, 1, 5], [2, 3, 7]], ["x", "y", "u"]);
 * toList(points.extract(["u", "x"]).values); // [[5, 0], [7, 2]]
 */
export class LabelTensor {
  /** The numbers. */
  declare readonly values: DenseValues;
  /** @internal */
  declare readonly keptAxes: KeptAxis[];

  /**
   * `labels` are for the last axis, or describe axes by number. They must be unique. Without them,
   * the `axes` of `Values` are kept, and any other axis is labelled from 0.
   */
  constructor(values: ArrayInput, labels?: AxisLabels | AxisDescriptions | null) {
    Object.assign(this, operate("label.create", values, labels));
  }

  /** Reads a `.pt` file from whatever `open` takes. `path` names a tensor inside a dictionary. */
  static async load(input: Input, options?: LoadOptions & { path?: Path }): Promise<LabelTensor> {
    return adopt(LabelTensor, await load("label", input, options));
  }

  /** Joins tensors along an axis. Their other axes must have equal names and labels. */
  static cat(tensors: readonly LabelTensor[], dim = 0): LabelTensor {
    return tensor("cat", tensors, dim);
  }

  /** `cat` on axis 0. */
  static vstack(tensors: readonly LabelTensor[]): LabelTensor {
    return tensor("cat", tensors, 0);
  }

  /** Puts tensors with identical axes along a new axis 0. */
  static stack(tensors: readonly LabelTensor[]): LabelTensor {
    return tensor("stack", tensors);
  }

  /** Adds tensors that differ only in the last axis's labels, which are joined with `+`. */
  static summation(tensors: readonly LabelTensor[]): LabelTensor {
    return tensor("summation", tensors);
  }

  get shape(): number[] {
    return [...this.values.shape];
  }

  get dtype(): DType {
    return this.values.dtype;
  }

  /** The labels of the last axis. */
  get labels(): Label[] {
    return listed(this.keptAxes.at(-1)?.labels ?? []);
  }

  /** Each axis's name and labels. */
  get axes(): TensorAxis[] {
    return this.keptAxes.map(({ name, labels }) => ({
      name,
      labels: listed(labels),
      implicit: !Array.isArray(labels),
    }));
  }

  /**
   * The positions that have these labels, in this order: on the last axis, or on each axis that
   * is given by its name or, if it has none, by its number. Every axis is kept.
   */
  extract(labels: Label | AxisLabels | Record<string, Label | AxisLabels>): LabelTensor {
    return tensor("extract", this, labels);
  }

  /**
   * Python's `tensor[a, b, ...]`. Text means `extract`, and a lone number removes axis 0. Several
   * indices select on their axes independently and keep them all; `"..."` stands for the others.
   */
  get(...indices: (Index | string | readonly string[])[]): LabelTensor {
    return tensor("get", this, indices);
  }

  /**
   * Puts `other`'s columns after this tensor's. In mode `"cross"`, each of this table's rows stands
   * beside each of the other's, and only the columns' labels are kept.
   */
  append(other: LabelTensor, mode: "std" | "cross" = "std"): LabelTensor {
    return tensor("append", this, other, mode);
  }

  /** Orders an axis stably by its labels: text by code point, and integers by value. */
  sortLabels(dim?: number | null): LabelTensor {
    return tensor("sortLabels", this, dim ?? -1);
  }

  /** Axis `k` of the result is axis `dims[k]` of this tensor. */
  permute(...dims: (number | readonly number[])[]): LabelTensor {
    return tensor("permute", this, dims.flat());
  }

  /** The same labels on numbers of another dtype. */
  cast(dtype: DType): LabelTensor {
    return tensor("cast", this, dtype);
  }

  /** A copy with numbers of its own. */
  clone(): LabelTensor {
    return this.get();
  }

  /** The file that `torch.save` writes of PINA's class. */
  save(): Promise<Blob> {
    return save("label", this);
  }

  /** A small table of the first and last rows and columns, under their labels. */
  toString(): string {
    return operate("label.toString", this);
  }
}

function tensor(name: string, subject: unknown, first?: unknown, second?: unknown): LabelTensor {
  return adopt(LabelTensor, operate(`label.${name}`, subject, first, second));
}

function listed(labels: KeptAxis["labels"]): Label[] {
  if (Array.isArray(labels)) return [...labels];
  const { start, stop, step } = labels;
  return Array.from({ length: Math.ceil((stop - start) / step) }, (_, k) => start + k * step);
}
