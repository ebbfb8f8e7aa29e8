import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";
import { Button } from "./controls";

const WIDTH = 300;
const MARGIN = 8;
/** With less room than this below its button, a sheet opens upwards if there is more above. */
const LEAST_ROOM = 160;

/** A button that opens a small sheet below it. Escape or a click outside closes the sheet. */
export function Popover({
  text,
  children,
  ...button
}: {
  icon?: LucideIcon;
  text?: ComponentChildren;
  class?: string;
  label?: string;
  look?: "primary" | "quiet";
  children(close: () => void): ComponentChildren;
}) {
  const id = useId();
  const sheet = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState<Record<string, string> | null>(null);

  function toggled({ newState }: ToggleEvent) {
    const box = sheet.current?.previousElementSibling?.getBoundingClientRect();
    if (newState !== "open" || !box) return setPlace(null);
    const below = innerHeight - box.bottom;
    const isAbove = below < LEAST_ROOM && box.top > below;
    setPlace({
      left: `${Math.max(MARGIN, Math.min(box.left, innerWidth - WIDTH - MARGIN))}px`,
      ...(isAbove ? { bottom: `${innerHeight - box.top + 4}px` } : { top: `${box.bottom + 4}px` }),
      maxHeight: `${(isAbove ? box.top : below) - 2 * MARGIN}px`,
    });
  }

  return (
    <>
      <Button popovertarget={id} {...button}>
        {text}
      </Button>
      <div
        ref={sheet}
        id={id}
        class="popover"
        popover="auto"
        style={{ width: `${WIDTH}px`, ...place }}
        onBeforeToggle={toggled}
      >
        {place && children(() => sheet.current?.hidePopover())}
      </div>
    </>
  );
}
