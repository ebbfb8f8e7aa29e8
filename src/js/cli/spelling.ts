// A value reads the same in a terminal as on the page, and so does a guess at the label.
// These modules of the page need no browser, and import only the package's types.
export { likelyLabel } from "../../../www/src/audit/scope.js";
export * from "../../../www/src/text/differences.js";
export * from "../../../www/src/text/dtypes.js";
export * from "../../../www/src/text/format.js";
export { isWithin, segmentsOf } from "../../../www/src/text/names.js";
export * from "../../../www/src/text/values.js";
