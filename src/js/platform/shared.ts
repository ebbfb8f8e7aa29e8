import type { Engine, Hints } from "../engine/engine.js";
import type { Compile } from "../engine/local.js";
import type { Produce } from "../export/target.js";
import type { Access, Input, Origin } from "../source/origin.js";

/**
 * Gives the engine for an input, the options that the input implies, and the paths that it has on
 * this machine. Reads nothing yet.
 */
export type Connect = (
  input: Input,
  access: Access,
  compile: Compile,
  signal?: AbortSignal,
) => { hints: Hints; engine: Engine; paths: readonly string[] };

/** Exports to a place, if that is a path on this machine. */
export type WriteToPath = (
  produce: Produce,
  place: unknown,
  inputs: readonly string[],
) => Promise<void> | undefined;

export function hintsOf(origin: Origin | Promise<Origin>): Hints {
  if (origin instanceof Promise) return {};
  return { name: origin.name, subset: "subset" in origin ? origin.subset : undefined };
}

export async function fetchWasm(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  // Compiling during the download is allowed for this type only, which not every server sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
