import { HumanData, toList } from "deckle";
import { fromArray, fromScalar, mapValues, toArray } from "./json.mjs";

/** @import { Json, Operation } from "./json.mjs" */

/**
 * @param {Json} value
 * @returns {Json}
 */
function toField(value) {
  if (value?.dtype) return toArray(value);
  if (value?.list) return value.list.map(toField);
  return value?.dict ? mapValues(value.dict, toAssigned) : value;
}

/**
 * Marks a list as one, since nested arrays would be taken for an array where a key needs that.
 * @param {Json} value
 */
const toAssigned = (value) =>
  value?.list ? { kind: "list", items: toField(value) } : toField(value);

/**
 * @param {Json} value
 * @returns {Json}
 */
function fromField(value) {
  if (Array.isArray(value)) return { list: value.map(fromField) };
  if (value === null || typeof value !== "object") return fromScalar(value);
  return value.kind === "dense" ? fromArray(value) : { dict: mapValues(value, fromField) };
}

/** @param {Json} record */
const toRecord = (record) =>
  HumanData.fromPlain({
    kind: record.kind,
    numFrames: record.num_frames < 0 ? null : record.num_frames,
    numInstances: record.num_instances < 0 ? null : record.num_instances,
    frameRange: record.frame_range,
    keyStrict: record.key_strict,
    compressed: record.compressed,
    fields: mapValues(record.fields, toAssigned),
  });

/**
 * The originals write -1 for a count that they do not know.
 * @param {HumanData} record
 */
const counts = (record) => ({
  num_frames: record.numFrames ?? -1,
  num_instances: record.numInstances ?? -1,
});

/** @param {HumanData} record */
export const fromRecord = (record) => ({
  kind: record.kind,
  ...counts(record),
  frame_range: record.frameRange && toList(record.frameRange),
  key_strict: record.keyStrict,
  compressed: record.compressed,
  fields: mapValues(record.fields, fromField),
});

/** @type {Record<string, Operation>} */
export const operations = {
  assign(pairs, { kind, key_strict: keyStrict }) {
    const record = new HumanData({}, { kind, keyStrict });
    for (const [key, value] of pairs) record.set(key, toAssigned(value));
    return counts(record);
  },
  async load(entries, { kind, container }) {
    // An npz stores a list as an array, so those make the trip through a real file.
    const lists = Object.fromEntries(Object.entries(entries).filter(([, value]) => value?.list));
    const file = await HumanData.fromEntries(mapValues(lists, toAssigned), { kind: "single" }).save(
      { format: container },
    );
    const { fields } = await HumanData.load(file, { kind: "single" });
    const stored = Object.fromEntries(Object.keys(lists).map((key) => [key, fields[key]]));
    return fromRecord(
      HumanData.fromEntries({ ...mapValues(entries, toAssigned), ...stored }, { kind }),
    );
  },
  get_slice: (input, { start = null, stop = null, step }) =>
    fromRecord(toRecord(input).getSlice(start, stop, step)),
  get: (input, { key }) => fromField(toRecord(input).get(key)),
  compress: (input) => fromRecord(toRecord(input).compressKeypointsByMask()),
  decompress: (input) => fromRecord(toRecord(input).decompressKeypoints()),
  mask_from_confidence: (input, { keys }) =>
    fromRecord(toRecord(input).generateMaskFromConfidence(keys)),
};
