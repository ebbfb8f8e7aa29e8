/** Where the bytes of a download go: into a Blob, or to disk once they turn out to be many. */
import type { Store } from "../state/store";
import { formatBytes } from "../text/format";

/** The size of an export is not known beforehand, so the disk is offered on reaching this. */
const LARGE_BYTES = 128 * 2 ** 20;

/** Chromium's additions to the file system API. */
type Handle = FileSystemFileHandle & { remove?(): Promise<void> };
interface Picking {
  showSaveFilePicker?(options: { suggestedName: string }): Promise<Handle>;
}

export class Destination {
  /** The user may choose another. */
  name: string;
  size = 0;
  readonly #store: Store;
  readonly #work: AbortController;
  /** A browser may keep blobs on disk, which it cannot do with arrays. */
  #parts: Blob[] = [];
  #mayPick = "showSaveFilePicker" in globalThis;
  #handle?: Handle;
  #file?: FileSystemWritableFileStream;

  constructor(store: Store, name: string, work: AbortController) {
    this.name = name;
    this.#store = store;
    this.#work = work;
  }

  get place(): string {
    return `as ${this.name} (${formatBytes(this.size)})`;
  }

  /** A stream that writes from the start again. Closing it saves nothing yet. */
  async rewound(): Promise<WritableStream<Uint8Array>> {
    this.#parts = [];
    this.size = 0;
    await this.#file?.truncate(0);
    return new WritableStream({ write: (chunk) => this.#write(chunk as Uint8Array<ArrayBuffer>) });
  }

  async save(): Promise<void> {
    if (this.#file) await this.#file.close();
    else this.#store.saveBlob(new Blob(this.#parts), this.name);
  }

  /** The browser writes beside the chosen file until it is closed, but has already made it empty. */
  async discard(): Promise<void> {
    await Promise.allSettled([this.#file?.abort()]);
    await this.#handle?.remove?.();
  }

  async #write(chunk: Uint8Array<ArrayBuffer>): Promise<void> {
    this.size += chunk.length;
    if (this.#mayPick && this.size > LARGE_BYTES) await this.#moveToDisk();
    if (this.#file) await this.#file.write(chunk);
    else this.#parts.push(new Blob([chunk]));
  }

  async #moveToDisk(): Promise<void> {
    this.#mayPick = false;
    this.#handle = await this.#pick();
    if (!this.#handle) return;
    // The download may have been cancelled, and discarded, while the picker was open.
    if (this.#work.signal.aborted) return this.discard();
    this.name = this.#handle.name;
    this.#file = await this.#handle.createWritable();
    await this.#file.write(new Blob(this.#parts.splice(0)));
  }

  async #pick(): Promise<Handle | undefined> {
    // A picker opens only within a few seconds of a click.
    if (!navigator.userActivation.isActive) {
      const paragraph = `${this.name} has passed ${formatBytes(LARGE_BYTES)}, so it goes straight to disk.`;
      const question = { title: "This download is large", paragraphs: [paragraph] };
      await this.#store.ask({ ...question, answers: ["Choose where to save it"] }, this.#work);
    }
    try {
      return await (globalThis as Picking).showSaveFilePicker?.({ suggestedName: this.name });
    } catch (error) {
      // Anything but the user's Cancel is a refusal, as in another site's frame. A Blob still works.
      if ((error as Error).name !== "AbortError") return undefined;
      this.#work.abort();
      throw error;
    }
  }
}
