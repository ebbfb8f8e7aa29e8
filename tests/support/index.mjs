// Browsers are in browsers.mjs, so that other tests need not load their drivers.
export * from "./files.mjs";
export * from "./python.mjs";
export * from "./server.mjs";
