import type { Input, OpenOptions, Path, Step, Table } from "deckle";

/** `<deckle-viewer>`. It fires `change` whenever it shows another table, or none. */
export interface DeckleViewer extends HTMLElement {
  /** The URL of a file or a Zarr store, or an `hf://` address. Reflects the attribute. */
  src: string;
  /**
   * The rows on show, after all steps. The viewer closes this table when it shows another, so
   * derive your own to keep it. Set a path to show another table of the file.
   */
  get table(): Table | null;
  set table(path: Path | null | undefined);
  /** The steps that lead to `table`. Steps that are set before a file is open wait for it. */
  get steps(): readonly Step[];
  set steps(steps: readonly Step[] | null | undefined);
  /**
   * Opens a file or a folder, and resolves when its rows are on show. It rejects if the file cannot be read,
   * and with the code `aborted` if the user cancels or another file overtakes it.
   */
  open(input: Input, options?: ViewerOptions): Promise<void>;
}

/** The options of the package's `open`. The viewer shows progress and cancels by itself. */
export type ViewerOptions = Omit<OpenOptions, "signal" | "onProgress" | "wasm">;

declare global {
  interface HTMLElementTagNameMap {
    "deckle-viewer": DeckleViewer;
  }
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "deckle-viewer": {
        src?: string;
        theme?: "light" | "dark";
        table?: Path;
        steps?: readonly Step[];
        onchange?(event: Event & { currentTarget: DeckleViewer }): void;
        [attribute: string]: unknown;
      };
    }
  }
}
