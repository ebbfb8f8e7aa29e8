import type { Step } from "deckle";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Shown } from "../state/chain";
import { isEdit } from "../state/changes";
import { Chip } from "./Chip";
import { EditsChip } from "./EditsChip";

/** The steps in one line. When they overflow it, the newest shows and the others are scrolled to. */
export function Chips({ view: { steps }, chain }: Pick<Shown, "view" | "chain">) {
  const line = useRef<HTMLDivElement>(null);
  const count = useRef(0);
  useLayoutEffect(() => {
    // The line is laid out from its end, so that is where 0 lies.
    if (steps.length > count.current) line.current?.scrollTo({ left: 0 });
    count.current = steps.length;
  }, [steps.length]);

  /** Most wheels turn only up and down. */
  function scrollAlong(event: WheelEvent): void {
    const isInEditor = (event.target as Element).closest("[popover]");
    if (!line.current || isInEditor || event.ctrlKey || event.deltaX) return;
    const before = line.current.scrollLeft;
    line.current.scrollLeft += event.deltaY;
    if (line.current.scrollLeft !== before) event.preventDefault();
  }

  function chipAt(step: Step, at: number) {
    const table = chain[at];
    if (!isEdit(step) || !table) return <Chip key={at} step={step} at={at} table={table} />;
    if (steps[at - 1]?.op === "edit") return null;
    const end = steps.findIndex((other, k) => k > at && !isEdit(other));
    const edits = steps.slice(at, end < 0 ? undefined : end).filter(isEdit);
    return <EditsChip key={at} edits={edits} at={at} table={table} />;
  }

  return (
    <div ref={line} class="chip-line" onWheel={scrollAlong}>
      <ol class="chips" aria-label="Steps">
        {steps.map(chipAt)}
      </ol>
    </div>
  );
}
