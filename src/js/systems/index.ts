export { CSRBatch, type CSRColumn, CSRData, type CSROptions, type CSRSaveOptions } from "./csr.js";
export type { LoadOptions } from "./files.js";
export {
  type Field,
  type FieldInput,
  HumanData,
  type HumanKind,
  type PlainHumanData,
} from "./human-data.js";
export { LabelSampler, type LabelSamplerOptions } from "./label-sampler.js";
export {
  type AxisDescriptions,
  type AxisLabels,
  type LabelRange,
  LabelTensor,
  type TensorAxis,
} from "./label-tensor.js";
export type { ArrayInput, Integers, NestedArray } from "./shared.js";
export {
  type Coo,
  type Frame,
  type Leaf,
  type Nest,
  type Series,
  type Sliced,
  type SparseNd,
  slicing,
} from "./slicing.js";
