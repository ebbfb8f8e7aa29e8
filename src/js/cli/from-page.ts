// What the command line shares with the page, so that both spell values and read steps alike.
// These modules of the page need no browser, and use only the public package.
export { likelyLabel } from "../../../www/src/audit/scope.js";
export { filesNamed, otherTablesOf } from "../../../www/src/state/step-files.js";
export { readRowNumbers } from "../../../www/src/state/tables.js";
export { spellNumber } from "../../../www/src/text/data.js";
export * from "../../../www/src/text/differences.js";
export * from "../../../www/src/text/dtypes.js";
export * from "../../../www/src/text/format.js";
export { isWithin, segmentsOf } from "../../../www/src/text/names.js";
export * from "../../../www/src/text/suffixes.js";
export * from "../../../www/src/text/values.js";
