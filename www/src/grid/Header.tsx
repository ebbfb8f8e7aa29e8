// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be drawn in part
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid keeps the focus for its cells
import { ArrowDown, ArrowUp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Lane } from "../state/lanes";
import { followDrag } from "../ui/drag";
import { NARROWEST } from "./widths";

export function Header({
  lane,
  width,
  order,
  onSort,
  onResize,
  children,
}: {
  lane: Lane;
  width: number;
  order?: "ascending" | "descending";
  onSort?(): void;
  onResize(width: number): void;
  children?: ComponentChildren;
}) {
  const Arrow = order === "descending" ? ArrowDown : ArrowUp;
  const title = <span class="clip">{lane.title}</span>;
  const resize = (press: PointerEvent) =>
    followDrag(press, (move) => onResize(Math.max(NARROWEST, width + move.x - press.x)));
  return (
    <div
      role="columnheader"
      class={`header ${lane.offset ? "" : "band-start"}`}
      style={{ width: `${width}px` }}
      aria-colindex={lane.band.first + lane.offset + 2}
      aria-label={lane.title}
      aria-sort={order}
    >
      {onSort ? (
        <button
          type="button"
          class="header-title"
          tabIndex={-1}
          title={`Sort by ${lane.title}`}
          onClick={onSort}
        >
          {title}
          {order && <Arrow size={13} aria-hidden />}
        </button>
      ) : (
        <div class="header-title" title={lane.title}>
          {title}
        </div>
      )}
      <div class="header-detail clip" title={lane.detail}>
        {lane.detail}
      </div>
      {children}
      <div class="header-edge" onPointerDown={resize} />
    </div>
  );
}
