/** The state of a plot: its scales under the present size and zoom, and where the pointer is. */
import { scaleLinear } from "d3-scale";
import { useMemo, useRef, useState } from "preact/hooks";
import { useSize } from "../../ui/useSize";
import type { Axis, Scale } from "./axis";
import { type Point, type Range, resized, span } from "./range";
import { moved, WHOLE, type Zoom } from "./zoom";

interface PlotOptions {
  x: Axis;
  y: Axis;
  /** Makes a unit as long on one axis as on the other. */
  sameScale?: boolean;
  /** In place of zooming `y`, gives its range for the part of `x` that is in view. */
  fitY?(inView: Range): Range;
  /** The same the other way round. */
  fitX?(inView: Range): Range;
  mostZoom?: number;
}

/** The plotting area, and the way from values to its pixels. */
export interface Frame {
  width: number;
  height: number;
  x: Scale;
  y: Scale;
}

export type PlotState = ReturnType<typeof usePlot>;

/** Of the view, the share that `zoomTo` fills. */
const FILL = 0.8;

function wholeFrame({ x, y, sameScale }: PlotOptions, width: number, height: number): Frame {
  const unit = Math.max(span(x.range) / width, span(y.range) / height);
  const across = sameScale ? resized(x.range, unit * width) : x.range;
  const up = sameScale ? resized(y.range, unit * height) : y.range;
  return {
    width,
    height,
    x: scaleLinear(across, [0, width]),
    y: scaleLinear(y.runsDown ? up : up.toReversed(), [0, height]),
  };
}

function zoomedFrame(whole: Frame, { factor, corner }: Zoom, { fitX, fitY }: PlotOptions): Frame {
  const part = (scale: Scale, size: number, start: number): Range => [
    scale.invert(size * start),
    scale.invert(size * (start + 1 / factor)),
  ];
  const across = part(whole.x, whole.width, corner[0]);
  const inView = part(whole.y, whole.height, corner[1]);
  const down = fitY?.(across).toReversed() ?? inView;
  return {
    ...whole,
    x: whole.x.copy().domain(fitX?.(inView) ?? across),
    y: whole.y.copy().domain(down),
  };
}

export function usePlot(options: PlotOptions) {
  const { x, y, sameScale, fitX, fitY, mostZoom = 1e6 } = options;
  const area = useRef<HTMLDivElement>(null);
  const size = useSize(area);
  const [width, height] = [size.width || 1, size.height || 1];
  const [pointer, setPointer] = useState<Point>();

  // A zoom lasts while the same things are plotted, as when stepping through slices.
  const subject = JSON.stringify([x.title, x.range, y.title, y.range, sameScale]);
  const [zooming, setZooming] = useState({ subject, zoom: WHOLE });
  const zoomOf = (state: typeof zooming) => (state.subject === subject ? state.zoom : WHOLE);
  const changeZoom = (change: (old: Zoom) => Zoom) =>
    setZooming((old) => ({ subject, zoom: change(zoomOf(old)) }));
  const zoom = zoomOf(zooming);

  const whole = useMemo(
    () => wholeFrame(options, width, height),
    [subject, y.runsDown, width, height],
  );
  const frame = useMemo(() => zoomedFrame(whole, zoom, options), [whole, zoom, fitX, fitY]);
  const share = ([across, down]: Point): Point => [across / width, down / height];

  return {
    area,
    axes: { x, y },
    frame,
    pointer,
    setPointer,
    isZoomed: zoom.factor > 1,
    canZoomIn: zoom.factor < mostZoom,
    /** Magnifies `by` times, and brings what was at the pixel `from` to the pixel `to`. */
    move(from: Point, to: Point, by = 1) {
      changeZoom((old) => moved(old, share(from), share(to), by, mostZoom));
    },
    /** Brings these values into view, magnified `most` times at most. */
    zoomTo(across: Range, up: Range, most: number) {
      const [left, top] = share([whole.x(across[0]), whole.y(up[1])]);
      const [right, bottom] = share([whole.x(across[1]), whole.y(up[0])]);
      const by = FILL / Math.max(right - left, Math.abs(bottom - top));
      changeZoom(() =>
        moved(WHOLE, [(left + right) / 2, (top + bottom) / 2], [0.5, 0.5], by, most),
      );
    },
    resetZoom: () => changeZoom(() => WHOLE),
  };
}
