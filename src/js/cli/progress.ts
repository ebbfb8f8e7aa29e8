import type { Progress } from "deckle";
import { cut, widthOf } from "./grid.js";

/** Work that ends sooner shows nothing. */
const REDRAW_MS = 150;
const BAR_WIDTH = 20;

/** One line on stderr that tells how far the work has come, if that is a terminal. */
export class ProgressLine {
  #task = "";
  #progress: Progress | undefined;
  #drawnWidth = 0;
  #timer: NodeJS.Timeout | undefined;

  /** Names the next piece of work, and gives its `onProgress`. */
  begin(task: string): (progress: Progress) => void {
    this.#task = task;
    this.#progress = undefined;
    if (process.stderr.isTTY) this.#timer ??= setInterval(() => this.#draw(), REDRAW_MS).unref();
    return (progress) => {
      this.#progress = progress;
    };
  }

  /** Wipes the line, until more work begins. */
  end(): void {
    clearInterval(this.#timer);
    if (this.#drawnWidth > 0) process.stderr.write(`\r${" ".repeat(this.#drawnWidth)}\r`);
    this.#timer = undefined;
    this.#drawnWidth = 0;
  }

  #draw(): void {
    const text = this.#progress?.total ? `${bar(this.#progress)} ${this.#task}` : `${this.#task}…`;
    // A line that wrapped could not be drawn over.
    const line = cut(text, (process.stderr.columns || 80) - 1);
    process.stderr.write(`\r${line}${" ".repeat(Math.max(0, this.#drawnWidth - widthOf(line)))}`);
    this.#drawnWidth = widthOf(line);
  }
}

function bar({ done, total }: Progress): string {
  const share = Math.min(1, done / total);
  const filled = "#".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
  return `[${filled}] ${`${Math.floor(share * 100)}`.padStart(3)}%`;
}
