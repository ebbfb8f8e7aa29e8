// How files and the wasm are reached in a browser. The build picks this or node.ts as "#platform".
import { LocalEngine } from "../engine/local.js";
import { toOrigin } from "../source/origin.js";
import { openOrigin } from "../source/stores.js";
import { WorkerEngine } from "../worker/client.js";
import { type Connect, hintsOf, type WriteToPath } from "./shared.js";

export { fetchWasm as loadWasm } from "./shared.js";

export const connect: Connect = (input, access, compile, signal) => {
  const origin = toOrigin(input, access, signal);
  const onPage = typeof document !== "undefined" && typeof Worker !== "undefined";
  const engine = onPage
    ? new WorkerEngine(origin, compile)
    : new LocalEngine(async (options) => openOrigin(await origin, options), compile);
  return { hints: hintsOf(origin), engine, paths: [] };
};

export const writeToPath: WriteToPath = () => undefined;
