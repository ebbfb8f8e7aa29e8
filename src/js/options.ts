import { DeckleError } from "./error.js";
import type { CallOptions } from "./types.js";

/** Parts the options that stay in JavaScript from the rest, which the wasm checks. */
export function splitOptions<T extends CallOptions>(
  options: T | null | undefined,
): [CallOptions, Omit<T, keyof CallOptions>] {
  if (typeof (options ?? {}) !== "object" || Array.isArray(options)) {
    throw new DeckleError("argument", `Options must be an object, not ${String(options)}.`);
  }
  const { signal, onProgress, ...rest } = options ?? ({} as T);
  if (signal && typeof signal.addEventListener !== "function") {
    throw new DeckleError("argument", "`signal` must be an AbortSignal: pass `controller.signal`.");
  }
  if (onProgress && typeof onProgress !== "function") {
    throw new DeckleError("argument", "`onProgress` must be a function.");
  }
  return [{ signal, onProgress }, rest];
}

/**
 * A copy that the caller cannot change while a call waits its turn. Unlike `structuredClone`, it
 * accepts the reactive proxies of UI frameworks, and copies a view without the rest of its buffer.
 */
export function snapshot<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  // A list of row numbers may have millions, which are far quicker to copy than to map.
  if (Array.isArray(value))
    return (value.some(isObject) ? value.map(snapshot) : value.slice()) as T;
  if (ArrayBuffer.isView(value) && "length" in value) {
    return Uint8Array.prototype.slice.call(value) as T;
  }
  if (Object.prototype.toString.call(value) !== "[object Object]") return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, snapshot(part)])) as T;
}

const isObject = (value: unknown) => typeof value === "object";
