/** How a source is reached. A token stays here, in memory: it is in no place, link or snippet. */
import { signal } from "@preact/signals";
import { type CallOptions, DeckleError, open, type TextOptions } from "deckle";
import { hubPlace, USUAL_HUB } from "./hub";
import type { Origin } from "./sources";

export type Access = ReturnType<typeof createAccess>;

/** A folder that is served beside the page has the keys of its files in `FOLDER.json`. */
async function listedFolder({ input }: Origin, { signal }: CallOptions) {
  const response = await fetch(`${input}.json`, { signal, cache: "no-cache" });
  if (response.ok) return { url: `${input}`, files: (await response.json()) as string[] };
  const isExplained = response.headers.get("content-type")?.startsWith("text/plain");
  const reason = isExplained ? await response.text() : `HTTP ${response.status}.`;
  throw new DeckleError("network", `Its files could not be listed. ${reason}`);
}

export function createAccess() {
  /** Only the page's own server and a host's code may choose a Hub. A link never does. */
  const usualHub = signal(USUAL_HUB);
  /** What the user has typed, for each Hub. */
  const tokens = new Map<string, string>();

  const hubOf = (origin: Origin) => origin.hub ?? usualHub.value;

  const placeOnHub = (origin: Origin) => hubPlace(origin.input, hubOf(origin));

  function setToken(origin: Origin, token: string): void {
    if (token) tokens.set(hubOf(origin), token);
    else tokens.delete(hubOf(origin));
  }

  async function openOrigin(origin: Origin, text: TextOptions, call: CallOptions) {
    const { name, headers } = origin;
    const input = origin.isListed ? await listedFolder(origin, call) : origin.input;
    const hub = hubOf(origin);
    const token = (placeOnHub(origin) && tokens.get(hub)) ?? origin.token;
    return open(input, { ...text, name, headers, hub, token, ...call });
  }

  return { usualHub, hubOf, placeOnHub, setToken, openOrigin };
}
