/** `<deckle-viewer>`: one store, drawn in a shadow root. api.d.ts documents the members. */
import type { Input, Path, Step, Table } from "deckle";
import { toAddress } from "../state/hub";
import { originOf } from "../state/sources";
import { createStore, type Store } from "../state/store";
import type { DeckleViewer, ViewerOptions } from "./api";
import { type Mount, mount } from "./mount";
import { RemoteControl, shownInViewer } from "./remote-control";

export const TAG = "deckle-viewer";

const NO_STEPS: readonly Step[] = Object.freeze([]);

/** A copy that the host cannot change, and that is free of its framework's proxies. */
const copyOf = <T>(value: T): T => JSON.parse(JSON.stringify(value));

/** A server has no `HTMLElement`, and must still be able to import this. */
export class ViewerElement extends (globalThis.HTMLElement ?? Object) implements DeckleViewer {
  static readonly observedAttributes = ["src", "theme"];

  readonly #store = createStore();
  readonly #control = new RemoteControl(this.#store);
  readonly #shadow = this.attachShadow({ mode: "open" });
  readonly #darkSystem = matchMedia("(prefers-color-scheme: dark)");
  #mount: Mount | undefined;
  /** Whether `src` has changed since it was last read. */
  #hasNewSrc = false;

  /** For the page. A host uses the public members. */
  static storeOf(viewer: ViewerElement): Store {
    return viewer.#store;
  }

  constructor() {
    super();
    let announced: Table | null = null;
    this.#store.shown.subscribe(() =>
      queueMicrotask(() => {
        if (announced === this.table) return;
        announced = this.table;
        if (this.isConnected) this.dispatchEvent(new Event("change", { bubbles: true }));
      }),
    );
  }

  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(url: string) {
    if (url) this.setAttribute("src", url);
    else this.removeAttribute("src");
  }

  get table(): Table | null {
    return this.#store.shown.peek()?.table ?? null;
  }

  set table(path: Path | null | undefined) {
    if (path === null || path === undefined) return;
    if (typeof path !== "string" && !Array.isArray(path)) {
      throw new TypeError('Set `table` to the path of a table, such as "/train".');
    }
    this.#control.wishFor({ path: copyOf(path) });
  }

  get steps(): readonly Step[] {
    return copyOf(this.#control.steps ?? NO_STEPS);
  }

  set steps(steps: readonly Step[] | null | undefined) {
    if (!Array.isArray(steps ?? NO_STEPS)) throw new TypeError("Set `steps` to an array of steps.");
    this.#control.wishFor({ steps: copyOf([...(steps ?? NO_STEPS)]) });
  }

  async open(input: Input, options?: ViewerOptions): Promise<void> {
    this.#hasNewSrc = false;
    const isUrl = typeof input === "string";
    await this.#control.open(originOf(isUrl ? toAddress(input, this.baseURI) : input, options));
  }

  connectedCallback(): void {
    this.#takeEarlyProperties();
    if (this.#mount) this.#mount.afterMove();
    else {
      this.#darkSystem.addEventListener("change", this.#followTheme);
      this.#followTheme();
      this.#mount = mount(this.#shadow, this.#store);
      this.#control.resume();
    }
    this.#followSrc();
  }

  disconnectedCallback(): void {
    // A move is a removal and an insertion, so wait and see.
    setTimeout(() => {
      if (this.isConnected || !this.#mount) return;
      this.#darkSystem.removeEventListener("change", this.#followTheme);
      this.#mount.unmount();
      this.#mount = undefined;
      this.#control.suspend();
    });
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name === "theme") this.#followTheme();
    if (name === "src" && old !== value) {
      this.#hasNewSrc = true;
      if (this.#mount) this.#followSrc();
    }
  }

  readonly #followTheme = () => {
    const theme = this.getAttribute("theme");
    this.#store.isDark.value = theme === "dark" || (theme !== "light" && this.#darkSystem.matches);
  };

  #followSrc(): void {
    if (!this.#hasNewSrc) return;
    this.#hasNewSrc = false;
    if (!this.src) this.#control.close();
    else if (URL.canParse(this.src, this.baseURI)) this.open(this.src).catch(shownInViewer);
    else this.#store.notice.value = { tone: "error", message: `“${this.src}” is not a URL.` };
  }

  /** A property that was set before the element was defined hides the accessor of its name. */
  #takeEarlyProperties(): void {
    for (const name of ["src", "table", "steps"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }
}
