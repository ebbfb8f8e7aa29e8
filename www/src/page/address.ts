/**
 * Keeps the browser's history in step with the viewer's: an entry for each place, with its link.
 * An entry that this visit did not make, as after a reload, is followed by its link alone.
 */
import type { TextOptions } from "deckle";
import type { Place } from "../state/history";
import { toAddress } from "../state/hub";
import { type Link, linkedAmong } from "../state/links";
import { besidePage, originOf, type Source } from "../state/sources";
import type { Store } from "../state/store";
import { readFragment, writeFragment } from "./fragment";

/** Browsers refuse changes of the address that come too fast. */
const RETRY_MS = 1000;
const TOO_LONG =
  "These steps are too long for a link, so the address leaves out the last ones, and a reload would lose them. Download the rows to keep them.";

/** A dataset on the Hub has no name, and is fetched from there. */
interface Served {
  name?: string;
  url: string;
  isListed?: boolean;
  text?: TextOptions;
}

const told = (name: string) =>
  document.querySelector<HTMLMetaElement>(`meta[name="deckle-${name}"]`)?.content;

/** The files and folders that the command line serves beside the page. */
function listServed({ addSource }: Store): Source[] {
  const files: Served[] = JSON.parse(told("files") ?? "[]");
  return files.map(({ name, url, isListed, text }) => {
    const origin = name === undefined ? originOf(toAddress(url)) : besidePage(name, url);
    return addSource({ ...origin, isListed, text, served: true });
  });
}

function readLink({ notice }: Store): Link | null {
  try {
    return readFragment(location.hash.slice(1));
  } catch {
    const message = "This link is damaged, or from another version of deckle, so it was ignored.";
    notice.value = { tone: "warning", message };
    return null;
  }
}

export function keepAddress(store: Store): void {
  const { place, display, waitingLink } = store;
  /** The place of each of the browser's entries, by its depth. */
  const places: (Place | undefined)[] = [];
  let depth: number = history.state?.depth ?? 0;
  /** The link of an entry that has no place yet. */
  let followed: Link | null = null;
  /** Whether the browser is on its way to an entry that Undo or Redo has already shown. */
  let isCatchingUp = false;
  /** Whether the last link had no room for all its steps. The user is told when that begins. */
  let wasCut = false;
  let retry: ReturnType<typeof setTimeout> | undefined;

  function write(method: "pushState" | "replaceState" = "replaceState"): void {
    clearTimeout(retry);
    if (places[depth] !== place.peek()) return;
    const { source } = place.peek();
    const address = new URL(location.href);
    const { fragment, omitted } = writeFragment(place.peek(), display.peek());
    address.hash = fragment;
    if (omitted && !wasCut) store.notice.value = { tone: "warning", message: TOO_LONG };
    wasCut = omitted > 0;
    retry = setTimeout(write, RETRY_MS);
    try {
      history[method]({ depth }, "", address);
    } catch {
      return;
    }
    if (location.href === address.href) clearTimeout(retry);
    document.title = source ? `${source.name} · deckle` : "deckle";
  }

  function onArrival(here: Place): void {
    if (isCatchingUp) return;
    const known = places[depth] === here ? depth : places.lastIndexOf(here);
    const oldestKept = Math.max(0, places.length - history.length);
    const isLinked = !followed || (here.source && linkedAmong([here.source], followed));
    if (known !== depth && known >= oldestKept) {
      isCatchingUp = true;
      history.go(known - depth);
    } else if (known >= 0 || (!places[depth] && isLinked)) {
      if (known >= 0) places[known] = undefined;
      places[depth] = here;
      write();
    } else {
      places.length = ++depth;
      places.push(here);
      write("pushState");
    }
  }

  /** Goes where the address says. Without a link, that is the first of `files` or the landing page. */
  function follow(files: Source[] = []): void {
    followed = readLink(store);
    history.replaceState({ depth }, "");
    const [first] = files;
    // The command line may by now serve other files than the one that the link names.
    if (first && followed && !followed.url && !followed.example && !linkedAmong(files, followed))
      followed = null;
    if (followed) void store.followLink(followed);
    else if (first) void store.openSource(first);
    else if (store.opened.peek()) store.closeFile();
    else onArrival(place.peek());
  }

  addEventListener("popstate", ({ state }) => {
    // An entry without a depth was just typed, and has replaced all later ones.
    if (state?.depth === undefined) places.length = ++depth;
    else depth = state.depth;
    const known = places[depth];
    waitingLink.value = null;
    if (isCatchingUp) {
      isCatchingUp = false;
      onArrival(place.peek());
    } else if (known) void store.returnTo(known);
    else follow();
  });

  /** Puts the landing page behind a link that was just opened. One more Back then leaves the site. */
  function underlay(landing: Place): void {
    const link = location.href;
    history.replaceState({ depth }, "", location.pathname + location.search);
    places[depth] = landing;
    history.pushState({ depth: ++depth }, "", link);
  }

  store.usualHub.value = told("hub") ?? store.usualHub.value;
  const start = place.peek();
  let hasMoved = false;
  place.subscribe((here) => {
    hasMoved ||= here !== start;
    if (hasMoved) onArrival(here);
  });
  display.subscribe(() => write());
  const isNewEntry = !history.state;
  follow(listServed(store));
  if (isNewEntry && followed) underlay(start);
}
