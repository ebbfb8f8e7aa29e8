// A value reads the same in a terminal as on the page. These modules import only the package's types.
export * from "../../../www/src/text/dtypes.js";
export * from "../../../www/src/text/format.js";
export * from "../../../www/src/text/values.js";
