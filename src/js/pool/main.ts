// A worker of the pool, in a browser or in Node. It is sent the wasm, and then batches of errands.
import { type Bindings, instantiate } from "../generated/core.js";

/** Node's worker is given its port under this name. */
declare const port: MessagePort | undefined;

const owner = typeof port === "undefined" ? (self as unknown as MessagePort) : port;
let wasm: Bindings;

owner.addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  if (data instanceof Uint8Array) {
    const results = wasm.runErrands(data);
    return owner.postMessage(results, [results.buffer]);
  }
  // A worker that cannot start never says that it is ready, and so is given no errands.
  void instantiate(data).then((bindings) => {
    wasm = bindings;
    owner.postMessage(null);
  });
});
