import { type CallOptions, type DeckleFile, type Entry, layouts, type Path } from "deckle";
import { ArrowLeft, CircleAlert, CircleDashed, ListTree, Table2 } from "lucide-preact";
import { isFolder } from "../state/folders";
import { inventoryOf } from "../state/inventory";
import type { Opened } from "../state/screen";
import { useStore } from "../state/store";
import { formatCount } from "../text/format";
import { formatPath, samePath, segmentsOf, tableName } from "../text/names";
import { useAsync } from "../ui/useAsync";
import { Paged } from "./Paged";

const placesAbove = (path: Path) =>
  segmentsOf(path).map((_, depth, segments) => formatPath(segments.slice(0, depth)));

/** The splits, subsets and files of a folder that have no table yet: damaged ones, and unopened ones. */
async function otherParts(opened: Opened, call: CallOptions): Promise<Entry[]> {
  const { file } = opened;
  const isOnePart = file.format === "zarr" || file.tables.some(({ path }) => samePath(path, "/"));
  if (isOnePart || !(await isFolder(opened, call))) return [];
  const waiting = file.notes
    .filter(({ code }) => code === "unopened-files")
    .map(({ path }) => path);
  const aboveTables = file.tables.flatMap(({ path }) => placesAbove(path));
  const known = new Set([...aboveTables, ...file.tables.map(({ path }) => formatPath(path))]);
  const isUnopened = ({ kind, path }: Entry) => kind === "group" && !known.has(formatPath(path));
  const subsets = aboveTables.filter((path) => segmentsOf(path).length === 1);
  const parts: Entry[][] = [];
  for (const place of new Set(["/", ...subsets, ...waiting])) {
    const entries = await file.list(place, call);
    const mayWait = waiting.includes(place);
    parts.push(entries.filter((own) => own.kind === "error" || (mayWait && isUnopened(own))));
  }
  return parts.flat();
}

function Part({ entry, opened: { source, text } }: { entry: Entry; opened: Opened }) {
  const { openSource, show, chosenNode } = useStore();
  const { name, path, error } = entry;
  const Icon = error ? CircleAlert : CircleDashed;

  function visit(): void {
    chosenNode.value = entry;
    // As a subset, a part has all its tables and notes listed.
    const isSubset = !error && text.subset === undefined && segmentsOf(path).length === 1;
    if (isSubset) void openSource(source, { text: { ...text, subset: name } });
    else void show({ path, steps: [] });
  }

  return (
    <button
      type="button"
      class={`side-row ${error ? "failed" : ""}`}
      title={error ?? `Open ${name}`}
      onClick={visit}
    >
      <Icon size={13} aria-hidden />
      <span class="clip">{tableName(path)}</span>
      <span class="muted">{error ? "damaged" : "unopened"}</span>
    </button>
  );
}

/** The tables found, which in a folder are its splits and subsets, and the parts that gave none. */
export function Tables({ file }: { file: DeckleFile }) {
  const { opened, shown, show, showTable, openSource } = useStore();
  const current = opened.value;
  const parts = useAsync(async (call) => (current ? otherParts(current, call) : []), [current]);
  if (!current) return null;
  const { subset, ...whole } = current.text;
  const view = shown.value?.view;
  const here = view?.declaration || view?.inventory ? undefined : shown.value?.table.path;
  const isEmpty =
    !file.tables.length && !file.checkpoints.length && !parts.value?.length && subset === undefined;
  return (
    <section class="sidebar-list tables" aria-label="Tables" hidden={isEmpty}>
      <h2 class="caption clip">{subset === undefined ? "Tables" : `Tables of ${subset}`}</h2>
      <Paged items={file.checkpoints}>
        {(path, k) => (
          <button
            key={k}
            type="button"
            class="side-row"
            aria-current={Boolean(view?.inventory && samePath(view.path, path))}
            onClick={() => show(inventoryOf(path))}
          >
            <ListTree size={13} aria-hidden />
            <span class="clip">Inventory {tableName(path)}</span>
          </button>
        )}
      </Paged>
      <Paged items={file.tables}>
        {({ path, layout, length }, k) => (
          <button
            key={k}
            type="button"
            class="side-row"
            title={layouts[layout].title}
            aria-current={here !== undefined && samePath(here, path)}
            onClick={() => showTable(path)}
          >
            <Table2 size={13} aria-hidden />
            <span class="clip">{tableName(path) || layouts[layout].title}</span>
            <span class="muted">{formatCount(length)}</span>
          </button>
        )}
      </Paged>
      <Paged items={parts.value ?? []}>
        {(entry, k) => <Part key={k} entry={entry} opened={current} />}
      </Paged>
      {parts.error && <p class="side-note failed">{parts.error}</p>}
      {subset !== undefined && (
        <button
          type="button"
          class="side-row muted"
          onClick={() => openSource(current.source, { text: whole })}
        >
          <ArrowLeft size={13} aria-hidden />
          The whole dataset
        </button>
      )}
    </section>
  );
}
