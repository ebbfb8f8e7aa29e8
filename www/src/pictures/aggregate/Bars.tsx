import { useCallback, useMemo } from "preact/hooks";
import { isFloat } from "../../text/dtypes";
import { plural } from "../../text/format";
import { cellAxis } from "../plot/axis";
import { Plot } from "../plot/Plot";
import { extent, type Point, padded, type Range, union } from "../plot/range";
import { type Frame, usePlot } from "../plot/usePlot";
import { type Groups, noteOnCut, spellAt } from "./groups";

/** Zooming stops when about this many bars fill the view. */
const FEWEST_BARS = 4;
const THICKEST_BAR = 44;
/** Of the room between two bars' middles, the share that one fills. */
const FILL = 0.76;

/** The positions of the bars that reach into a range. */
const rowsIn = ([from, to]: Range, count: number): Range => [
  Math.max(0, Math.round(Math.min(from, to))),
  Math.min(count, Math.round(Math.max(from, to)) + 1),
];

/** A path of bars. Where several share a line of pixels, one spans them all, so that no peak is lost. */
function outline(values: Float64Array, { x, y, height }: Frame, [start, stop]: Range): string {
  const pitch = Math.abs(y(1) - y(0));
  const share = Math.ceil(1 / pitch);
  const thickness =
    pitch > 3 ? Math.min(THICKEST_BAR, pitch * FILL) : Math.min(height, pitch * share);
  let path = "";
  for (let row = start; row < stop; row += share) {
    const reach = extent(values.subarray(row, row + share));
    if (!reach) continue;
    const [left, right] = [x(Math.min(0, reach[0])), x(Math.max(0, reach[1]))];
    const top = y(row + (share - 1) / 2) - thickness / 2;
    path += `M${left},${top}h${Math.max(1, right - left)}v${thickness}H${left}z`;
  }
  return path;
}

/** A bar for each group, in the table's order. They lie down, so that their names can be read. */
export function Bars({ groups, onPick }: { groups: Groups; onPick?(row: number): void }) {
  const { keys, figure } = groups;
  const { numbers } = figure.values;
  const { axes, absent } = useMemo(() => {
    const nameOf = (row: number) => keys.map((key) => spellAt(key, row) || '""').join(" · ");
    const names = Array.from(numbers, (_, row) => nameOf(row) || "all rows");
    const title = keys.map(({ column }) => column.name).join(" · ");
    const x = {
      title: figure.column.name,
      range: [0, 1] as const,
      isWhole: !isFloat(figure.column.dtype),
    };
    return {
      axes: { x, y: { ...cellAxis(title, names), runsDown: true } },
      absent: numbers.filter((value) => !Number.isFinite(value)).length,
    };
  }, [groups]);
  const fitX = useCallback(
    (inView: Range): Range => {
      const [low, high] = union(
        [0, 0],
        extent(numbers.subarray(...rowsIn(inView, numbers.length))),
      ) ?? [0, 0];
      const [left, right] = padded([low, high]);
      return [low < 0 ? left : 0, high > 0 || low === 0 ? right : 0];
    },
    [numbers],
  );
  const plot = usePlot({ ...axes, fitX, mostZoom: Math.max(1, numbers.length / FEWEST_BARS) });
  const { frame, pointer } = plot;
  const inView = rowsIn([frame.y.invert(0), frame.y.invert(frame.height)], numbers.length);
  const path = useMemo(() => outline(numbers, frame, inView), [numbers, frame]);

  function rowAt([, down]: Point): number | undefined {
    const row = Math.round(frame.y.invert(down));
    return onPick && row >= 0 && row < numbers.length ? row : undefined;
  }
  const hovered = pointer && rowAt(pointer);
  const reading = (row: number) =>
    [...keys, figure].map((own) => [own.column.name, spellAt(own, row)] as const);
  const gaps = absent
    ? `No bar for ${plural(absent, "group")} whose figure is missing or infinite.`
    : "";

  return (
    <Plot
      plot={plot}
      label={`Bars of ${figure.column.name}`}
      reading={hovered === undefined ? undefined : reading(hovered)}
      hint="Click a bar to select its row. Sort the table to sort the bars."
      note={`${noteOnCut(groups)} ${gaps}`.trim()}
      onClick={(pixel) => {
        const row = rowAt(pixel);
        if (row !== undefined) onPick?.(row);
      }}
    >
      <svg class="figure-bars" aria-hidden="true">
        <path d={path} />
        {hovered !== undefined && (
          <path
            class="lit"
            d={outline(numbers.subarray(0, hovered + 1), frame, [hovered, hovered + 1])}
          />
        )}
        <line x1={frame.x(0)} x2={frame.x(0)} y2={frame.height} />
      </svg>
    </Plot>
  );
}
