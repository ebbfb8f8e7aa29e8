import { formatCount, formatRough } from "../text/format";
import { distinctColour, RAMP_CSS, toCss } from "./colours";

const MOST_LABELS = 12;

export function RampLegend({ range: [low, high] }: { range: readonly [number, number] }) {
  return (
    <span class="legend">
      {formatRough(low)} <i class="ramp" style={{ background: RAMP_CSS }} /> {formatRough(high)}
    </span>
  );
}

export function LabelLegend({ labels }: { labels: readonly string[] }) {
  return (
    <span class="legend">
      {labels.slice(0, MOST_LABELS).map((label, k) => (
        <span key={label} class="clip">
          <i class="swatch" style={{ background: toCss(distinctColour(k)) }} /> {label}
        </span>
      ))}
      {labels.length > MOST_LABELS && `and ${formatCount(labels.length - MOST_LABELS)} more`}
    </span>
  );
}
