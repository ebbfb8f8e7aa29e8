import { DeckleError } from "../error.js";
import { type Output, type Produce, writeFailed } from "./target.js";

/**
 * Writes files into a folder that a browser has been given. A handle does not tell whether a file is
 * an input, so nothing that is there is replaced. A failure removes all that was written.
 */
export async function toDirectory(
  produce: Produce,
  root: FileSystemDirectoryHandle,
): Promise<void> {
  const [made, taken] = [new Set<string>(), new Set<string>()];
  let file: FileSystemWritableFileStream | undefined;
  let writing = Promise.resolve();

  const begin = async (key: string) => {
    const folders = key.split("/");
    const [top = ""] = folders;
    if (taken.has(top.toLowerCase())) {
      throw new DeckleError(
        "argument",
        `"${root.name}" already has "${top}". Choose an empty folder.`,
      );
    }
    made.add(top);
    const name = folders.pop() as string;
    let folder = root;
    for (const inner of folders) folder = await folder.getDirectoryHandle(inner, { create: true });
    return (await folder.getFileHandle(name, { create: true })).createWritable();
  };
  const write = async (chunks: Output[]) => {
    for (const chunk of chunks) {
      if (typeof chunk !== "string") await file?.write(chunk as BufferSource);
      else {
        await file?.close();
        file = undefined;
        file = await begin(chunk);
      }
    }
  };
  const listTaken = async () => {
    for await (const name of root.keys()) taken.add(name.toLowerCase());
  };

  try {
    await listTaken().catch(writeFailed);
    await produce((chunks) => {
      writing = write(chunks).catch(writeFailed);
      return writing;
    }, "");
    await file?.close().catch(writeFailed);
  } catch (error) {
    // An aborted export does not wait for its last write, which may still make files.
    await Promise.allSettled([writing]);
    await Promise.allSettled([file?.abort()]);
    await Promise.allSettled([...made].map((name) => root.removeEntry(name, { recursive: true })));
    throw error;
  }
}
