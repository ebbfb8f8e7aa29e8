// Follows redirects so that a caller's headers go to the origin that they were given for, and to
// no other. Left to itself, `fetch` takes every header but Authorization wherever it is sent.
import { DeckleError, messageOf } from "../error.js";
import { describe, mayPass } from "./answer.js";

/** As many as the Fetch standard follows. */
const MOST_REDIRECTS = 20;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

/** A caller's headers, which may hold a secret, and the one origin that may see them. */
export interface Credentials {
  origin: string;
  headers: Headers;
  /** What to tell a user whom that origin refuses. */
  advice?: string;
}

export function credentialsOf(address: {
  url: string;
  headers?: Record<string, string>;
  advice?: string;
}): Credentials {
  try {
    const headers = new Headers(address.headers);
    headers.delete("range");
    return { origin: new URL(address.url).origin, headers, advice: address.advice };
  } catch (cause) {
    const message = `\`headers\` must map names to text (${messageOf(cause)}).`;
    throw new DeckleError("argument", message, { cause });
  }
}

/** Sends one GET request with these of the caller's headers. */
export type Send = (url: string, headers?: Headers, init?: RequestInit) => Promise<Response>;

/** The response at the end of a URL's redirects. */
export async function follow(url: string, credentials: Credentials, send: Send): Promise<Response> {
  const { origin, headers } = credentials;
  const isTrusted = (url: string) => new URL(url).origin === origin;
  const needsGuard = [...headers.keys()].some((name) => name !== "authorization");
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    if (!isTrusted(url)) return send(url);
    if (!needsGuard) return send(url, headers);

    const response = await send(url, headers, { redirect: "manual" });
    if (response.type === "opaqueredirect") {
      // A browser does not tell where a redirect leads until it has followed it.
      const atHome = await followWithinPage(url, headers, send);
      if (atHome) return atHome;
      const end = await followBare(url, headers, send);
      if (!end.redirected || !isTrusted(end.url)) return end;
      await end.body?.cancel();
      url = end.url;
    } else {
      const location = response.headers.get("location");
      if (location === null || !REDIRECT_STATUSES.includes(response.status)) return response;
      await response.body?.cancel();
      url = resolve(location, url);
    }
  }
  throw new DeckleError(
    "network",
    `${describe(url)} redirects more than ${MOST_REDIRECTS} times. Check the address.`,
  );
}

/** The page's own origin has a mode in which a request fails rather than leave it. */
async function followWithinPage(url: string, headers: Headers, send: Send) {
  if (new URL(url).origin !== globalThis.origin) return undefined;
  return send(url, headers, { mode: "same-origin" }).catch(() => undefined);
}

/** Asks again with no header but Authorization. It gives the end, or a failure that may pass. */
async function followBare(url: string, headers: Headers, send: Send): Promise<Response> {
  const authorization = [...headers].filter(([name]) => name === "authorization");
  const response = await send(url, new Headers(authorization));
  if (response.redirected || mayPass(response.status)) return response;
  throw new DeckleError(
    "network",
    `${describe(url)} redirects only when it is sent your \`headers\`. A browser does not tell ` +
      "where to, so they might reach another origin. Open the address that it leads to, or pass " +
      "the secret as Authorization, which browsers keep from other origins.",
  );
}

function resolve(location: string, base: string): string {
  // A header is bytes, and some servers put UTF-8 in this one without escaping it.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  const url = URL.canParse(escaped, base) ? new URL(escaped, base) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url.href;
  throw new DeckleError(
    "network",
    `${describe(base)} redirects to something that is not an HTTP address.`,
  );
}
