// One range request, with its retries, and the words for each way that it fails.
import { DeckleError, messageOf } from "../error.js";

/** The wait before each further attempt. */
const RETRY_DELAYS_MS = [200, 800, 2000];
const LONGEST_RETRY_AFTER_MS = 10_000;
/** A server that sends nothing for this long has failed an attempt. */
const SILENCE_MS = 30_000;

export interface RangeRequest {
  url: string;
  headers: Headers;
  signal: AbortSignal | undefined;
}

/** Reads a response's body, and tells `onBytes` the running total. It may throw to stop. */
export type ReadBody = (onBytes?: (total: number) => void) => Promise<Uint8Array>;

/** A failure that another attempt may not meet. */
class Setback extends Error {
  retryAfterMs = 0;
}

/** Sends a request, and gives what `receive` makes of a response with status 200, 206 or 416. */
export async function request<T>(
  target: RangeRequest,
  receive: (response: Response, readBody: ReadBody) => Promise<T>,
): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt(target, receive);
    } catch (error) {
      target.signal?.throwIfAborted();
      if (!(error instanceof Setback)) throw error;
      const delay = RETRY_DELAYS_MS[attempts - 1];
      if (delay === undefined) {
        const message =
          `${describe(target.url)} could not be fetched in ${attempts} attempts ` +
          `(${error.message}). Check the address and the connection, or try again later.`;
        throw new DeckleError("network", message, { cause: error.cause });
      }
      await sleep(Math.max(delay, error.retryAfterMs), target.signal);
    }
  }
}

/** A URL for a message. Its query is left out, since that may hold a signature. */
export function describe(url: string): string {
  const { protocol, origin, pathname } = new URL(url);
  return protocol.startsWith("http") ? origin + pathname : `The ${protocol} URL`;
}

async function attempt<T>(
  { url, headers, signal: callers }: RangeRequest,
  receive: (response: Response, readBody: ReadBody) => Promise<T>,
): Promise<T> {
  const own = new AbortController();
  const signal = callers ? AbortSignal.any([callers, own.signal]) : own.signal;
  const giveUp = () => own.abort(new Error(`no answer for ${SILENCE_MS / 1000} s`));
  let timer = setTimeout(giveUp, SILENCE_MS);
  try {
    // Browsers queue requests for one URL behind their cache, and may mix versions in it.
    const send = () => fetch(url, { headers, signal, cache: "no-store" });
    const response = await send().catch(async (cause) => {
      if (!(await answersOpaquely(url, signal))) return setback(cause);
      // The server is up. Either the connection was lost just then, or the browser withholds it.
      return send().catch(() => Promise.reject(corsRefusal(url, cause)));
    });
    checkStatus(url, response);
    return await receive(response, (onBytes) =>
      collect(response, (total) => {
        clearTimeout(timer);
        timer = setTimeout(giveUp, SILENCE_MS);
        onBytes?.(total);
      }),
    );
  } finally {
    clearTimeout(timer);
    // Drops whatever part of the body was not wanted.
    own.abort();
  }
}

async function collect(response: Response, onBytes: (total: number) => void): Promise<Uint8Array> {
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  let total = 0;
  for (;;) {
    const chunk = (await reader?.read().catch(setback))?.value;
    if (!chunk) break;
    chunks.push(chunk);
    total += chunk.length;
    onBytes(total);
  }
  return join(chunks);
}

export function join(chunks: Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0] as Uint8Array;
  const bytes = new Uint8Array(chunks.reduce((total, chunk) => total + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

function setback(cause: unknown): never {
  throw new Setback(messageOf(cause), { cause });
}

function checkStatus(url: string, { status, headers }: Response): void {
  if ([200, 206, 416].includes(status)) return;
  if (status === 408 || status === 429 || status >= 500) {
    const error = new Setback(`HTTP ${status}`);
    const seconds = Number(headers.get("retry-after")) || 0;
    error.retryAfterMs = Math.min(seconds * 1000, LONGEST_RETRY_AFTER_MS);
    throw error;
  }
  if (status === 404 || status === 410) {
    const message = `${describe(url)} was not found (HTTP ${status}). Check the address.`;
    throw new DeckleError("not-found", message);
  }
  const advice =
    status === 401 || status === 403
      ? "Pass credentials in the `headers` option, or renew the link if it is a signed one."
      : "Check the address.";
  throw new DeckleError("network", `${describe(url)} was refused (HTTP ${status}). ${advice}`);
}

/** Browsers hide why a request failed, but show whether another origin answers at all. */
async function answersOpaquely(url: string, signal: AbortSignal): Promise<boolean> {
  if (typeof origin !== "string") return false;
  const probe = fetch(url, { method: "HEAD", mode: "no-cors", signal, cache: "no-store" });
  return (await probe.catch(() => undefined))?.type === "opaque";
}

function corsRefusal(url: string, cause: unknown): DeckleError {
  const message =
    `${describe(url)} does not let this page read it (CORS). The server must answer with ` +
    "Access-Control-Allow-Origin and allow the headers sent. Or download the file and open that.";
  return new DeckleError("network", message, { cause });
}

function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
  });
}
