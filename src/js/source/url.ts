import { DeckleError, messageOf } from "../error.js";
import type { CallOptions } from "../types.js";
import { bufferSource } from "./buffer.js";
import { describe, join, type ReadBody, request } from "./http.js";
import { changed, type Source, type Supplier } from "./source.js";

/** The first request learns the size, and brings the part that every format reads first. */
const HEAD_BYTES = 64 * 1024;
/** A round trip takes as long as receiving about this much. */
const URL_GAP = 256 * 1024;
/** As many as a browser sends to one host over HTTP/1.1. */
const PARALLEL_FETCHES = 6;
/** The largest file that is downloaded whole from a server that ignores ranges. */
const WHOLE_FILE_LIMIT = 2 ** 30;

export async function urlSource(
  url: string,
  headers: Record<string, string> | undefined,
  options: CallOptions,
): Promise<Source> {
  const remote = new RemoteFile(url, headers);
  const head = await remote.piece(0, HEAD_BYTES, options);
  if (remote.whole) return bufferSource(remote.whole);
  const size = remote.size ?? (await remote.measure(options.signal));
  const supplier: Supplier = {
    parallel: PARALLEL_FETCHES,
    async fetch(start, end, signal) {
      const pieces = start < head.length ? [head.subarray(start, end)] : [];
      // Some servers cap the length of a range, so the rest is asked for in turn.
      for (let at = Math.max(start, head.length); at < end; ) {
        const piece = await remote.piece(at, end, { signal });
        if (piece.length === 0) throw changed();
        pieces.push(piece);
        at += piece.length;
      }
      return join(pieces);
    },
  };
  return { size, gap: URL_GAP, supplier: () => supplier };
}

/** A URL, and what its answers have told of the file behind it. */
class RemoteFile {
  size: number | undefined;
  /** All of the file, once the server has sent that in place of a range. */
  whole: Uint8Array | undefined;
  readonly #url: string;
  readonly #headers: Headers;
  /** Where the URL redirects to. Going straight there halves the requests. */
  #shortcut: string | undefined;
  #failedShortcut: string | undefined;
  readonly #version = new Map<string, string>();

  constructor(url: string, headers: Record<string, string> | undefined) {
    this.#url = url;
    try {
      this.#headers = new Headers(headers);
    } catch (cause) {
      const message = `\`headers\` must map names to text (${messageOf(cause)}).`;
      throw new DeckleError("argument", message, { cause });
    }
  }

  /** The bytes from `start`, up to `end` or as far as the server goes. */
  async piece(start: number, end: number, options: CallOptions): Promise<Uint8Array> {
    if (this.whole) return this.whole.subarray(start, end);
    return this.#request(`${start}-${end - 1}`, options.signal, async (response, readBody) => {
      if (response.status === 416) {
        // No range lies in an empty file. Any other that we ask for was once there.
        this.#learnSize(0);
        return new Uint8Array();
      }
      this.#checkVersion(response.headers);
      if (response.status === 200) {
        this.whole = await this.#download(response, readBody, options);
        return this.whole.subarray(start, end);
      }
      const range = /^bytes (\d+)-\d+\/(\d+|\*)$/.exec(response.headers.get("content-range") ?? "");
      if (range && Number(range[1]) !== start) throw this.#wrongRange();
      if (range && range[2] !== "*") this.#learnSize(Number(range[2]));
      return readBody((total) => {
        if (total > end - start) throw this.#wrongRange();
      });
    });
  }

  /**
   * The size, where CORS hides Content-Range. A link signed for GET refuses HEAD, so this asks for
   * everything and hangs up after the headers.
   */
  measure(signal: AbortSignal | undefined): Promise<number> {
    return this.#request("0-", signal, async ({ headers }) => {
      const length = headers.get("content-length");
      if (length !== null) return this.#learnSize(Number(length));
      const message =
        `${describe(this.#url)} does not tell its size. The server must expose Content-Range. ` +
        "Or download the file and open that.";
      throw new DeckleError("network", message);
    });
  }

  async #request<T>(
    range: string,
    signal: AbortSignal | undefined,
    receive: (response: Response, readBody: ReadBody) => Promise<T>,
  ): Promise<T> {
    const send = (url: string) => {
      // The caller's headers may hold a token, which is not for the host that a redirect names.
      const trusted = new URL(url).origin === new URL(this.#url).origin;
      const headers = new Headers(trusted ? this.#headers : undefined);
      headers.set("range", `bytes=${range}`);
      return request({ url, headers, signal }, (response, readBody) => {
        if (response.redirected && response.url !== this.#failedShortcut) {
          this.#shortcut = response.url;
        }
        return receive(response, readBody);
      });
    };
    const shortcut = this.#shortcut;
    if (shortcut === undefined) return send(this.#url);
    try {
      return await send(shortcut);
    } catch (error) {
      // A signed link runs out, and the first URL then gives a new one.
      const refused = error instanceof DeckleError && ["network", "not-found"].includes(error.code);
      if (!refused) throw error;
      this.#failedShortcut = shortcut;
      this.#shortcut = undefined;
      return send(this.#url);
    }
  }

  async #download(response: Response, readBody: ReadBody, { onProgress }: CallOptions) {
    const total = Number(response.headers.get("content-length"));
    const check = (size: number) => {
      if (size <= WHOLE_FILE_LIMIT) return;
      const message =
        `${describe(this.#url)} is over 1 GiB, and its server does not answer range requests. ` +
        "Download the file and open that, or serve it with `npx deckle FILE`.";
      throw new DeckleError("limit", message);
    };
    check(total);
    const bytes = await readBody((done) => {
      check(done);
      // The length of a compressed response is not the file's.
      if (done <= total) onProgress?.({ done, total });
    });
    this.#learnSize(bytes.length);
    return bytes;
  }

  /** Compares answers rather than sending If-Match, which would cost a CORS preflight. */
  #checkVersion(headers: Headers): void {
    // Copies of one file behind a CDN share their tag but not always their date.
    const name = headers.has("etag") ? "etag" : "last-modified";
    const value = headers.get(name)?.replace(/^W\//, "");
    if (value === undefined) return;
    if ((this.#version.get(name) ?? value) !== value) throw changed();
    this.#version.set(name, value);
  }

  #learnSize(size: number): number {
    if ((this.size ?? size) !== size) throw changed();
    this.size = size;
    return size;
  }

  #wrongRange(): DeckleError {
    const message =
      `${describe(this.#url)} answered with other bytes than those asked for. ` +
      "Download the file and open that.";
    return new DeckleError("network", message);
  }
}
