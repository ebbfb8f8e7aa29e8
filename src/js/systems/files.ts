// The way from a system's class to its file, and back.
import { openConnection } from "../open.js";
import { splitOptions } from "../options.js";
import { callWasm, ready } from "../ready.js";
import type { Input } from "../source/origin.js";
import type { OpenOptions } from "../types.js";

type System = "csr" | "label" | "human";

/** The options of `open` that a `load` takes. */
export type LoadOptions = Pick<OpenOptions, "signal" | "onProgress" | "headers" | "wasm">;

/** @internal Reads a file as the plain data of a system's class. */
export async function load<T>(system: System, input: Input, options?: LoadOptions): Promise<T> {
  const [hooks, { headers, wasm, ...own }] = splitOptions(options);
  await ready({ wasm });
  const { connection } = await openConnection(input, { ...hooks, headers, wasm });
  try {
    return await connection.run({ method: "load", args: [system, own] }, hooks);
  } finally {
    connection.close();
  }
}

/** @internal Writes the file of data that is in memory, so that no step ever waits for bytes. */
export async function save(system: System, subject: object, options?: object): Promise<Blob> {
  const [, own] = splitOptions(options);
  return callWasm((wasm) => {
    const job = wasm.save(system, subject, own);
    const parts: BlobPart[] = [];
    try {
      for (let done = false; !done; ) {
        const step: { done: boolean; output?: BlobPart[] } = job.step();
        parts.push(...(step.output ?? []));
        done = step.done;
      }
    } finally {
      job.free();
    }
    return new Blob(parts);
  });
}
