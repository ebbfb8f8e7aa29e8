import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useState } from "preact/hooks";
import { formatCount } from "../text/format";
import { Button, NumberField } from "./controls";

/** One page of `count` things, as `[start, stop)`, and the controls that turn to another. */
export function usePages(count: number, size: number, label: string) {
  const [page, setPage] = useState(1);
  const pages = Math.ceil(count / size);
  const [start, stop] = [(page - 1) * size, Math.min(page * size, count)];
  const pager = pages > 1 && (
    <fieldset class="pager row tight inline-fields" aria-label={label}>
      <span class="muted" role="status">
        {formatCount(start + 1)}–{formatCount(stop)} of {formatCount(count)}
      </span>
      <span class="spacer" />
      <Button
        icon={ChevronLeft}
        label="Previous page"
        disabled={page === 1}
        onClick={() => setPage(page - 1)}
      />
      <NumberField label="Page" value={page} min={1} max={pages} onChange={setPage} />
      <Button
        icon={ChevronRight}
        label="Next page"
        disabled={page === pages}
        onClick={() => setPage(page + 1)}
      />
    </fieldset>
  );
  return { start, stop, pager };
}
