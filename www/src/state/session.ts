/** Every way to go to another file or view. One that fails or is cancelled changes nothing. */
import { batch, computed, signal } from "@preact/signals";
import type { CallOptions, Progress, TextOptions } from "deckle";
import { samePath } from "../text/names";
import { sameText } from "../text/options";
import type { Access } from "./access";
import { type Apply, buildChain, closeChain, type Shown, sameBase } from "./chain";
import { keepsChanges } from "./changes";
import type { Drafts } from "./drafts";
import type { Edited } from "./edited";
import type { Files } from "./files";
import type { Peeks } from "./first-rows";
import type { History, Place } from "./history";
import { figureColumns, inventoryOf } from "./inventory";
import type { Others } from "./others";
import type { Questions } from "./questions";
import { moveNotice, revise } from "./revision";
import { type Opened, plainDisplay, type Screen } from "./screen";
import { type Source, titleOf, usualText } from "./sources";
import { giveSameRows } from "./steps";
import type { Surface } from "./surface";
import type { Notice, Tasks } from "./tasks";
import type { SavedState, Step, View } from "./view";

export type Session = ReturnType<typeof createSession>;

/** How a view is reached, where that is not by one more step. */
interface Route {
  /** The place in the history that this returns to. */
  place?: Place;
  apply?: Apply;
  /** Set if the view's steps were made from those on show, whose edits must then keep their rows. */
  isRevision?: boolean;
  /** Set if the user means to drop or replace any change that the view lacks. */
  isMeant?: boolean;
}

/** How a file is to be opened. A view without a path is of the main table. */
type Request = Partial<Omit<SavedState, "view">> & { view?: Partial<View> };

const VERBS: Partial<Record<Step["op"], string>> = {
  filter: "Filtering",
  sort: "Sorting",
  groupBy: "Grouping",
  aggregate: "Aggregating",
  split: "Splitting",
  sample: "Sampling",
};

function verbOf({ steps }: View): string {
  const last = steps.at(-1);
  return (last && Object.hasOwn(VERBS, last.op) && VERBS[last.op]) || "Reading";
}

const sameColumns = (a: Shown | null, b: Shown | null) =>
  a && b && a.table.layout === b.table.layout && samePath(a.table.path, b.table.path);

/** The figures of a remote inventory start hidden, since they would download every array in view. */
const firstDisplay = ({ remote }: Source, shown?: Shown) => ({
  ...plainDisplay(),
  hidden: remote && shown ? figureColumns(shown.table) : [],
});

type Editing = Drafts & Edited & Questions;

export function createSession(
  parts: Editing & Tasks & Surface & Files & History & Screen & Access & Others & Peeks,
) {
  const { notice, runTask, opened, shown, display, cursor, place, sources, leftAs } = parts;
  const lastRefusal = signal<{ source: Source; told: Notice } | null>(null);
  /** The file that the notice on show says would not open. Other text options may yet read it. */
  const refused = computed(() =>
    lastRefusal.value?.told === notice.value ? lastRefusal.value.source : null,
  );
  let opening: AbortController | undefined;
  let navigating: AbortController | undefined;

  /** Puts a file and its tables on show, all at once, and frees those that they replace. */
  function present(file: Opened | null, next: Shown | null, route: Route, layout = display.value) {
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
      display.value = layout;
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
    navigating?.abort();
    void oldFile?.file.close();
  }

  function refuse(source: Source): void {
    const message = `${titleOf(source)} could not be opened. ${notice.value?.message}`;
    const told: Notice = { ...notice.value, tone: "error", message };
    notice.value = told;
    lastRefusal.value = { source, told };
    const hasOpened = leftAs.has(source) || source === opened.value?.source;
    if (!hasOpened && !source.served) parts.unlistSource(source);
  }

  /** Opens a file in place of the current one, as it was left unless `saved` says otherwise. */
  async function openSource(
    source: Source,
    saved: Request | undefined = leftAs.get(source),
    route: Route = {},
  ): Promise<boolean> {
    const text = saved?.text ?? usualText(source);
    const watch = parts.watchOpening(source, text);
    // A file that is read again already has its rows on show.
    const onReading = source === opened.value?.source ? undefined : watch.begin;
    let hasOpened = false;
    try {
      hasOpened = await openAndPresent(source, { ...saved, text }, route, onReading);
      return hasOpened;
    } finally {
      void watch.end(hasOpened);
    }
  }

  async function openAndPresent(
    source: Source,
    saved: Request & { text: TextOptions },
    route: Route,
    onReading?: () => void,
  ): Promise<boolean> {
    opening?.abort();
    navigating?.abort();
    notice.value = null;
    let stage = new AbortController();
    /** Each stage can be cancelled by itself, and a later `openSource` ends them all. */
    const run = <T>(label: string, work: (call: CallOptions) => Promise<T>) => {
      opening = stage = new AbortController();
      return runTask(label, work, stage);
    };

    const { text } = saved;
    const file = await run(`Opening ${source.name}`, (call) => {
      const onProgress = (progress: Progress) => {
        call.onProgress?.(progress);
        onReading?.();
      };
      return parts.openOrigin(source, text, { ...call, onProgress });
    });
    if (!file) {
      if (!stage.signal.aborted) refuse(source);
      return false;
    }

    // An npz opens at once, and is inflated when its table is made.
    if (file.format === "npz") onReading?.();

    const [main] = file.tables;
    const build = ({ path = main?.path, steps = [], ...rest }: Partial<View>) => {
      if (path === undefined || opening !== stage) return undefined;
      const view = { path, ...rest, steps };
      const apply = parts.withOthers({ source, text, view }, route.apply);
      return run(verbOf(view), (call) => buildChain(file, view, null, call, apply));
    };
    const [checkpoint] = file.checkpoints;
    const usual = checkpoint === undefined ? {} : inventoryOf(checkpoint);
    const isChosen = saved.view?.path !== undefined || saved.view?.steps?.length;
    const asked = saved.view && (await build(isChosen ? saved.view : usual));
    const failure = notice.value;
    const next = asked ?? (await build(usual));
    if (opening !== stage) {
      void file.close();
      return false;
    }
    notice.value ??= failure;

    const isScene = main?.layout === "superpoint" && parts.isRoomy();
    const layout = saved.display ?? {
      ...firstDisplay(source, next),
      panel: isScene ? "picture" : undefined,
    };
    const isAsAsked = asked || !saved.view;
    if (!sources.value.includes(source)) sources.value = [...sources.value, source];
    present({ source, text, file }, next ?? null, isAsAsked ? route : {}, layout);
    return true;
  }

  /** Goes to the landing page. The file stays in the list, and remembers its steps. */
  function closeFile(route: Route = {}): void {
    opening?.abort();
    opening = undefined;
    if (place.value.source || route.place) present(null, null, route, plainDisplay());
  }

  /** Stops all work and closes the file. `returnTo(place.value)` takes it up again. */
  function suspend(): void {
    opening = undefined;
    for (const { controller } of parts.tasks.value) controller.abort();
    if (opened.value) present(null, null, { place: place.value });
  }

  /** Goes to a view of the open file. */
  async function show(view: View, route: Route = {}): Promise<boolean> {
    const current = opened.value;
    if (!current) return false;
    navigating?.abort();
    const work = new AbortController();
    navigating = work;
    const old = shown.value;
    const apply = parts.withOthers({ ...current, view }, route.apply);
    const reach = async (call: CallOptions) => {
      const build = (steps: Step[], from: Shown | null) =>
        buildChain(current.file, { ...view, steps }, from, call, apply);
      if (old && route.isRevision) return revise(parts, old, view.steps, build, call, work);
      return { shown: await build(view.steps, old), moved: [], lost: [] };
    };
    const reached = await runTask(verbOf(view), reach, work);
    if (!reached || opened.value !== current) return false;

    const next = reached.shown;
    notice.value = moveNotice(reached);
    if (old?.table === next.table && !route.place) return true;
    const keepsColumns = !old || sameColumns(old, next);
    const { hidden, planes } = keepsColumns
      ? display.value
      : (route.place?.display ?? firstDisplay(current.source, next));
    const isMeant = route.isMeant || reached.lost.length > 0;
    present(current, next, { ...route, isMeant }, { ...display.value, hidden, planes });
    return true;
  }

  async function changeSteps(
    change: (steps: readonly Step[]) => Step[],
    route: Pick<Route, "isMeant"> = {},
  ): Promise<boolean> {
    const view = shown.value?.view;
    return view
      ? show({ ...view, steps: change(view.steps) }, { ...route, isRevision: true })
      : false;
  }

  const addSteps = (...added: Step[]) => changeSteps((steps) => [...steps, ...added]);

  const addFilter = (expression: string) => addSteps({ op: "filter", expression });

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
    opening?.abort();
    opening = undefined;
    return show(view, { place });
  }

  const undo = () => returnTo(parts.earlierPlace.value);

  const redo = () => returnTo(parts.laterPlace.value);

  return {
    refused,
    openSource,
    closeFile,
    suspend,
    show,
    changeSteps,
    addSteps,
    addFilter,
    returnTo,
    undo,
    redo,
  };
}
