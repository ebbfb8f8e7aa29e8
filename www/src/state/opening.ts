/** Opens a file in place of the current one. */
import { computed, signal } from "@preact/signals";
import type { CallOptions, Progress, TextOptions } from "deckle";
import type { Access } from "./access";
import { buildChain } from "./chain";
import type { Files } from "./files";
import type { Peeks } from "./first-rows";
import { inventoryOf } from "./inventory";
import type { Others } from "./others";
import { firstDisplay, type Presenter, type Route } from "./presenter";
import type { Screen } from "./screen";
import { type Source, titleOf, usualText } from "./sources";
import type { Surface } from "./surface";
import type { Notice, Tasks } from "./tasks";
import { type UnderWay, verbOf } from "./under-way";
import type { SavedState, View } from "./view";

/** How a file is to be opened. A view without a path is of the main table. */
type Request = Partial<Omit<SavedState, "view">> & { view?: Partial<View> };

export function createOpening(
  parts: Tasks & Surface & Files & Screen & Access & Others & Peeks & Presenter,
  underWay: UnderWay,
) {
  const { notice, runTask, opened, sources, leftAs, present } = parts;
  const lastRefusal = signal<{ source: Source; told: Notice } | null>(null);
  /** The file that the notice on show says would not open. Other text options may yet read it. */
  const refused = computed(() =>
    lastRefusal.value?.told === notice.value ? lastRefusal.value.source : null,
  );

  function refuse(source: Source): void {
    const message = `${titleOf(source)} could not be opened. ${notice.value?.message}`;
    const told: Notice = { ...notice.value, tone: "error", message };
    notice.value = told;
    lastRefusal.value = { source, told };
    const hasOpened = leftAs.has(source) || source === opened.value?.source;
    if (!hasOpened && !source.served) parts.unlistSource(source);
  }

  /** Opens a file as it was left, unless `saved` says otherwise. */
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
    underWay.opening?.abort();
    underWay.navigating?.abort();
    notice.value = null;
    let latest = new AbortController();
    /** Each part can be cancelled by itself, and a later `openSource` ends them all. */
    const run = <T>(label: string, work: (call: CallOptions) => Promise<T>) => {
      underWay.opening = latest = new AbortController();
      return runTask(label, work, latest);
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
      if (!latest.signal.aborted) refuse(source);
      return false;
    }

    // An npz opens at once, and is inflated when its table is made.
    if (file.format === "npz") onReading?.();

    const [main] = file.tables;
    const build = ({ path = main?.path, steps = [], ...rest }: Partial<View>) => {
      if (path === undefined || underWay.opening !== latest) return undefined;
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
    if (underWay.opening !== latest) {
      void file.close();
      return false;
    }
    notice.value ??= failure;

    const isScene = main?.layout === "superpoint" && parts.isRoomy();
    const nextDisplay = saved.display ?? {
      ...firstDisplay(source, next),
      panel: isScene ? "picture" : undefined,
    };
    const isAsAsked = asked || !saved.view;
    if (!sources.value.includes(source)) sources.value = [...sources.value, source];
    present({ source, text, file }, next ?? null, isAsAsked ? route : {}, nextDisplay);
    return true;
  }

  return { refused, openSource };
}
