import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { formatCount } from "../text/format";

/** The first rows of a list that may be very long, and a button for more. */
export function Paged<T>({
  items,
  children,
}: {
  items: readonly T[];
  children(item: T, position: number): ComponentChildren;
}) {
  const [limit, setLimit] = useState(50);
  return (
    <>
      {items.slice(0, limit).map(children)}
      {items.length > limit && (
        <button type="button" class="side-row muted" onClick={() => setLimit(limit * 4)}>
          {formatCount(items.length - limit)} more…
        </button>
      )}
    </>
  );
}
