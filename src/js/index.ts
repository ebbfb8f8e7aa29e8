/// <reference lib="esnext.disposable" preserve="true" />

export { formats, layouts } from "./catalogue.js";
export { DeckleError, type ErrorCode } from "./error.js";
export { open } from "./open.js";
export { peek } from "./peek.js";
export { ready } from "./ready.js";
export { type HubPlace, hubPlace } from "./source/hub-address.js";
export type { FileInput, FolderInput, Input, ListedFolder } from "./source/origin.js";
export type { RangeReader } from "./source/reader.js";
export * from "./systems/index.js";
export { toList } from "./to-list.js";
export type * from "./types.js";
export type * from "./values.js";
