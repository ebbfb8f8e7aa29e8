/** Keeps a view and its kernel in step: the view goes where it is told, and reports its user's acts. */
import { computed, effect, untracked } from "@preact/signals";
import { layouts } from "deckle";
import { countRuns, rowsIn } from "../state/rows";
import { type Source, usualText } from "../state/sources";
import type { Store } from "../state/store";
import { borrow, goesByPosition } from "../state/tables";
import { messageOf } from "../state/tasks";
import { plural } from "../text/format";
import { sameText } from "../text/options";
import type { Channel } from "./channel";
import { type Ending, type News, newId, type Place } from "./protocol";
import { Report } from "./report";

export interface Host {
  channel: Channel;
  /** Sets the caption below the viewer. */
  say(text: string): void;
  /** Fires when the view is removed. */
  signal: AbortSignal;
}

/** Python's `wait` gives up on a silent view, and a long sort asks the kernel for nothing. */
const HEARTBEAT_MS = 10_000;

const WORKING = "Working out .indices…";
const STOPPED = "The viewer was stopped before it had these rows.";
const NO_TABLE = "The viewer shows no table.";
const OTHER_FILE = "The viewer does not show the data that view() was given.";
const GROUPS = "Groups have no row numbers. Press “Items” to choose the rows that are in them.";
const FIGURES = "The rows of an aggregate are figures, and have no row numbers.";

/** Shows a place, and gives the reason if it could not. */
async function goTo(store: Store, source: Source, place: Place, isWanted: () => boolean) {
  const { opened, shown, marked, notice } = store;
  const { text = usualText(source), view } = place;
  const failure = () => (notice.value?.tone === "error" ? notice.value.message : STOPPED);
  notice.value = null;
  if (opened.value?.source !== source || !sameText(text, opened.value.text)) {
    const hasOpened = await store.openSource(source, { text, view: { ...view, steps: [] } });
    if (!hasOpened || !isWanted()) return failure();
  }
  const base = view.path === undefined ? shown.value?.view : { ...view, path: view.path };
  if (!base) return notice.value ? failure() : NO_TABLE;
  if (!(await store.show({ ...base, steps: view.steps ?? [] }))) return failure();
  marked.value = place.marked ?? [];
  return undefined;
}

/** Adds the rows that the viewer's own buttons act on: those selected, or else all that are shown. */
async function addChoice(report: Report, store: Store, source: Source): Promise<Ending> {
  const [opened, shown, marked] = [store.opened.value, store.shown.value, store.marked.value];
  if (opened?.source !== source) return { error: OTHER_FILE };
  if (!shown) return { error: NO_TABLE };
  const { table, base, view } = shown;
  await report.addPlace({ text: opened.text, view, marked });
  if (goesByPosition(table)) return { error: table.layout === "groups" ? GROUPS : FIGURES };

  const length = marked.length ? countRuns(marked) : table.length;
  if (table === base && !marked.length) report.addRange(0, length);
  else await borrow(rowsIn(table, marked, { signal: report.signal }), (own) => report.addRows(own));
  const rows = plural(length, layouts[table.layout].row);
  return { length, caption: `.indices has the ${rows} ${marked.length ? "selected" : "shown"}.` };
}

/** Gives the function that takes the kernel's news. */
export function keepInStep(store: Store, source: Source, { channel, say, signal }: Host) {
  const self = newId();
  const isBusy = computed(() => store.tasks.value.length > 0);
  /** Its identity changes with the rows that are chosen. */
  const choice = computed(() => [store.opened.value, store.shown.value, store.marked.value]);
  /** The choice that the kernel knows of. */
  let told: unknown = choice.value;
  let revision = 0;
  /** The place that the view is on its way to. */
  let goal: Place | undefined;
  let report: Report | undefined;

  function begin(isAnswer: boolean): Report {
    report?.abandon();
    report = new Report(channel, revision, isAnswer);
    say(WORKING);
    return report;
  }

  function end(own: Report, ending: Ending): void {
    if (own !== report) return;
    own.end(self, ending);
    [report, told] = [undefined, choice.value];
  }

  async function complete(own: Report): Promise<void> {
    // One act is several changes, such as the end of a task and then its table.
    await new Promise((resolve) => setTimeout(resolve));
    if (own !== report) return;
    if (told === choice.value) return end(own, {});
    end(own, await addChoice(own, store, source).catch((error) => ({ error: messageOf(error) })));
  }

  /** A task may be about to change the rows, so the kernel hears of it as soon as it starts. */
  function onAct(): void {
    if (goal || signal.aborted || !(isBusy.value || report || told !== choice.value)) return;
    const own = begin(false);
    if (!isBusy.value) void complete(own);
  }

  async function follow(place: Place, needsAnswer: boolean): Promise<void> {
    report?.abandon();
    [report, goal] = [undefined, place];
    const error = await goTo(store, source, place, () => goal === place);
    if (goal !== place || signal.aborted) return;
    [goal, told] = [undefined, needsAnswer ? undefined : choice.value];
    if (needsAnswer && error) end(begin(true), { error });
    if (isBusy.value) onAct();
    else if (needsAnswer && !error) void complete(begin(true));
  }

  const stop = effect(() => {
    void [isBusy.value, choice.value];
    untracked(onAct);
  });
  const heartbeat = setInterval(() => isBusy.value && channel.tell({ op: "ping" }), HEARTBEAT_MS);
  signal.addEventListener("abort", () => {
    stop();
    clearInterval(heartbeat);
    report?.abandon();
    report = undefined;
  });

  return (news: News): void => {
    if (news.revision < revision) return;
    revision = news.revision;
    if (news.place && news.reporter !== self) void follow(news.place, news.needsAnswer);
    if (!report) say(news.caption || WORKING);
  };
}
