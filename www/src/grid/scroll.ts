/** Browsers cap an element's size, so a longer axis maps onto a scroll bar of this many pixels. */
const LONGEST = 4_000_000;

/** One direction of a scrolling view over content of any length, in pixels. */
export class ScrollAxis {
  offset = 0;
  #content = 0;
  #view = 0;
  /** Where the scroll bar was last put or seen, to tell the user's moves from our own. */
  #bar = 0;
  readonly #property: "scrollTop" | "scrollLeft";

  constructor(property: "scrollTop" | "scrollLeft") {
    this.#property = property;
  }

  /** The size to give the scrolled element. */
  get extent(): number {
    return Math.min(this.#content, LONGEST);
  }

  get isScaled(): boolean {
    return this.#content > LONGEST;
  }

  get #range(): number {
    return Math.max(0, this.#content - this.#view);
  }

  get #barRange(): number {
    return Math.max(1, this.extent - this.#view);
  }

  resize(content: number, view: number): void {
    this.#content = content;
    this.#view = view;
    this.offset = Math.min(this.offset, this.#range);
  }

  moveTo(element: HTMLElement, offset: number): void {
    this.offset = Math.max(0, Math.min(offset, this.#range));
    element[this.#property] = (this.offset / (this.#range || 1)) * this.#barRange;
    this.#bar = element[this.#property];
  }

  /**
   * Shows `[start, stop)`, where `inset` pixels are under sticky cells. A near place is scrolled
   * just into view, and a far one towards the middle.
   */
  reveal(element: HTMLElement, start: number, stop: number, inset: number): void {
    const nearest = Math.min(start, Math.max(this.offset, stop + inset - this.#view));
    const room = this.#view - inset;
    const isFar = Math.abs(nearest - this.offset) > room;
    const before = Math.floor(room / 3 / (stop - start || 1)) * (stop - start);
    this.moveTo(element, isFar ? start - before : nearest);
  }

  /** Follows the scroll bar. A finger moves the content by its own distance, at any scale. */
  follow(element: HTMLElement, byTouch: boolean): void {
    const bar = element[this.#property];
    if (bar === this.#bar) return;
    const share = bar >= this.#barRange - 1 ? 1 : bar / this.#barRange;
    const relative = byTouch && share > 0 && share < 1;
    const offset = relative ? this.offset + bar - this.#bar : share * this.#range;
    this.offset = Math.max(0, Math.min(Math.round(offset), this.#range));
    this.#bar = bar;
  }
}
