/** What the host asks of a viewer. It may ask in any order, and before a file is open. */
import { effect } from "@preact/signals";
import { DeckleError, type Path, type Step } from "deckle";
import { type Origin, type Source, usualText } from "../state/sources";
import type { Store } from "../state/store";
import { same } from "../text/data";

type Wish = { path?: Path; steps?: Step[] };

export class RemoteControl {
  readonly #store: Store;
  /** The table and the steps that are still to be shown. */
  #wish: Wish | undefined;
  /** The wish that is being worked on. */
  #granting: Wish | undefined;
  /** The file that the host last opened. */
  #given: Source | undefined;
  /** The file that was asked for last, until it has opened or failed. */
  #awaited: { origin: Origin } | undefined;
  /** The file to open on resuming, or `null` for the one that was open. */
  #interrupted: Origin | null | undefined;

  constructor(store: Store) {
    this.#store = store;
    effect(() => {
      if (store.opened.value) queueMicrotask(() => this.#grantWish());
    });
  }

  get steps(): readonly Step[] | undefined {
    return this.#wish?.steps ?? this.#store.place.value.view?.steps;
  }

  wishFor(part: Wish): void {
    const pending = this.#wish === this.#granting && part.path !== undefined ? {} : this.#wish;
    this.#wish = { ...pending, ...part };
    queueMicrotask(() => this.#grantWish());
  }

  async open(origin: Origin): Promise<void> {
    const store = this.#store;
    const request = { origin };
    this.#awaited = request;
    this.#interrupted = undefined;
    store.setInUse(false);
    // What else the host sets in this turn is then part of the first view.
    await Promise.resolve();
    if (this.#awaited !== request) throw stopped();

    // It is listed once it has opened, and is then the only one of its name that the host gave,
    // but for those that stay for their edits.
    const kept = store.sources.value.filter(
      (own) => own.name === origin.name && store.hasUnexported(own),
    );
    const source = { ...origin, copy: 1 + Math.max(0, ...kept.map(({ copy }) => copy)) };
    // Steps that were on their way to the old file are not meant for this one.
    if (this.#wish === this.#granting) this.#wish = undefined;
    const view = this.#wish;
    const succeeded = await store.openSource(source, { text: usualText(source), view });
    if (this.#awaited === request) {
      this.#awaited = undefined;
      if (this.#wish === view) this.#wish = undefined;
      if (succeeded) this.#replaceGiven(source);
      void this.#grantWish();
    }
    if (!succeeded) throw store.refused.value === source ? store.notice.value?.cause : stopped();
  }

  close(): void {
    this.#awaited = this.#interrupted = undefined;
    this.#store.closeFile();
    this.#replaceGiven(undefined);
  }

  /** Frees the workers, and keeps all that is needed to go on. */
  suspend(): void {
    this.#interrupted = this.#awaited?.origin ?? null;
    this.#awaited = undefined;
    this.#store.suspend();
  }

  resume(): void {
    const { returnTo, place } = this.#store;
    const interrupted = this.#interrupted;
    this.#interrupted = undefined;
    if (interrupted) this.open(interrupted).catch(shownInViewer);
    else if (interrupted === null) void returnTo(place.value);
  }

  async #grantWish(): Promise<void> {
    const { opened, place, show, setInUse } = this.#store;
    const wish = this.#wish;
    if (!wish || wish === this.#granting || this.#awaited) return;
    const here = place.value.view;
    const { path, steps = [] } = wish;
    // A framework hands back the steps that it was told of, which must disturb nothing.
    const isEcho = path === undefined && !this.#granting && same(steps, here?.steps ?? []);
    if (!isEcho) {
      const view = path === undefined ? here && { ...here, steps } : { path, steps };
      if (!view || !opened.value) return;
      this.#granting = wish;
      setInUse(false);
      await show(view);
    }
    if (this.#granting === wish) this.#granting = undefined;
    if (this.#wish === wish) this.#wish = undefined;
  }

  /** The host's file takes the place of its last one, which stays only for edits that no download has. */
  #replaceGiven(source: Source | undefined): void {
    if (this.#given && !this.#store.hasUnexported(this.#given))
      this.#store.unlistSource(this.#given);
    this.#given = source;
    this.#store.forgetHistory();
  }
}

const stopped = () => new DeckleError("aborted", "The viewer stopped opening this file.");

/** For a failure that has no caller to hear of it. */
export function shownInViewer(): void {}
