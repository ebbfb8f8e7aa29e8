import { Scan, ZoomIn, ZoomOut } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Button } from "../../ui/controls";
import { labelRoom, type Ticks, ticksOf } from "./axis";
import { Foot, type FootProps } from "./Foot";
import { type Reading, Readout } from "./Readout";
import type { Point } from "./range";
import { type Gestures, useGestures } from "./useGestures";
import type { PlotState } from "./usePlot";

interface PlotProps extends Gestures, FootProps {
  plot: PlotState;
  label: string;
  reading?: Reading;

  /** What is drawn, in the pixels of the plot's frame. */
  children: ComponentChildren;
}

/** Ticks may come this much closer than was asked, so that their values are round. */
const CROWDING = 1.6;

function TickList({ name, side, ticks }: { name: string; side: "left" | "top"; ticks: Ticks }) {
  return (
    <figure class={`plot-axis ${name.toLowerCase()}`} aria-label={`${name} axis`}>
      <figcaption class="clip">{ticks.title}</figcaption>
      <ol>
        {ticks.marks.map(({ place, label }, k) => (
          <li key={k} style={{ [side]: `${place}px` }}>
            <span class="clip">{label}</span>
          </li>
        ))}
      </ol>
    </figure>
  );
}

function useTicks({ axes, frame, area }: PlotState) {
  return useMemo(() => {
    const em = area.current ? Number.parseFloat(getComputedStyle(area.current).fontSize) : 1;
    const count = (pixels: number, ems: number) => Math.max(2, pixels / (ems * em * CROWDING));
    return {
      x: ticksOf(axes.x, frame.x, count(frame.width, 0.6 * labelRoom(axes.x) + 0.6)),
      y: ticksOf(axes.y, frame.y, count(frame.height, axes.y.names ? 1.4 : 2.4)),
    };
  }, [axes.x, axes.y, frame]);
}

function ZoomButtons({ plot }: { plot: PlotState }) {
  const middle: Point = [plot.frame.width / 2, plot.frame.height / 2];
  return (
    <>
      {" "}
      <Button
        icon={ZoomIn}
        label="Zoom in"
        disabled={!plot.canZoomIn}
        onClick={() => plot.move(middle, middle, 2)}
      />
      <Button
        icon={ZoomOut}
        label="Zoom out"
        disabled={!plot.isZoomed}
        onClick={() => plot.move(middle, middle, 1 / 2)}
      />
      <Button icon={Scan} label="Zoom to fit" disabled={!plot.isZoomed} onClick={plot.resetZoom} />
    </>
  );
}

/** Axes around an area that can be moved and zoomed, with a readout and a foot. */
export function Plot(props: PlotProps) {
  const { plot, label, reading, note, hint, tools, legend, children } = props;
  const { handlers, shape } = useGestures(plot, props);
  const { axes, frame, pointer } = plot;
  const ticks = useTicks(plot);

  const style = {
    "--width": `${frame.width}px`,
    "--height": `${frame.height}px`,
    "--x-room": labelRoom(axes.x),
    "--y-room": labelRoom(axes.y),
  };

  return (
    <>
      <div
        class={`plot ${axes.x.names ? "" : "ruled"} ${axes.y.names ? "named" : ""}`}
        style={style}
      >
        <TickList name="Vertical" side="top" ticks={ticks.y} />
        <TickList name="Horizontal" side="left" ticks={ticks.x} />
        <div
          ref={plot.area}
          class={`plot-area ${plot.isZoomed || props.isDrawing ? "" : "still"}`}
          role="img"
          aria-label={label}
          tabIndex={0}
          {...handlers}
        >
          {children}
          {shape && (
            <svg class="lasso" aria-hidden="true">
              <polygon points={shape.join(" ")} />
            </svg>
          )}
        </div>
        {reading && pointer && (
          <Readout reading={reading} pointer={pointer} width={frame.width} height={frame.height} />
        )}
      </div>
      <Foot
        note={note}
        hint={hint}
        legend={legend}
        tools={
          <>
            {tools}
            <ZoomButtons plot={plot} />
          </>
        }
      />
    </>
  );
}

/** A ring around the point that the readout describes. */
export const Ring = ({ at: [left, top] }: { at: Point }) => (
  <i class="ring" style={{ left: `${left}px`, top: `${top}px` }} />
);
