import { formatCount, formatShare } from "../text/format";

/** A count as a bar and in figures. The bar is full at the share `scale`. */
export function Share({ count, total, scale }: { count: number; total: number; scale: number }) {
  return (
    <span class="share">
      <span class="meter">
        <i style={{ width: `${(100 * count) / (total || 1) / (scale || 1)}%` }} />
      </span>
      <span>{formatCount(count)}</span>
      <span class="muted">{formatShare(count, total)}</span>
    </span>
  );
}
