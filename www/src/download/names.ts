/** What a download is called, and whether it is spelled as its source. */
import { formats, type Table } from "deckle";
import type { Store } from "../state/store";
import { unpackedName } from "../text/suffixes";

export type ExportFormat = Table["formats"][number];

/** Cell Ranger's layout holds all its genes and no other column. Anything else gives an h5ad. */
function outgrowsSource({ opened, shown }: Store, { suffix }: ExportFormat): boolean {
  const isTenX = opened.value?.file.tables.some(({ layout }) => layout === "10x");
  if (!isTenX || !shown.value || suffix !== "h5ad") return false;
  const { table, view } = shown.value;
  const hasMatrix = table.layout === "10x" && table.columns.some(({ name }) => name === "X");
  return !hasMatrix || view.steps.some(({ op }) => op === "keepLabels" || op === "withColumns");
}

/** The files of a folder may each have a format of their own, which is their tables' first. */
function sourceFormat({ opened, shown }: Store) {
  const format = opened.value?.file.format;
  return format === "folder" ? shown.value?.base.formats[0]?.format : format;
}

/** In the format that was opened, a download is the source with rows left out. */
export const isAsSource = (store: Store, target: ExportFormat) =>
  target.format === sourceFormat(store) && !outgrowsSource(store, target);

/** The open file's name in two parts. A download is not compressed, so `.gz` is in neither. */
function sourceName({ opened }: Store) {
  const name = unpackedName(opened.value?.source.name ?? "");
  const [suffix = ""] = /\.[^.]+$/.exec(name) ?? [];
  // Shards that were dropped together are named by a pattern, such as `part-*.csv`.
  const stem = name.slice(0, name.length - suffix.length).replace(/[-_.]?\*(-of)?/g, "");
  return { stem: stem.replace(/^[-_]+/, "") || "data", suffix };
}

export function downloadSuffix(store: Store, target: ExportFormat): string {
  const { suffix } = sourceName(store);
  const isKept = formats[target.format].keptSuffixes.includes(suffix.slice(1).toLowerCase());
  return isAsSource(store, target) && isKept ? suffix : `.${target.suffix}`;
}

export const fileName = (store: Store, part: string, suffix: string) =>
  `${sourceName(store).stem}-${part}${suffix}`;
