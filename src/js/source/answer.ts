// What an HTTP response's status and headers mean, after RFC 9110.

/** The codings that `fetch` undoes. It passes any other through, such as S3's `aws-chunked`. */
const COMPRESSED = /\b(gzip|deflate|br|zstd)\b/i;

/** A URL for a message. Its query is left out, since that may hold a signature. */
export function describe(url: string): string {
  const { protocol, origin, pathname } = new URL(url);
  return protocol.startsWith("http") ? origin + pathname : `The ${protocol} URL`;
}

/** Whether a later request may fare better. */
export function mayPass(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}

/** How long the server asks us to wait, in milliseconds. It gives seconds or a date. */
export function retryAfter(headers: Headers): number {
  const value = headers.get("retry-after");
  if (Number.isFinite(Number(value))) return Number(value) * 1000;
  // The server's clock may not agree with ours.
  const now = parseDate(headers.get("date")) || Date.now();
  return parseDate(value) - now || 0;
}

/** When a spent rate limit starts again, in seconds, from a header such as `"api";r=0;t=55`. */
export function rateLimitReset(headers: Headers): number | undefined {
  const seconds = /;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d+)/.exec(headers.get("ratelimit") ?? "")?.[1];
  return seconds === undefined ? undefined : Number(seconds);
}

/** The oldest of the three forms names no zone, and is in GMT like the others. */
function parseDate(text: string | null): number {
  return text === null ? Number.NaN : Date.parse(text.endsWith("GMT") ? text : `${text} GMT`);
}

export function contentLength(headers: Headers): number | undefined {
  const value = headers.get("content-length") ?? "";
  return /^\d+$/.test(value) ? Number(value) : undefined;
}

/** Which part of the file a response holds. CORS hides this unless the server exposes it. */
export function contentRange(headers: Headers) {
  const match = /^bytes (\d+)-(\d+)\/(\d+|\*)$/i.exec(headers.get("content-range") ?? "");
  if (!match) return undefined;
  const [, first, last, size] = match;
  return {
    start: Number(first),
    length: Number(last) - Number(first) + 1,
    size: size === "*" ? undefined : Number(size),
  };
}

/** If so, its lengths and ranges count compressed bytes. CORS may hide this too. */
export function isCompressed(headers: Headers): boolean {
  return COMPRESSED.test(headers.get("content-encoding") ?? "");
}
