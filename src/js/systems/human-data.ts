import type { Input } from "../source/origin.js";
import type { DenseValues, Index, Scalar, Values } from "../values.js";
import { type LoadOptions, load, save } from "./files.js";
import { type ArrayInput, adopt, operate } from "./shared.js";

/** Whether each frame has one instance, or a range of them. */
export type HumanKind = "single" | "multi";

/** A record's value: `Values` for a NumPy array, an array for a list, an object for a dictionary. */
export type Field = Values | Scalar | Field[] | { [key: string]: Field };

/**
 * A value to assign. Nested arrays of numbers are an array under a key that needs one, and a list
 * elsewhere. `{ kind: "list", items }` is a list under any key.
 */
export type FieldInput =
  ArrayInput | Scalar | readonly FieldInput[] | { readonly [key: string]: FieldInput };

/** A whole record as data that survives `postMessage`. */
export interface PlainHumanData {
  kind: HumanKind;
  numFrames: number | null;
  numInstances: number | null;
  frameRange: DenseValues | null;
  /** Where a file keeps the ranges: in `optional`, at the top level, or in both. */
  rangeKey?: "optional" | "top" | "both";
  keyStrict: boolean;
  compressed: boolean;
  fields: Record<string, Field>;
}

/**
 * Keys and values that describe people frame by frame, as in mmhuman3d and AiOS. Only `set`
 * changes the record; the other methods give a new one.
 *
 * @example
 * const people = new HumanData({ frame_range: [[0, 2], [2, 3]] }, { kind: "multi" });
 * people.set("bbox_xywh", boxes);
 * people.getSlice(0, 1).numInstances; // 2
 */
export class HumanData {
  declare readonly kind: HumanKind;
  /** `null` until a value fixes it. */
  declare readonly numFrames: number | null;
  /** `null` until a value fixes it. */
  declare readonly numInstances: number | null;
  /** Each frame's `[start, end)` of instances, or `null` if each has just one. */
  declare readonly frameRange: DenseValues | null;
  /** Whether keys that the originals do not know are refused. */
  declare readonly keyStrict: boolean;
  /** Whether keypoints are stored with only the joints that their masks keep. */
  declare readonly compressed: boolean;
  /** The values as stored, without the flags and the ranges. */
  declare readonly fields: Readonly<Record<string, Field>>;

  /** Sets each of `fields` in turn, on an empty record that is `"single"` by default. */
  constructor(
    fields?: Readonly<Record<string, FieldInput>> | null,
    options?: { kind?: HumanKind; keyStrict?: boolean },
  ) {
    Object.assign(this, operate("human.create", fields ?? {}, options));
  }

  /**
   * Reads an `.npz` or `.pkl` from whatever `open` takes. Old files are upgraded, and nothing is
   * checked. By default the record is `"multi"` if the file has frame ranges.
   */
  static async load(
    input: Input,
    options?: LoadOptions & { kind?: HumanKind },
  ): Promise<HumanData> {
    return adopt(HumanData, await load("human", input, options));
  }

  /** From a file's entries, flags included, which are upgraded as by `load` and not checked. */
  static fromEntries(
    entries: Readonly<Record<string, FieldInput>>,
    options?: { kind?: HumanKind },
  ): HumanData {
    return record("fromEntries", entries, options?.kind);
  }

  /** From what `structuredClone` or `postMessage` leaves of a record. */
  static fromPlain(plain: PlainHumanData): HumanData {
    return record("check", plain);
  }

  keys(): string[] {
    return Object.keys(this.fields);
  }

  has(key: string): boolean {
    return Object.hasOwn(this.fields, key);
  }

  /** A copy of a key's value, in which compressed keypoints have all their joints again. */
  get(key: string): Field {
    return operate("human.get", around(this, key), key);
  }

  /**
   * Sets a key, after checking the value's type, shape and length. A `"multi"` record takes its
   * ranges as `frame_range`, or as `{ frame_range }` under `optional`.
   */
  set(key: string, value: FieldInput): this {
    const changed = operate<HumanData>("human.assign", around(this, key), key, value);
    const fields = { ...this.fields, [key]: changed.fields[key] };
    // Frame ranges are kept apart from the fields.
    if (!Object.hasOwn(changed.fields, key)) delete fields[key];
    return Object.assign(this, changed, { fields });
  }

  /** The chosen frames, with their instances, and ranges that restart at 0. */
  select(index: Index): HumanData {
    return record("select", this, index);
  }

  /** The frames `0:stop`, or `start:stop:step` by Python's rules. */
  getSlice(stop: number): HumanData;
  getSlice(start: number | null, stop: number | null, step?: number | null): HumanData;
  getSlice(start: number | null, stop?: number | null, step?: number | null): HumanData {
    return this.select(stop === undefined ? { stop: start, step } : { start, stop, step });
  }

  /** A record whose keypoint arrays keep only the joints at which `<key>_mask` is 1. */
  compressKeypointsByMask(): HumanData {
    return record("compress", this);
  }

  /** A record whose keypoint arrays have zeros for the joints that were left out. */
  decompressKeypoints(): HumanData {
    return record("decompress", this);
  }

  /** A record with masks of the joints whose confidence is ever above 0, for all keypoints or `keys`. */
  generateMaskFromConfidence(keys?: string | readonly string[]): HumanData {
    return record("maskFromConfidence", this, keys);
  }

  /** A file that the originals load under the same suffix: `"npz"`, the default, or `"pkl"`. */
  save(options?: { format?: "npz" | "pkl" }): Promise<Blob> {
    return save("human", this, options);
  }
}

function record(name: string, subject: unknown, argument?: unknown): HumanData {
  return adopt(HumanData, operate(`human.${name}`, subject, argument));
}

/** The record with only the values that bear on one key, so that the rest need not be copied. */
function around(whole: HumanData, key: string) {
  const bears = (own: string) => own === key || own.replace(/_mask$/, "") === key;
  const entries = Object.entries(whole.fields).map(([own, value]) => [
    own,
    bears(own) ? value : null,
  ]);
  return { ...whole, fields: Object.fromEntries(entries) };
}
