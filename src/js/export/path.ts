import { randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writev,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { DeckleError } from "../error.js";
import { walk } from "../source/walk.js";
import { type Output, type Produce, writeFailed } from "./target.js";

/**
 * Writes a file or a folder beside `path`, and renames it once it is whole. A file replaces a file, and a
 * folder an empty one, but none of the files and folders that were opened as `inputs`.
 */
export async function toPath(
  produce: Produce,
  path: string,
  inputs: readonly string[],
): Promise<void> {
  const target = resolve(path);
  const old = await replaceable(target, inputs).catch(writeFailed);
  const draft = join(dirname(target), `.deckle-${randomUUID()}.part`);
  let descriptor: number | undefined;
  let isFolder = false;
  let writing = Promise.resolve();

  const close = () => {
    if (descriptor !== undefined) closeSync(descriptor);
    descriptor = undefined;
  };
  const write = (chunk: Output) => {
    if (old && old.isDirectory() !== (isFolder || typeof chunk === "string")) {
      const [is, gets] = old.isDirectory() ? ["folder", "file"] : ["file", "folder"];
      throw new DeckleError("argument", `"${target}" is a ${is}, and the export is a ${gets}.`);
    }
    if (typeof chunk !== "string") {
      descriptor ??= openSync(draft, "wx");
      return writeFileSync(descriptor, chunk);
    }
    close();
    if (!isFolder) mkdirSync(draft);
    isFolder = true;
    mkdirSync(dirname(join(draft, chunk)), { recursive: true });
    // Where the disk takes two names for the same, the second must not replace the first.
    descriptor = openSync(join(draft, chunk), "wx");
  };
  const writeAll = async (chunks: Output[]) => {
    if (descriptor !== undefined && chunks.every(isBytes)) await writeBehind(descriptor, chunks);
    else chunks.forEach(write);
  };
  const finish = async () => {
    await writing;
    write(new Uint8Array());
    close();
    if (old) chmodSync(draft, Number(old.mode));
    renameSync(draft, target);
  };

  try {
    // The disk takes one step's bytes while the next step makes its own. The chain grows at once, so
    // that after an abort no write can start later, on a descriptor that is closed.
    await produce((chunks) => {
      const before = writing;
      writing = before.then(() => writeAll(chunks)).catch(writeFailed);
      // The next step, or the end, meets the failure.
      writing.catch(() => undefined);
      return before;
    }, basename(target));
    await finish().catch(writeFailed);
  } finally {
    await Promise.allSettled([writing]);
    close();
    rmSync(draft, { recursive: true, force: true });
  }
}

const isBytes = (chunk: Output) => typeof chunk !== "string";

async function writeBehind(descriptor: number, chunks: Uint8Array[]): Promise<void> {
  const { bytesWritten } = await promisify(writev)(descriptor, chunks);
  const isShort = bytesWritten < chunks.reduce((sum, { length }) => sum + length, 0);
  // A write that stops short has no error. Going on gives the reason, such as a full disk.
  if (isShort) writeFileSync(descriptor, Buffer.concat(chunks).subarray(bytesWritten));
}

/** What is at the target now, if anything. Throws if that must stay. */
export async function replaceable(target: string, inputs: readonly string[]) {
  const refuse = (reason: string) =>
    new DeckleError("argument", `"${target}" ${reason}. Export to another path.`);
  const look = (path: string) => statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!look(dirname(target))?.isDirectory()) throw refuse("is in a folder that does not exist");
  const old = look(target);
  if (!old) return undefined;
  const isTarget = (path: string) => {
    const stats = look(path);
    return stats?.dev === old.dev && stats.ino === old.ino;
  };
  for (const input of inputs) {
    const keys = old.isFile() && look(input)?.isDirectory() ? await walk(input) : [];
    if (isTarget(input) || keys.some((key) => isTarget(join(input, key)))) {
      throw refuse("is an input of this table, and is never overwritten");
    }
  }
  if (old.isDirectory() && readdirSync(target).length > 0)
    throw refuse("is a folder that is not empty");
  if (!old.isDirectory() && !old.isFile()) throw refuse("is a pipe or a device");
  return old;
}
