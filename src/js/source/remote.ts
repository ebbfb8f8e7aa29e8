// Many files behind URLs: a list of them, or all that lies below one.
import { DeckleError } from "../error.js";
import type { CallOptions } from "../types.js";
import { bufferSource } from "./buffer.js";
import { Refusal, Unanswered } from "./http.js";
import type { Source } from "./source.js";
import { loneStore, type Opener, type Store } from "./store.js";
import { type Address, type Keeper, memberSource, urlSource } from "./url.js";

/** What is kept of the bytes that came when files were opened, until the wasm asks for them. */
const KEPT_BYTES = 32 * 1024 * 1024;
/** The files of which a Zarr store has one at its root. Those of consolidated stores come first. */
const ZARR_ROOTS = ["zarr.json", ".zmetadata", ".zarray", ".zgroup"];

/** Opens the files of one store, whose first bytes share one bounded memory. */
export class RemoteFiles {
  /** The latest comes last. */
  readonly #kept = new Map<Keeper, Uint8Array>();
  #bytes = 0;

  opener(address: Address): Opener {
    const keeper: Keeper = {
      get: () => this.#kept.get(keeper),
      set: (bytes) => this.#keep(keeper, bytes),
    };
    return (firstBytes, signal) =>
      memberSource(address, firstBytes, keeper, signal).catch((error) => {
        if (error instanceof DeckleError && error.code === "not-found") return undefined;
        throw error;
      });
  }

  #keep(keeper: Keeper, bytes: Uint8Array): void {
    this.#drop(keeper);
    for (const oldest of this.#kept.keys()) {
      if (this.#bytes + bytes.length <= KEPT_BYTES) break;
      this.#drop(oldest);
    }
    this.#kept.set(keeper, bytes);
    this.#bytes += bytes.length;
  }

  #drop(keeper: Keeper): void {
    this.#bytes -= this.#kept.get(keeper)?.length ?? 0;
    this.#kept.delete(keeper);
  }
}

/** The URL of a key below a folder's. A query, which may hold a signature, goes with every file. */
export function below(folder: string, key: string): string {
  const names = key.split("/");
  if (names.some((name) => ["", ".", ".."].includes(name))) {
    throw new DeckleError("corrupt", `The name "${key}" leads out of its folder.`);
  }
  const url = new URL(folder);
  url.pathname = [url.pathname.replace(/\/$/, ""), ...names.map(encodeURIComponent)].join("/");
  return url.href;
}

/** A URL is a file's, or else a Zarr store's, which is the only folder that needs no listing. */
export async function urlStore(address: Address, options: CallOptions): Promise<Store> {
  const { protocol, pathname } = new URL(address.url);
  const isNamedZarr = /\.zarr\/?$/i.test(pathname);
  const mayBeFolder = protocol.startsWith("http") && !/\.[^/]+$/.test(pathname);
  const named = isNamedZarr ? await zarrStore(address, options) : undefined;
  if (named) return named;

  const otherwise = async () =>
    mayBeFolder && !isNamedZarr ? zarrStore(address, options) : undefined;
  try {
    const { source, isPage } = await urlSource(address, options);
    return (isPage && (await otherwise())) || loneStore(source);
  } catch (error) {
    return (isRefusal(error) && (await otherwise())) || Promise.reject(error);
  }
}

async function zarrStore(address: Address, { signal }: CallOptions): Promise<Store | undefined> {
  const files = new RemoteFiles();
  const opener = (key: string) => files.opener({ ...address, url: below(address.url, key) });
  const known = new Map<string, Source | Opener>();
  const live = signal ?? new AbortController().signal;
  for (const key of ZARR_ROOTS) {
    // A bucket that may not be listed refuses an absent key, a site may answer it with a page, and
    // a browser hides a 404 that has no CORS headers.
    const source = await opener(key)(Infinity, live).catch((error) =>
      isRefusal(error) || error instanceof Unanswered ? undefined : Promise.reject(error),
    );
    const bytes = source?.size ? await source.supplier?.().fetch(0, source.size, live) : undefined;
    const isJson = bytes && /^\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 64)));
    known.set(key, isJson ? bufferSource(bytes) : async () => undefined);
    if (isJson) return { kind: "unlisted", keys: [], open: (key) => known.get(key) ?? opener(key) };
  }
  return undefined;
}

/** Whether the server answered, and said no. */
function isRefusal(error: unknown): boolean {
  return error instanceof Refusal;
}
