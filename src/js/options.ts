import { DeckleError } from "./error.js";
import type { CallOptions } from "./types.js";
import type { Index } from "./values.js";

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
  // A list may have millions of values, which are far quicker to copy than to map.
  if (Array.isArray(value))
    return (value.some(isObject) ? value.map(snapshot) : value.slice()) as T;
  if (ArrayBuffer.isView(value) && "length" in value) {
    return Uint8Array.prototype.slice.call(value) as T;
  }
  if (Object.prototype.toString.call(value) !== "[object Object]") return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, snapshot(part)])) as T;
}

/** A list of row numbers as a typed array, which crosses to a worker and into the wasm at once. */
export function packed(index: Index): Index {
  if (!Array.isArray(index)) return index;
  const numbers = new Int32Array(index.length);
  for (let at = 0; at < index.length; at++) {
    const entry = index[at];
    if (typeof entry !== "number" || (entry | 0) !== entry) return index;
    numbers[at] = entry;
  }
  return numbers;
}

const isObject = (value: unknown) => typeof value === "object";
