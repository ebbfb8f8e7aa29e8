// Lists a folder on this machine.
import { type Dirent, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Turns } from "../turns.js";
import { attempt } from "./path.js";
import { checkListing, isHidden } from "./store.js";

/**
 * The path of each file below a folder, with `/` between its parts. Symbolic links are followed,
 * but not back to a folder that holds them. What cannot be entered is listed as a file, so that
 * reading it fails by name.
 */
export async function walk(root: string, signal?: AbortSignal): Promise<string[]> {
  const [keys, around, turns] = [[] as string[], [] as string[], new Turns()];
  let count = 0;
  const enter = async (folder: string, prefix: string, entries: Dirent[]) => {
    const { dev, ino } = attempt(folder, () => statSync(folder, { bigint: true }));
    if (around.includes(`${dev}:${ino}`)) return;
    around.push(`${dev}:${ino}`);
    for (const entry of entries) {
      checkListing(++count, around.length - 1);
      if (!isFolder(entry, folder)) keys.push(prefix + entry.name);
      else if (!isHidden(entry.name)) {
        const path = join(folder, entry.name);
        const inner = unless(() => readdirSync(path, { withFileTypes: true }));
        if (inner) await enter(path, `${prefix}${entry.name}/`, inner);
        else keys.push(prefix + entry.name);
      }
    }
    around.pop();
    if (turns.isOver) await turns.next();
    signal?.throwIfAborted();
  };
  await enter(
    root,
    "",
    attempt(root, () => readdirSync(root, { withFileTypes: true })),
  );
  return keys;
}

function isFolder(entry: Dirent, folder: string): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  return unless(() => statSync(join(folder, entry.name)).isDirectory()) ?? false;
}

/** The failure comes again, and is reported, when the path is opened as a file. */
function unless<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
