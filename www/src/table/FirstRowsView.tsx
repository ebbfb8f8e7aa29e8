import { useSignal } from "@preact/signals";
import { type FirstRows, formats, layouts } from "deckle";
import { CircleHelp } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Grid } from "../grid/Grid";
import type { Peeked } from "../state/first-rows";
import { Lanes } from "../state/lanes";
import type { Run } from "../state/rows";
import { useStore } from "../state/store";
import { plural } from "../text/format";
import { FindingText } from "../ui/FindingList";
import { useSize } from "../ui/useSize";
import { ColumnList } from "./Summary";
import { Toolbar } from "./Toolbar";

/** A file that is slow to open has about a million rows, whose numbers will need this room. */
const LIKELY_DIGITS = 7;

/** The package's advice is for programs. Here the file is being opened already. */
const OPEN_ADVICE = " Open the file to see them.";

function Head({ table }: { table: FirstRows }) {
  const { title, row } = layouts[table.layout];
  return (
    <>
      <div class="summary">
        <div class="row">
          <h1>First {plural(table.length, row)}</h1>
          <span class="tag">{title}</span>
          <span class="muted">The rest is still being read.</span>
        </div>
        {table.notes.length > 0 && (
          <ul class="findings notes" aria-label="Notes on the first rows" tabIndex={0}>
            {table.notes.map((note, k) => (
              <li key={k}>
                <CircleHelp size={14} aria-hidden />
                <FindingText {...note} message={note.message.replace(OPEN_ADVICE, "")} />
              </li>
            ))}
          </ul>
        )}
        <ColumnList columns={table.columns} />
      </div>
      <fieldset disabled>
        <Toolbar table={table} steps={[]} />
      </fieldset>
      <div class="step-bar">
        <p class="steps muted">
          {formats[table.format].isText && (
            <span class="clip">The types are those of these rows, and may yet change.</span>
          )}
        </p>
        <div class="segments" />
      </div>
    </>
  );
}

/** Lies over the viewer in the shape of a workspace, so that the rows stay put when the file opens. */
export function FirstRowsView({ table, isReplaced }: Peeked) {
  const { sidebarToggled, isRoomy, focusGrid } = useStore();
  const lanes = useMemo(() => new Lanes(table), [table]);
  const cursor = useSignal({ row: 0, lane: 0 });
  const marked = useSignal<readonly Run[]>([]);
  const view = useRef<HTMLElement>(null);
  const head = useRef<HTMLDivElement>(null);
  const { height } = useSize(head);
  useLayoutEffect(() => {
    if (isReplaced && view.current?.matches(":focus-within")) focusGrid();
  }, [isReplaced]);

  return (
    <section
      ref={view}
      class="first-rows"
      aria-label="First rows"
      aria-busy
      aria-hidden={isReplaced}
      inert={isReplaced}
    >
      {isRoomy() && !sidebarToggled.value && <div class="sidebar" />}
      <div class="workspace">
        <div ref={head} style={{ minHeight: isReplaced ? `${height}px` : undefined }}>
          {!isReplaced && <Head table={table} />}
        </div>
        <div class="stage">
          <div class="grids">
            <Grid
              label="Preview"
              table={table}
              lanes={lanes}
              cursor={cursor}
              marked={marked}
              standsIn={{ digits: LIKELY_DIGITS }}
            />
          </div>
        </div>
        <div class="status-bar" />
      </div>
    </section>
  );
}
