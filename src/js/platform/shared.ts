import type { Engine } from "../engine/engine.js";
import type { Compile } from "../engine/local.js";
import type { Input } from "../source/origin.js";

/** Gives the engine for an input, and the name that the input carries. Reads nothing yet. */
export type Connect = (
  input: Input,
  headers: Record<string, string> | undefined,
  compile: Compile,
) => { name: string | undefined; engine: Engine };

export async function fetchWasm(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  // Compiling during the download is allowed for this type only, which not every server sends.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
