import { group, leastIndex } from "d3-array";
import { useMemo } from "preact/hooks";
import { formatCount } from "../../text/format";
import type { RowProps } from "../CursorRow";
import { distinctColour, MISSING, RAMP, toCss } from "../colours";
import type { Axis } from "../plot/axis";
import { ColourBar, Legend } from "../plot/Legend";
import { Plot, Ring } from "../plot/Plot";
import type { Reading } from "../plot/Readout";
import { clamp, distance, extent, type Point, padded, REACH_PIXELS } from "../plot/range";
import { usePlot } from "../plot/usePlot";
import { type Edge, type Graph, nodeTypeOf } from "./graph";
import type { Placed } from "./placing";
import type { Tint } from "./tints";

interface DrawingProps extends RowProps {
  placed: Placed;
  tint?: Tint;
}

const LOOP_PIXELS = 7;

function axisOf({ places, positions }: Placed, side: 0 | 1): Axis {
  const range = padded(extent(places.map((place) => place[side])));
  return positions ? { title: `${positions}[${side}]`, range } : { title: "", range, names: [] };
}

/** An edge from a node to itself is a small circle above it. */
function edgePath(edges: readonly Edge[], pixels: readonly Point[]): string {
  const loop = `a${LOOP_PIXELS},${LOOP_PIXELS} 0 1 1 0.1,0`;
  return edges
    .map(([from, to]) => `M${pixels[from]}${from === to ? loop : `L${pixels[to]}`}`)
    .join("");
}

function Nodes({ pixels, tint }: { pixels: readonly Point[]; tint?: Tint }) {
  const byColour = group(pixels.keys(), (node) => tint?.colours[node] ?? distinctColour(0));
  return [...byColour].map(([colour, nodes]) => (
    <path
      key={colour}
      class="nodes"
      stroke={toCss(colour)}
      stroke-width={clamp(120 / Math.sqrt(pixels.length), 3, 12)}
      d={nodes.map((node) => `M${pixels[node]}h0`).join("")}
    />
  ));
}

function describe(graph: Graph, tint: Tint | undefined, node: number): Reading {
  const degree = (end: 0 | 1) =>
    formatCount(graph.edges.filter((edge) => edge[end] === node).length);
  return [
    ["node", `${node - nodeTypeOf(graph, node).first}`],
    ...(tint ? [[tint.title, tint.spell(node)] as const] : []),
    ["edges out", degree(0)],
    ["edges in", degree(1)],
  ];
}

function TintLegend({ title, colours, ramp, swatches = [] }: Tint) {
  if (!ramp) return <Legend swatches={swatches} />;
  const missing = colours.filter((colour) => colour === MISSING).length;
  return <ColourBar title={title} ends={ramp.ends} colours={RAMP} missing={missing} />;
}

export function Drawing({ placed, tint, isCurrent, tools }: DrawingProps) {
  const { graph, places, caption, notes } = placed;
  const axes = useMemo(() => ({ x: axisOf(placed, 0), y: axisOf(placed, 1) }), [placed]);
  const plot = usePlot({ ...axes, sameScale: true, mostZoom: 1000 });
  const { frame, pointer } = plot;
  const pixels = useMemo(() => {
    const tenths = (pixel: number) => Math.round(10 * pixel) / 10;
    return places.map(([x, y]): Point => [tenths(frame.x(x)), tenths(frame.y(y))]);
  }, [places, frame]);
  const edges = useMemo(() => <path class="edges" d={edgePath(graph.edges, pixels)} />, [pixels]);
  const nodes = useMemo(() => <Nodes pixels={pixels} tint={tint} />, [pixels, tint]);

  function nodeNear(pixel: Point): number | undefined {
    const distances = pixels.map((own) => distance(own, pixel));
    const nearest = leastIndex(distances) ?? -1;
    return (distances[nearest] ?? Infinity) <= REACH_PIXELS ? nearest : undefined;
  }
  const hovered = pointer && isCurrent ? nodeNear(pointer) : undefined;
  const lit = hovered === undefined ? [] : graph.edges.filter((edge) => edge.includes(hovered));
  const ring = pixels[hovered ?? -1];

  return (
    <Plot
      plot={plot}
      label={caption}
      note={[`${caption}.`, ...notes].join(" ")}
      hint="Point at a node for its value and its edges."
      reading={hovered === undefined ? undefined : describe(graph, tint, hovered)}
      tools={tools}
      legend={tint && <TintLegend {...tint} />}
    >
      <svg class={`graph ${graph.edges.length > 2000 ? "dense" : ""}`} aria-hidden="true">
        {edges}
        <path class="edges lit" d={edgePath(lit, pixels)} />
        {nodes}
      </svg>
      {ring && <Ring at={ring} />}
    </Plot>
  );
}
