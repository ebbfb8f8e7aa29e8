/** Every way to go to another file or view. One that fails or is cancelled changes nothing. */
import { sameText } from "../text/options";
import type { Access } from "./access";
import type { Drafts } from "./drafts";
import type { Edited } from "./edited";
import type { Files } from "./files";
import type { Peeks } from "./first-rows";
import type { History, Place } from "./history";
import { createNavigation } from "./navigation";
import { createOpening } from "./opening";
import type { Others } from "./others";
import { createPresenter, type Route } from "./presenter";
import type { Questions } from "./questions";
import { plainDisplay, type Screen } from "./screen";
import type { Surface } from "./surface";
import type { Tasks } from "./tasks";
import { UnderWay } from "./under-way";

export type Session = ReturnType<typeof createSession>;

type Editing = Drafts & Edited & Questions;

export function createSession(
  parts: Editing & Tasks & Surface & Files & History & Screen & Access & Others & Peeks,
) {
  const { opened, place } = parts;
  const underWay = new UnderWay();
  const { present } = createPresenter(parts, underWay);
  const { refused, openSource } = createOpening({ ...parts, present }, underWay);
  const navigation = createNavigation({ ...parts, present }, underWay);

  /** Goes to the landing page. The file stays in the list, and remembers its steps. */
  function closeFile(route: Route = {}): void {
    underWay.stopOpening();
    if (place.value.source || route.place) present(null, null, route, plainDisplay());
  }

  /** Stops all work and closes the file. `returnTo(place.value)` takes it up again. */
  function suspend(): void {
    underWay.opening = undefined;
    for (const { controller } of parts.tasks.value) controller.abort();
    if (opened.value) present(null, null, { place: place.value });
  }

  /** Goes back or forward to a place where the viewer has been. */
  async function returnTo(place: Place | undefined): Promise<boolean> {
    if (!place) return false;
    const { source, text = {}, view } = place;
    if (!source) {
      closeFile({ place });
      return true;
    }
    const isOpen = source === opened.value?.source && sameText(text, opened.value.text);
    if (!isOpen || !view) return openSource(source, place, { place });
    underWay.stopOpening();
    return navigation.show(view, { place });
  }

  const undo = () => returnTo(parts.earlierPlace.value);

  const redo = () => returnTo(parts.laterPlace.value);

  return { ...navigation, refused, openSource, closeFile, suspend, returnTo, undo, redo };
}
