import type { Entry, Path } from "deckle";
import { samePath } from "../text/names";
import { frameAt } from "./genes";
import type { Store } from "./store";

export const ROOT: Entry = { name: "/", path: "/", kind: "group" };
export const LONE_ARRAY: Entry = { ...ROOT, kind: "dense" };

export const hasChildren = ({ kind }: Entry) => ["group", "record", "other"].includes(kind);

export const hasRows = ({ kind, shape }: Entry) => kind !== "error" && Boolean(shape?.length);

/** Describes a node at the side and, if it has rows, shows it as a table. */
export function visit({ chosenNode, opened, shown, showTable }: Store, entry: Entry): void {
  chosenNode.value = entry;
  const isHere = ({ path }: { path: Path }) => samePath(path, entry.path);
  const file = opened.value?.file;
  const isTable =
    hasRows(entry) || (file && (file.tables.some(isHere) || frameAt(file, entry.path)));
  if (isTable && !(shown.value && !shown.value.view.inventory && isHere(shown.value.table)))
    void showTable(entry.path);
}
