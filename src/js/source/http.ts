// One range request, with its retries, and the words for each way that it fails.
import { DeckleError, messageOf } from "../error.js";
import { describe, mayPass, rateLimitReset, retryAfter } from "./answer.js";
import { type Credentials, follow, type Send } from "./redirect.js";

/** The wait before each further attempt. */
const RETRY_DELAYS_MS = [200, 800, 2000];
const LONGEST_RETRY_AFTER_MS = 10_000;
/** A server that tells when its rate limit starts again is waited for up to this long. */
const LONGEST_RESET_S = 60;
/** A server that sends nothing for this long has failed an attempt. */
const SILENCE_MS = 30_000;

export interface RangeRequest {
  url: string;
  /** As in `0-99` or `0-`. Without it, the request is for the whole file. */
  range?: string;
  credentials: Credentials;
  signal: AbortSignal | undefined;
  /** Makes one attempt only. */
  once?: boolean;
}

/** Reads a response's body, and tells `onBytes` the running total. It may throw to stop. */
export type ReadBody = (onBytes?: (total: number) => void) => Promise<Uint8Array>;

/** Makes a result of a response with status 200, 206 or 416. */
export type Receive<T> = (response: Response, readBody: ReadBody) => Promise<T>;

/** A failure that another attempt may not meet. */
class Setback extends Error {
  retryAfterMs = 0;
}

/** No response came. A browser says the same of one that CORS withholds, even a passing 503. */
class NoResponse extends Setback {}

/** A browser gave no response in any attempt, and does not say why. */
export class Unanswered extends DeckleError {}

/** The server answered that it will not give this address. */
export class Refusal extends DeckleError {}

/** Sends a request until it succeeds, fails for good or has had all its attempts. */
export async function request<T>(target: RangeRequest, receive: Receive<T>): Promise<T> {
  for (let attempts = 1; ; attempts++) {
    try {
      return await attempt(target, receive);
    } catch (error) {
      target.signal?.throwIfAborted();
      if (!(error instanceof Setback)) throw error;
      const delay = target.once ? undefined : RETRY_DELAYS_MS[attempts - 1];
      if (delay === undefined) throw await lastFailure(target, attempts, error);
      await sleep(Math.max(delay, error.retryAfterMs), target.signal);
    }
  }
}

async function attempt<T>(target: RangeRequest, receive: Receive<T>): Promise<T> {
  const own = new AbortController();
  const signal = target.signal ? AbortSignal.any([target.signal, own.signal]) : own.signal;
  const giveUp = () => own.abort(new Error(`no answer for ${SILENCE_MS / 1000} s`));
  let timer = setTimeout(giveUp, SILENCE_MS);
  const send: Send = (url, callers, init) => {
    const headers = new Headers(callers);
    if (target.range) headers.set("range", `bytes=${target.range}`);
    // Browsers queue requests for one URL behind their cache, and may mix versions in it.
    return fetch(url, { ...init, headers, signal, cache: "no-store" });
  };
  try {
    const response = await follow(target.url, target.credentials, send).catch((cause) => {
      if (cause instanceof DeckleError) throw cause;
      throw new (signal.aborted ? Setback : NoResponse)(messageOf(cause), { cause });
    });
    checkStatus(target, response);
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

function checkStatus({ url, credentials }: RangeRequest, response: Response): void {
  const { status } = response;
  if ([200, 206, 416].includes(status)) return;
  const reset = status === 429 ? rateLimitReset(response.headers) : undefined;
  if (reset !== undefined && reset > LONGEST_RESET_S) {
    const message = `${describe(url)} was refused: its rate limit is used up (HTTP 429). Try again in ${reset} seconds. A token may raise the limit.`;
    throw new DeckleError("network", message);
  }
  if (mayPass(status)) {
    const error = new Setback(`HTTP ${status}`);
    const asked = Math.min(retryAfter(response.headers), LONGEST_RETRY_AFTER_MS);
    // The seconds to the reset are rounded down.
    error.retryAfterMs = reset === undefined ? asked : (reset + 1) * 1000;
    throw error;
  }
  if (status === 404 || status === 410) {
    const message = `${describe(url)} was not found (HTTP ${status}). Check the address.`;
    throw new Refusal("not-found", message);
  }
  const advice =
    status === 401 || status === 403
      ? accessAdvice(response.url || url, credentials)
      : "Check the address.";
  throw new Refusal("network", `${describe(url)} was refused (HTTP ${status}). ${advice}`);
}

function accessAdvice(refuser: string, { origin, headers, advice }: Credentials): string {
  if (advice && new URL(refuser).origin === origin) return advice;
  const wereWithheld = new URL(refuser).origin !== origin && [...headers].length > 0;
  return wereWithheld
    ? `It redirects to ${describe(refuser)}, and your \`headers\` do not go to another origin. ` +
        "If they are meant for that address, open it."
    : "Pass credentials in the `headers` option, or renew the link if it is a signed one.";
}

async function lastFailure({ url, signal }: RangeRequest, attempts: number, error: Setback) {
  const isUnanswered = error instanceof NoResponse && typeof origin === "string";
  const isWithheld = isUnanswered && (await answersOpaquely(url, signal));
  const message = isWithheld
    ? `${describe(url)} does not let this page read it (CORS). The server must answer with ` +
      "Access-Control-Allow-Origin and allow the headers sent. If it usually does, it may be " +
      "failing just now. Or download the file and open that."
    : `${describe(url)} could not be fetched in ${attempts} attempts (${error.message}). ` +
      "Check the address and the connection, or try again later.";
  return new (isUnanswered ? Unanswered : DeckleError)("network", message, { cause: error.cause });
}

/** Browsers hide why a request failed, but show whether another origin answers at all. */
async function answersOpaquely(url: string, callers: AbortSignal | undefined): Promise<boolean> {
  const silence = AbortSignal.timeout(SILENCE_MS);
  const signal = callers ? AbortSignal.any([callers, silence]) : silence;
  const probe = fetch(url, { method: "HEAD", mode: "no-cors", signal, cache: "no-store" });
  return (await probe.catch(() => undefined))?.type === "opaque";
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
