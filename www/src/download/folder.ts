/** Where the files of a download go when the user has chosen a folder: into a new one inside it. */

interface Picking {
  showDirectoryPicker?(options: { mode: "readwrite" }): Promise<FileSystemDirectoryHandle>;
}

export const canPickFolder = () => "showDirectoryPicker" in globalThis;

/** Call it at once on a click. Gives `undefined` if the user cancels. */
export async function pickFolder(): Promise<FileSystemDirectoryHandle | undefined> {
  try {
    return await (globalThis as Picking).showDirectoryPicker?.({ mode: "readwrite" });
  } catch (error) {
    if ((error as Error).name === "AbortError") return undefined;
    throw error;
  }
}

export class FolderDestination {
  /** It gets a number if the name is taken. */
  name: string;
  readonly #parent: FileSystemDirectoryHandle;
  #isMade = false;

  constructor(parent: FileSystemDirectoryHandle, name: string) {
    this.name = name;
    this.#parent = parent;
  }

  get place(): string {
    return `in ${this.#parent.name}/${this.name}`;
  }

  /** An empty folder, in place of whatever was written before. */
  async rewound(): Promise<FileSystemDirectoryHandle> {
    await this.discard();
    const taken = new Set<string>();
    for await (const name of this.#parent.keys()) taken.add(name.toLowerCase());
    const wanted = this.name;
    for (let copy = 2; taken.has(this.name.toLowerCase()); copy++) this.name = `${wanted}-${copy}`;
    const folder = await this.#parent.getDirectoryHandle(this.name, { create: true });
    this.#isMade = true;
    return folder;
  }

  /** Each file was saved as it was written. */
  async save(): Promise<void> {}

  async discard(): Promise<void> {
    if (this.#isMade) await this.#parent.removeEntry(this.name, { recursive: true });
    this.#isMade = false;
  }
}
