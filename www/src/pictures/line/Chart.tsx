import { least } from "d3-array";
import type { ComponentChildren } from "preact";
import { useCallback, useMemo } from "preact/hooks";
import { formatScalar } from "../../text/values";
import { distinctColour, toCss } from "../colours";
import { Legend } from "../plot/Legend";
import { Plot, Ring } from "../plot/Plot";
import { extent, type Point, padded, type Range, union } from "../plot/range";
import { type Frame, usePlot } from "../plot/usePlot";
import { type Lines, notesOn } from "./lines";
import { extremes, type Line, nearestSample, samplesIn } from "./samples";

/** Zooming stops when about this many values fill the view. */
const FEWEST_VALUES = 4;

/** A line as paths: its unbroken runs, the bridges over its gaps, and dots where values are few. */
function Trace({ line, frame }: { line: Line; frame: Frame }) {
  const all = samplesIn(line, [frame.x.invert(0), frame.x.invert(frame.width)]);
  const xs = all.map(({ position }) => frame.x(position));
  const kept = extremes(
    all.length,
    (k) => all[k]?.value ?? 0,
    (k) => Math.floor(xs[k] ?? 0),
  );
  const samples = kept.flatMap((k) => all[k] ?? []);
  const paths = { runs: "", bridges: "", dots: "" };
  const hasRoom = samples.length < frame.width / 10;
  let last = "";
  for (const [k, { position, value, gaps }] of samples.entries()) {
    const pixel = `${frame.x(position).toFixed(1)},${frame.y(value).toFixed(1)}`;
    const isJoined = samples[k - 1]?.gaps === gaps;
    paths.runs += `${isJoined ? "L" : "M"}${pixel}`;
    if (last && !isJoined) paths.bridges += `M${last}L${pixel}`;
    if (hasRoom || (!isJoined && samples[k + 1]?.gaps !== gaps)) paths.dots += `M${pixel}h0`;
    last = pixel;
  }
  return Object.entries(paths).map(([name, path]) => <path key={name} class={name} d={path} />);
}

export function Chart({
  drawn,
  isCurrent,
  tools,
  onPick,
}: {
  drawn: Lines;
  isCurrent: boolean;
  tools: ComponentChildren;
  onPick?(position: number): void;
}) {
  const { title, along, length, lines, place } = drawn;
  const fitY = useCallback(
    (inView: Range) =>
      padded(
        union(...lines.map((line) => extent(samplesIn(line, inView).map(({ value }) => value)))),
      ),
    [lines],
  );
  const axes = useMemo(
    () => ({
      x: drawn.axis ?? { title: along, range: padded([0, Math.max(0, length - 1)]), isWhole: true },
      y: { title, range: [0, 1] as const },
    }),
    [drawn],
  );
  const plot = usePlot({ ...axes, fitY, mostZoom: Math.max(1, length / FEWEST_VALUES) });
  const { frame, pointer } = plot;
  const traces = useMemo(
    () =>
      lines.map((line, k) => (
        <g key={k} style={{ color: toCss(distinctColour(k)) }}>
          <Trace line={line} frame={frame} />
        </g>
      )),
    [lines, frame],
  );

  /** The samples at the nearest position that has any. */
  function samplesNear([across]: Point) {
    const wanted = frame.x.invert(across);
    const near = lines.flatMap((line) => {
      const sample = nearestSample(line, wanted);
      return sample ? { ...sample, line } : [];
    });
    const nearest = least(near, ({ position }) => Math.abs(position - wanted));
    return isCurrent ? near.filter(({ position }) => position === nearest?.position) : [];
  }
  const hovered = pointer ? samplesNear(pointer) : [];
  const values = hovered.map(
    ({ line, exact }) => [line.title, formatScalar(exact, line.dtype)] as const,
  );

  return (
    <Plot
      plot={plot}
      label={`Line of ${title}`}
      reading={hovered[0] && [place(hovered[0].position), ...values]}
      hint={onPick ? "Click a value to select its row." : "Scroll to zoom."}
      tools={tools}
      note={notesOn(drawn)}
      legend={
        lines.length > 1 && (
          <Legend
            swatches={lines.map((line, k) => ({ label: line.title, colour: distinctColour(k) }))}
          />
        )
      }
      onClick={(pixel) => {
        const [sample] = samplesNear(pixel);
        if (sample) onPick?.(sample.position);
      }}
    >
      <svg class="lines" aria-hidden="true">
        {traces}
      </svg>
      {hovered.map(({ position, value }, k) => (
        <Ring key={k} at={[frame.x(position), frame.y(value)]} />
      ))}
    </Plot>
  );
}
