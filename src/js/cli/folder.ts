import { stat } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { join, resolve } from "node:path";
import { messageOf } from "../error.js";
import { walk } from "../source/walk.js";

/** Zarr's are the only hidden files that hold data. Others, such as `.env`, may hold secrets. */
const PRIVATE = /(^|\/)\.(?!z(array|attrs|group|metadata)$)[^/]*$/;

/** A folder behind the server. A request only ever picks one of the keys that were listed. */
export class ServedFolder {
  readonly #root: string;
  #keys: Promise<Set<string>> | undefined;

  constructor(path: string) {
    this.#root = resolve(path);
  }

  /** Lists the folder afresh, so that a reload of the page sees new files. */
  async sendListing(response: ServerResponse): Promise<void> {
    const headers = (type: string) => ({ "content-type": type, "cache-control": "no-store" });
    try {
      const keys = [...(await this.#list())];
      response.writeHead(200, headers("application/json")).end(JSON.stringify(keys));
    } catch (error) {
      response.writeHead(500, headers("text/plain; charset=utf-8")).end(messageOf(error));
    }
  }

  /** The path of a listed file, given its key as a URL spells it. */
  async find(escaped: string): Promise<string | undefined> {
    try {
      const key = decodeURIComponent(escaped);
      if (!(await (this.#keys ?? this.#list())).has(key)) return undefined;
      const path = join(this.#root, key);
      // Opening a pipe would wait for a writer.
      return (await stat(path)).isFile() ? path : undefined;
    } catch {
      // A bad escape or a broken link names no file, and the listing reports its own failure.
      return undefined;
    }
  }

  #list(): Promise<Set<string>> {
    this.#keys = walk(this.#root).then((keys) => new Set(keys.filter((key) => !PRIVATE.test(key))));
    return this.#keys;
  }
}
