import { DeckleError } from "../error.js";
import type { CallOptions } from "../types.js";
import { contentLength, contentRange, describe, isCompressed } from "./answer.js";
import { bufferSource } from "./buffer.js";
import {
  join,
  type RangeRequest,
  type ReadBody,
  type Receive,
  request,
  Unanswered,
} from "./http.js";
import { type Credentials, credentialsOf } from "./redirect.js";
import { changed, type Source, type Supplier } from "./source.js";

/** The first request learns the size, and brings the part that every format reads first. */
const HEAD_BYTES = 64 * 1024;
/** A round trip takes as long as receiving about this much. */
const URL_GAP = 256 * 1024;
/** As many as a browser sends to one host over HTTP/1.1. */
const PARALLEL_FETCHES = 6;
/** The largest file that is downloaded whole from a server whose ranges are of no use. */
const WHOLE_FILE_LIMIT = 2 ** 30;

/** A file behind a URL. */
export interface Address {
  url: string;
  headers: Record<string, string> | undefined;
  /** If a listing has told it. */
  size?: number;
  /** What to tell a user who is refused it. */
  advice?: string;
}

/** Holds a file's first bytes, or all of them. It may lose them, and they are then fetched again. */
export interface Keeper {
  get(): Uint8Array | undefined;
  set(bytes: Uint8Array): void;
}

/** A lone file. `isPage` if it is HTML, which may be the index of a folder. */
export async function urlSource(address: Address, options: CallOptions) {
  let kept: Uint8Array | undefined;
  const set = (bytes: Uint8Array) => {
    kept = bytes;
  };
  const remote = new RemoteFile(address, { get: () => kept, set });
  const head = await remote.head(HEAD_BYTES, options);
  const source =
    remote.isSentWhole || head.length === 0
      ? bufferSource(kept ?? head)
      : await ranged(remote, options.signal);
  return { source, isPage: /^\s*</.test(new TextDecoder().decode(head.subarray(0, 64))) };
}

/** One of many files, of which the first request brings `firstBytes`. */
export async function memberSource(
  address: Address,
  firstBytes: number,
  keeper: Keeper,
  signal: AbortSignal,
): Promise<Source> {
  const remote = new RemoteFile(address, keeper);
  const head = await (firstBytes > WHOLE_FILE_LIMIT
    ? remote.all({ signal })
    : remote.head(firstBytes, { signal }));
  return head.length === 0 && !address.size ? bufferSource(head) : ranged(remote, signal);
}

async function ranged(remote: RemoteFile, signal: AbortSignal | undefined): Promise<Source> {
  const size = remote.size ?? (await remote.measure(signal));
  const supplier: Supplier = {
    parallel: PARALLEL_FETCHES,
    async fetch(start, end, signal) {
      const head = remote.keeper.get() ?? new Uint8Array();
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

/** A response whose body is not the range that it was to hold. */
class WrongBytes extends DeckleError {
  constructor(url: string) {
    const advice = "Download the file and open that.";
    super("network", `${describe(url)} answered with other bytes than those asked for. ${advice}`);
  }
}

/** A URL, and what its answers have told of the file behind it. */
class RemoteFile {
  size: number | undefined;
  /** Whether the server has sent all of the file, perhaps in place of a range. */
  isSentWhole = false;
  readonly keeper: Keeper;
  readonly #url: string;
  readonly #credentials: Credentials;
  /** Where the URL redirects to. Going straight there halves the requests. */
  #shortcut: string | undefined;
  /** Whether its ranges have turned out to be of no use. */
  #needsWhole = false;
  #failedShortcut: string | undefined;
  readonly #version = new Map<string, string>();

  constructor(address: Address, keeper: Keeper) {
    // A response's URL has no fragment either, and is compared with this one.
    this.#url = address.url.replace(/#.*/, "");
    this.#credentials = credentialsOf(address);
    this.size = address.size;
    this.keeper = keeper;
  }

  /**
   * The first bytes, or all of them if the file is stored with a Content-Encoding. Its ranges are
   * then of compressed bytes, which `fetch` either decompresses one by one or, in Chromium, refuses.
   */
  async head(length: number, options: CallOptions): Promise<Uint8Array> {
    try {
      const head = await this.piece(0, length, options);
      if (!this.isSentWhole) this.keeper.set(head);
      return head;
    } catch (error) {
      const once = error instanceof Unanswered;
      if (!once && !(error instanceof WrongBytes)) throw error;
      this.#needsWhole = true;
      const isNoBetter = (second: unknown) =>
        second instanceof Unanswered || second instanceof WrongBytes;
      return this.all(options, once).catch((second) =>
        Promise.reject(isNoBetter(second) ? error : second),
      );
    }
  }

  /** The whole file, in a request without a range. */
  all(options: CallOptions, once = false): Promise<Uint8Array> {
    return this.#request({ signal: options.signal, once }, (response, readBody) => {
      if (response.status !== 200) throw new WrongBytes(this.#url);
      // A compressed answer has a tag of its own, which would make a later range look changed.
      if (!isCompressed(response.headers)) this.#checkVersion(response.headers);
      else this.#needsWhole = true;
      return this.#download(response, readBody, options);
    });
  }

  /** The bytes from `start`, up to `end` or as far as the server goes. None lie past the end. */
  async piece(start: number, end: number, options: CallOptions): Promise<Uint8Array> {
    const kept = this.keeper.get();
    if (kept && kept.length === this.size) return kept.subarray(start, end);
    if (this.#needsWhole) return (await this.all(options)).subarray(start, end);
    const asked = { range: `${start}-${end - 1}`, signal: options.signal };
    return this.#request(asked, async (response, readBody) => {
      const { status, headers } = response;
      if (status === 416) return new Uint8Array();
      this.#checkVersion(headers);
      const range = contentRange(headers);
      const length = contentLength(headers) ?? range?.length;
      // Some servers send a range under the status of a whole file.
      if (status === 200 && !(range && range.length === length && length !== range.size)) {
        return (await this.#download(response, readBody, options)).subarray(start, end);
      }
      if (isCompressed(headers) || (range && range.start !== start))
        throw new WrongBytes(this.#url);
      const bytes = await readBody((total) => {
        if (total > end - start) throw new WrongBytes(this.#url);
      });
      // Where CORS hides a Content-Encoding, this is the sign of it.
      if (bytes.length !== (length ?? bytes.length)) throw new WrongBytes(this.#url);
      if (range?.size !== undefined) this.#learnSize(range.size);
      return bytes;
    });
  }

  /**
   * The size, where CORS hides Content-Range. A link signed for GET refuses HEAD, so this asks for
   * everything and hangs up after the headers. As a range that may be capped, and otherwise it may
   * be compressed, so a length counts only if the file is seen to end there.
   */
  async measure(signal: AbortSignal | undefined): Promise<number> {
    for (const range of ["0-", undefined]) {
      const length = await this.#request({ range, signal }, async ({ headers }) =>
        contentLength(headers),
      );
      if (!length) continue;
      // One byte too many is asked for, since a refused range may come without CORS headers.
      const last = await this.piece(length - 1, length + 1, { signal });
      if (last.length === 1) return this.#learnSize(length);
    }
    const message =
      `${describe(this.#url)} does not tell its size. The server must expose Content-Range. ` +
      "Or download the file and open that.";
    throw new DeckleError("network", message);
  }

  async #request<T>(
    asked: Omit<RangeRequest, "url" | "credentials">,
    receive: Receive<T>,
  ): Promise<T> {
    const send = (url: string) =>
      request({ ...asked, url, credentials: this.#credentials }, (response, readBody) => {
        if (response.url && response.url !== url && response.url !== this.#failedShortcut) {
          this.#shortcut = response.url;
        }
        return receive(response, readBody);
      });
    const shortcut = this.#shortcut;
    if (shortcut === undefined) return send(this.#url);
    try {
      return await send(shortcut);
    } catch (error) {
      // A signed link runs out, and the first URL then gives a new one.
      const refused = error instanceof DeckleError && ["network", "not-found"].includes(error.code);
      if (!refused || error instanceof WrongBytes) throw error;
      this.#failedShortcut = shortcut;
      this.#shortcut = undefined;
      return send(this.#url);
    }
  }

  async #download(response: Response, readBody: ReadBody, { onProgress }: CallOptions) {
    const total = contentLength(response.headers) ?? 0;
    const check = (size: number) => {
      if (size <= WHOLE_FILE_LIMIT) return;
      const message =
        `${describe(this.#url)} is over 1 GiB, and its server does not answer range requests, or ` +
        "compresses them. Download the file and open that, or serve it with `npx deckle FILE`.";
      throw new DeckleError("limit", message);
    };
    check(total);
    const bytes = await readBody((done) => {
      check(done);
      // The length of a compressed response is not the file's.
      if (done <= total) onProgress?.({ done, total });
    });
    this.#learnSize(bytes.length);
    this.isSentWhole = true;
    this.keeper.set(bytes);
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
}
