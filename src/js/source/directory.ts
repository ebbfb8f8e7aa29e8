// A folder that a browser has been given: by a picker's handle, or by a drop.
import { DeckleError, messageOf } from "../error.js";
import { blobSource } from "./blob.js";
import { folderStore, type Member } from "./members.js";
import { changed } from "./source.js";
import { checkListing, isHidden, type Store } from "./store.js";

/** A file, and its path below the folder that was dropped. */
interface DroppedFile {
  blob: Blob;
  name: string;
}

export async function handleStore(
  root: FileSystemDirectoryHandle,
  signal?: AbortSignal,
): Promise<Store> {
  const members: Member[] = [];
  let count = 0;
  const walk = async (folder: FileSystemDirectoryHandle, prefix: string, depth: number) => {
    for await (const entry of folder.values()) {
      signal?.throwIfAborted();
      checkListing(++count, depth);
      const path = prefix + entry.name;
      if (entry.kind === "file") members.push({ path, open: () => () => sourceOf(entry) });
      else if (!isHidden(entry.name)) await walk(entry, `${path}/`, depth + 1);
    }
  };
  await walk(root, "", 0).catch((cause) => unlisted(root.name, cause, signal));
  return folderStore(members);
}

async function sourceOf(handle: FileSystemFileHandle) {
  return blobSource(await handle.getFile().catch((cause) => Promise.reject(changed(cause))));
}

/** An entry cannot be sent to a worker, so all its files are asked for here. */
export async function droppedFiles(
  root: FileSystemEntry,
  signal?: AbortSignal,
): Promise<DroppedFile[]> {
  let count = 0;
  const walk = async (
    entry: FileSystemEntry,
    name: string,
    depth: number,
  ): Promise<DroppedFile[]> => {
    signal?.throwIfAborted();
    checkListing(++count, depth - 1);
    if (entry.isFile) {
      const file = entry as FileSystemFileEntry;
      return [{ blob: await new Promise((resolve, reject) => file.file(resolve, reject)), name }];
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const found: DroppedFile[][] = [];
    // Chromium gives a hundred entries at a time.
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
        reader.readEntries(resolve, reject),
      );
      if (batch.length === 0) return found.flat();
      const shown = batch.filter((child) => child.isFile || !isHidden(child.name));
      const below = shown.map((child) => walk(child, `${name}/${child.name}`, depth + 1));
      found.push((await Promise.all(below)).flat());
    }
  };
  return walk(root, root.name, 0).catch((cause) => unlisted(root.name, cause, signal));
}

function unlisted(folder: string, cause: unknown, signal: AbortSignal | undefined): never {
  signal?.throwIfAborted();
  if (cause instanceof DeckleError) throw cause;
  const message = `The folder "${folder}" cannot be read (${messageOf(cause)}). Choose it again.`;
  throw new DeckleError("io", message, { cause });
}
