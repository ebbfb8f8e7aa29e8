// The store of files that were given, or listed, one by one.
import type { Source } from "./source.js";
import { checkListing, type Opener, type Store } from "./store.js";

export interface Member {
  /** With `/` between its folders. It is empty for an input that has no name. */
  path: string;
  open(): Source | Opener;
}

/** Each member's path is its key. */
export function folderStore(members: readonly Member[]): Store {
  checkListing(members.length, 0);
  const byKey = new Map(members.map((member) => [member.path, member]));
  return {
    kind: "folder",
    keys: [...byKey.keys()],
    open: (key) => (byKey.get(key) as Member).open(),
  };
}

/** Keys leave out the folder that all members share, up to any `key=value`. Members of one name are told apart by number. */
export function listStore(members: readonly Member[]): Store {
  const paths = members.map(({ path }) => path.replaceAll("\0", "").split("/").filter(Boolean));
  const [first = []] = paths;
  const isShared = (folder: string, depth: number) =>
    !folder.includes("=") &&
    paths.every((path) => path[depth] === folder && depth < path.length - 1);
  const shared = first.findIndex((folder, depth) => !isShared(folder, depth));
  const names = paths.map((path, position) => path.slice(shared).join("/") || `${position}`);
  const keys =
    new Set(names).size === names.length ? names : names.map((name, at) => `${at}/${name}`);
  const keyed = members.map(({ open }, position) => ({ path: keys[position] as string, open }));
  return { ...folderStore(keyed), kind: "list" };
}
