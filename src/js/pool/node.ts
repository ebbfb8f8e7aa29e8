// The pool's workers in Node. The build picks this or browser.ts as "#workers".
import { Worker } from "node:worker_threads";
import type { StartWorker } from "./pool.js";

export { availableParallelism as cores } from "node:os";

/** pool/main.ts, bundled. The build puts it here. */
declare const POOL_SOURCE: string;

export const startWorker: StartWorker = (onMessage, onFailure) => {
  const source = `const port = require("node:worker_threads").parentPort;\n${POOL_SOURCE}`;
  // Flags such as --input-type or --import are meant for the caller's program.
  const worker = new Worker(source, { eval: true, execArgv: [] });
  worker.on("message", onMessage).on("error", onFailure).on("exit", onFailure).unref();
  return {
    post: (message) =>
      worker.postMessage(
        message,
        message instanceof Uint8Array ? [message.buffer as ArrayBuffer] : [],
      ),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    end: () => void worker.off("exit", onFailure).terminate(),
  };
};
