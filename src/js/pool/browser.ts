// The pool's workers in a browser. The build picks this or node.ts as "#workers".
import type { StartWorker } from "./pool.js";

/** pool/main.ts, bundled. The build puts it here. */
declare const POOL_SOURCE: string;

let poolUrl: string | undefined;

export const cores = () => globalThis.navigator?.hardwareConcurrency ?? 1;

export const startWorker: StartWorker = (onMessage, onFailure) => {
  poolUrl ??= URL.createObjectURL(new Blob([POOL_SOURCE], { type: "text/javascript" }));
  const worker = new Worker(poolUrl, { name: "deckle-pool" });
  worker.addEventListener("message", ({ data }) => onMessage(data));
  worker.addEventListener("error", (event) => {
    // Otherwise it would go on to the owner of this thread, as a failure of the open file.
    event.preventDefault();
    onFailure();
  });
  return {
    post: (message) =>
      worker.postMessage(message, message instanceof Uint8Array ? [message.buffer] : []),
    setBusy: () => undefined,
    end: () => worker.terminate(),
  };
};
