/** Where the viewer has been, for Undo and Redo, and for a page's Back and Forward. */
import { computed, signal } from "@preact/signals";
import type { TextOptions } from "deckle";
import type { Source } from "./sources";
import type { Display, View } from "./view";

/** A view of a file, read in one way. A place without a source is the landing page. */
export interface Place {
  source?: Source;
  text?: TextOptions;
  view?: View;
  /** How it was laid out when it was left. */
  display?: Display;
  /** Places share this while each carries on the edits of the one before, or drops them on purpose. */
  line?: object;
}

export type History = ReturnType<typeof createHistory>;

export function createHistory() {
  const start: Place = {};
  const trail = signal({ places: [start], here: start });
  const place = computed(() => trail.value.here);

  /** Undo and Redo go from file to file, but never to the landing page. */
  const neighbour = (distance: number) => {
    const { places, here } = trail.value;
    const other = places[places.indexOf(here) + distance];
    return other?.source && other;
  };

  /** Moves to a place on the trail. A new one replaces all that could be redone. */
  function arriveAt(next: Place): void {
    const { places, here } = trail.value;
    const isNew = !places.includes(next);
    trail.value = {
      places: isNew ? [...places.slice(0, places.indexOf(here) + 1), next] : places,
      here: next,
    };
  }

  function forgetHistory(): void {
    trail.value = { places: [place.value], here: place.value };
  }

  return {
    place,
    /** The places on the way here, ending with this one. */
    visited: computed(() =>
      trail.value.places.slice(0, trail.value.places.indexOf(place.value) + 1),
    ),
    earlierPlace: computed(() => neighbour(-1)),
    laterPlace: computed(() => neighbour(1)),
    arriveAt,
    forgetHistory,
  };
}
