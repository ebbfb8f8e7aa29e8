/** The views that hold changes, whether on show or left behind, and which changes a download has. */
import { computed, signal } from "@preact/signals";
import { type Change, contentOf, isChange, keepsChanges } from "./changes";
import type { Files } from "./files";
import type { Place } from "./history";
import type { Source } from "./sources";
import type { Step } from "./view";

/** The latest place of a line of work that has changes. */
export type Draft = Place & Required<Pick<Place, "source" | "view">>;

export type Drafts = ReturnType<typeof createDrafts>;

const isDraft = (place: Place): place is Draft =>
  Boolean(place.source && place.view?.steps.some(isChange));

export function createDrafts({ sources }: Files) {
  const all = signal<readonly Draft[]>([]);
  const exported = signal<ReadonlySet<object>>(new Set());
  const drafts = computed(() => all.value.filter(({ source }) => sources.value.includes(source)));

  const unexportedOf = ({ view }: Draft) =>
    view.steps.filter(isChange).filter((change) => !exported.value.has(contentOf(change)));

  const unexported = computed(() => drafts.value.filter((draft) => unexportedOf(draft).length));

  const hasUnexported = (source: Source) =>
    unexported.value.some((draft) => draft.source === source);

  /** The line of a draft that these steps take up again, if they do. */
  const lineOf = (steps: readonly Step[]) =>
    all.value.find(({ view }) => keepsChanges(view.steps, steps))?.line;

  /** A place stands in for the draft of its own line, and for any whose changes it has too. */
  function noteArrival(place: Place): void {
    const others = all.value.filter(
      ({ line, view }) => line !== place.line && !keepsChanges(view.steps, place.view?.steps ?? []),
    );
    all.value = isDraft(place) ? [...others, place] : others;
  }

  function noteExported(changes: readonly Change[]): void {
    exported.value = new Set([...exported.value, ...changes.map(contentOf)]);
  }

  function discardDraft(draft: Draft): void {
    all.value = all.value.filter((other) => other !== draft);
  }

  return {
    drafts,
    unexported,
    unexportedOf,
    hasUnexported,
    lineOf,
    noteArrival,
    noteExported,
    discardDraft,
  };
}
