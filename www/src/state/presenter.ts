/** Puts tables that have been made on show, and notes the place in the history. */
import { batch } from "@preact/signals";
import { samePath } from "../text/names";
import { type Apply, closeChain, type Shown, sameBase } from "./chain";
import { keepsChanges } from "./changes";
import type { Drafts } from "./drafts";
import type { Files } from "./files";
import type { History, Place } from "./history";
import { figureColumns } from "./inventory";
import { type Opened, plainDisplay, type Screen } from "./screen";
import type { Source } from "./sources";
import { giveSameRows } from "./steps";
import type { Surface } from "./surface";
import type { UnderWay } from "./under-way";

export type Presenter = ReturnType<typeof createPresenter>;

/** How a view is reached, where that is not by one more step. */
export interface Route {
  /** The place in the history that this returns to. */
  place?: Place;
  apply?: Apply;
  /** Set if the view's steps were made from those on show, whose edits must then keep their rows. */
  isRevision?: boolean;
  /** Set if the user means to drop or replace any change that the view lacks. */
  isMeant?: boolean;
}

export const sameColumns = (a: Shown | null, b: Shown | null) =>
  a && b && a.table.layout === b.table.layout && samePath(a.table.path, b.table.path);

/** The figures of a remote inventory start hidden, since they would download every array in view. */
export const firstDisplay = ({ remote }: Source, shown?: Shown) => ({
  ...plainDisplay(),
  hidden: remote && shown ? figureColumns(shown.table) : [],
});

export function createPresenter(
  parts: Drafts & Surface & Files & History & Screen,
  underWay: UnderWay,
) {
  const { opened, shown, display, cursor, place, leftAs } = parts;

  /** Puts a file and its tables on show, all at once, and frees those that they replace. */
  function present(
    file: Opened | null,
    next: Shown | null,
    route: Route,
    nextDisplay = display.value,
  ) {
    const [oldFile, old] = [opened.value, shown.value];
    place.value.display = display.value;
    if (oldFile) {
      leftAs.set(oldFile.source, { text: oldFile.text, view: old?.view, display: display.value });
    }
    const keepsLane = file === oldFile && sameColumns(old, next);
    const keepsRows =
      keepsLane &&
      old &&
      next &&
      sameBase(old.view, next.view) &&
      giveSameRows(old.view.steps, next.view.steps);
    const steps = next?.view.steps ?? [];
    const carriesOn = old && (route.isMeant || keepsChanges(old.view.steps, steps));
    const line = parts.lineOf(steps) ?? (carriesOn ? place.value.line : {});
    batch(() => {
      // A dialog is about the table that it was opened on.
      if (parts.dialog.value) parts.closeDialog();
      opened.value = file;
      shown.value = next;
      display.value = nextDisplay;
      if (!keepsRows) {
        cursor.value = { row: 0, lane: keepsLane ? cursor.value.lane : 0 };
        parts.marked.value = [];
        parts.openRow.value = null;
      }
      if (file !== oldFile) parts.chosenNode.value = null;
      parts.arriveAt(
        route.place ?? { source: file?.source, text: file?.text, view: next?.view, line },
      );
      parts.noteArrival(place.value);
    });
    if (file === oldFile) return closeChain(old?.chain, next?.chain);
    underWay.navigating?.abort();
    void oldFile?.file.close();
  }

  return { present };
}
