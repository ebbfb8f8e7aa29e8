/** How a source is reached. A token stays here, in memory: it is in no place, link or snippet. */
import { signal } from "@preact/signals";
import { type CallOptions, DeckleError, open, peek, type TextOptions } from "deckle";
import { hubPlaceOf, USUAL_HUB } from "./hub";
import { type Origin, urlOf } from "./sources";

export type Access = ReturnType<typeof createAccess>;

/** A folder that is served beside the page has the keys of its files in `FOLDER.json`. */
async function listedFolder({ input }: Origin, { signal }: CallOptions) {
  const response = await fetch(`${input}.json`, { signal, cache: "no-cache" });
  if (response.ok) return { url: `${input}`, files: (await response.json()) as string[] };
  const isExplained = response.headers.get("content-type")?.startsWith("text/plain");
  const reason = isExplained ? await response.text() : `HTTP ${response.status}.`;
  throw new DeckleError("network", `Its files could not be listed. ${reason}`);
}

/** Asks for one byte, and hangs up after the headers. A host's own headers follow no redirect. */
async function servesRanges(url: string, { headers }: Origin, signal: AbortSignal) {
  const response = await fetch(url, {
    headers: { ...headers, range: "bytes=0-0" },
    redirect: headers ? "error" : "follow",
    cache: "no-store",
    signal,
  });
  await response.body?.cancel();
  const isEncoded = (response.headers.get("content-encoding") ?? "identity") !== "identity";
  return response.status === 206 && !isEncoded;
}

export function createAccess() {
  /** Only the page's own server and a host's code may choose a Hub. A link never does. */
  const usualHub = signal(USUAL_HUB);
  /** What the user has typed, for each Hub. */
  const tokens = new Map<string, string>();

  const hubOf = (origin: Origin) => origin.hub ?? usualHub.value;

  const placeOnHub = (origin: Origin) => hubPlaceOf(origin.input, hubOf(origin));

  function setToken(origin: Origin, token: string): void {
    if (token) tokens.set(hubOf(origin), token);
    else tokens.delete(hubOf(origin));
  }

  function optionsFor(origin: Origin) {
    const { name, headers } = origin;
    const hub = hubOf(origin);
    return { name, headers, hub, token: (placeOnHub(origin) && tokens.get(hub)) ?? origin.token };
  }

  async function openOrigin(origin: Origin, text: TextOptions, call: CallOptions) {
    const input = origin.isListed ? await listedFolder(origin, call) : origin.input;
    return open(input, { ...text, ...optionsFor(origin), ...call });
  }

  /** Gives nothing for a URL whose server would send the whole file once more. */
  async function peekOrigin(origin: Origin, text: TextOptions, signal: AbortSignal) {
    const url = placeOnHub(origin) ? undefined : urlOf(origin);
    if (url && !(await servesRanges(url, origin, signal))) return undefined;
    // The other cores are for the open that is under way.
    return peek(origin.input, { ...text, ...optionsFor(origin), workers: 0, signal });
  }

  return { usualHub, hubOf, placeOnHub, setToken, openOrigin, peekOrigin };
}
