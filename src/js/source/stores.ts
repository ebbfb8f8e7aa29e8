// From an origin to the store of its files.
import { DeckleError } from "../error.js";
import type { CallOptions } from "../types.js";
import { blobSource } from "./blob.js";
import { bufferSource } from "./buffer.js";
import { handleStore } from "./directory.js";
import { fileAddress, hubStore } from "./hub.js";
import { folderStore, listStore, type Member } from "./members.js";
import type { FileOrigin, ListedOrigin, Origin } from "./origin.js";
import { readerSource } from "./reader.js";
import { below, RemoteFiles, urlStore } from "./remote.js";
import type { Source } from "./source.js";
import { loneStore, type Store } from "./store.js";

export async function openOrigin(origin: Origin, options: CallOptions): Promise<Store> {
  if ("handle" in origin) return handleStore(origin.handle, options.signal);
  if ("repository" in origin) return hubStore(origin, options);
  if ("keys" in origin) return listedStore(origin);
  if ("url" in origin) return urlStore(origin, options);
  if (!("files" in origin)) return loneStore(sourceAtHand(origin));

  const remote = new RemoteFiles();
  const members = origin.files.map((file) => toMember(file, remote));
  if (!origin.isFolder) return listStore(members);
  // A browser's paths start with the name of the folder that was chosen.
  return folderStore(
    members.map(({ path, open }) => ({ path: path.replace(/^[^/]*\//, ""), open })),
  );
}

function listedStore({ url, headers, keys }: ListedOrigin): Store {
  const remote = new RemoteFiles();
  const stray = keys.find((key) => /(^|\/)\.{0,2}(\/|$)/.test(key));
  if (stray !== undefined) {
    throw new DeckleError("argument", `The path "${stray}" in \`files\` is not below the folder.`);
  }
  return folderStore(
    keys.map((path) => ({ path, open: () => remote.opener({ url: below(url, path), headers }) })),
  );
}

export function toMember(origin: FileOrigin, remote: RemoteFiles): Member {
  if ("repository" in origin) {
    return { path: origin.path, open: () => remote.opener(fileAddress(origin, origin.path)) };
  }
  if ("url" in origin) return { path: pathOf(origin.url), open: () => remote.opener(origin) };
  return { path: origin.name ?? "", open: () => sourceAtHand(origin) };
}

function sourceAtHand(origin: Exclude<FileOrigin, { headers: unknown }>): Source {
  if ("bytes" in origin) return bufferSource(origin.bytes);
  return "blob" in origin ? blobSource(origin.blob) : readerSource(origin);
}

/** The path as it lies on the server. `blob:` and `data:` have none. */
function pathOf(url: string): string {
  const { protocol, pathname } = new URL(url);
  // Unlike `decodeURIComponent`, this takes a stray `%` for itself.
  const decoded = new URLSearchParams(`path=${pathname.replace(/[+&]/g, encodeURIComponent)}`);
  return protocol.startsWith("http") ? (decoded.get("path") as string) : "";
}
