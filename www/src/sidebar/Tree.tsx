import type { DeckleFile, Entry, Path } from "deckle";
import { Brackets, ChevronDown, ChevronRight, CircleAlert, Dot } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { hasChildren, hasRows, visit } from "../state/nodes";
import { useStore } from "../state/store";
import { formatCount } from "../text/format";
import { formatPath, samePath, segmentsOf } from "../text/names";
import { scrollToShow } from "../ui/scroll";
import { useAsync } from "../ui/useAsync";

const PAGE = 200;

interface Level {
  file: DeckleFile;
  level: number;
}

const indent = (level: number) => ({ paddingLeft: `${level * 12 - 4}px` });

function Node({ file, level, entry, isFirst }: Level & { entry: Entry; isFirst: boolean }) {
  const store = useStore();
  const { chosenNode } = store;
  const [expanded, setExpanded] = useState(false);
  const chosen = chosenNode.value?.path;
  const isChosen = chosen !== undefined && samePath(chosen, entry.path);
  useEffect(() => {
    const below = segmentsOf(chosen ?? "/");
    if (below.length > level && samePath(below.slice(0, level), entry.path)) setExpanded(true);
  }, [chosenNode.value]);
  const row = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (isChosen) scrollToShow(row.current);
  }, [chosenNode.value]);

  const branches = hasChildren(entry);
  let Icon = hasRows(entry) ? Brackets : Dot;
  if (branches) Icon = expanded ? ChevronDown : ChevronRight;
  if (entry.kind === "error") Icon = CircleAlert;

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "ArrowRight" && branches && !expanded) setExpanded(true);
    else if (event.key === "ArrowLeft" && expanded) setExpanded(false);
    else return;
    event.stopPropagation();
  }

  return (
    <>
      <button
        ref={row}
        type="button"
        role="treeitem"
        class={`side-row ${entry.kind === "error" ? "failed" : ""}`}
        style={indent(level)}
        tabIndex={isFirst || isChosen ? 0 : -1}
        title={entry.error ?? formatPath(entry.path)}
        aria-level={level}
        aria-expanded={branches ? expanded : undefined}
        aria-selected={isChosen}
        onKeyDown={onKeyDown}
        onClick={() => {
          setExpanded(branches && !expanded);
          visit(store, entry);
        }}
      >
        <Icon size={13} aria-hidden />
        <span class="clip">{entry.name}</span>
        <span class="muted">{entry.shape?.map(formatCount).join("×")}</span>
      </button>
      {expanded && <Children file={file} level={level + 1} path={entry.path} />}
    </>
  );
}

function Children({ file, level, path }: Level & { path: Path }) {
  const { chosenNode } = useStore();
  const [limit, setLimit] = useState(PAGE);
  const {
    value,
    latest: entries = [],
    error,
    retry,
  } = useAsync((call) => file.list(path, call), [file]);
  const toChosen = segmentsOf(chosenNode.value?.path ?? "/").slice(0, level);
  // The way to the chosen node is listed wherever it is, without the thousands before it.
  const listed = [...entries.entries()].filter(
    ([k, entry]) => k < limit || (entry.name === toChosen.at(-1) && samePath(entry.path, toChosen)),
  );
  const left = entries.length - listed.length;
  const note = (text: string, onClick?: () => void) => (
    <button
      type="button"
      role="treeitem"
      class="side-row side-note muted"
      style={indent(level + 1.5)}
      tabIndex={-1}
      aria-level={level}
      onClick={onClick}
    >
      {text}
    </button>
  );
  return (
    <>
      {listed.map(([k, entry]) => (
        <Node key={k} file={file} level={level} entry={entry} isFirst={level === 1 && !k} />
      ))}
      {left > 0 && note(`${formatCount(left)} more…`, () => setLimit(limit * 2))}
      {value?.length === 0 && note("No children")}
      {error && note(`${error} Try again`, retry)}
    </>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const items = [...(event.currentTarget as Element).querySelectorAll("button")];
  const at = items.indexOf(event.target as HTMLButtonElement);
  const depth = (item?: Element) => Number(item?.getAttribute("aria-level"));
  const targets: Record<string, HTMLElement | undefined> = {
    ArrowDown: items[at + 1],
    ArrowUp: items[at - 1],
    ArrowRight: depth(items[at + 1]) > depth(items[at]) ? items[at + 1] : undefined,
    ArrowLeft: items.slice(0, at).findLast((item) => depth(item) < depth(items[at])),
    Home: items[0],
    End: items.at(-1),
  };
  if (!(event.key in targets)) return;
  event.preventDefault();
  targets[event.key]?.focus();
}

/** The file as it is stored, listed a group at a time. */
export function Tree({ file }: { file: DeckleFile }) {
  return (
    <div role="tree" aria-label="Stored arrays" onKeyDown={moveFocus}>
      <Children file={file} level={1} path="/" />
    </div>
  );
}
