import type { CallOptions, Column, Table } from "deckle";
import { useMemo } from "preact/hooks";
import { borrow } from "../../state/tables";
import { plural } from "../../text/format";
import { formatScalar } from "../../text/values";
import { Select } from "../../ui/controls";
import { Await } from "../../ui/Pane";
import { useAsync } from "../../ui/useAsync";
import { CursorRow, type RowProps } from "../CursorRow";
import { isBoxes, type PictureProps } from "../choices";
import { distinctColour, toCss } from "../colours";
import { Plot, Ring } from "../plot/Plot";
import type { Reading } from "../plot/Readout";
import { padded } from "../plot/range";
import { usePlot } from "../plot/usePlot";
import { useWhole } from "../whole";
import { Figure, hitAt, type PersonHit } from "./Figure";
import {
  type Bounds,
  boundsOf,
  is3d,
  type Parts,
  type Person,
  readBounds,
  readLimbs,
  readPeople,
} from "./people";

interface Scene {
  parts: Parts;
  people: Person[];
  limbs: number[][];
  bounds: Bounds;
  caption: string;
}

const valuesOf = ({ name, dtype, items }: Column, values: readonly number[]) =>
  [
    name,
    `[${values.map((value) => formatScalar(value, items?.dtype ?? dtype)).join(", ")}]`,
  ] as const;

function describe({ keypoints, boxes }: Parts, { instance, joint, values }: PersonHit): Reading {
  const column = joint === undefined ? boxes : keypoints;
  return [
    ["instance", `${instance}`],
    ...(joint === undefined ? [] : [["joint", `${joint}`] as const]),
    ...(column ? [valuesOf(column, values)] : []),
  ];
}

function Stage({ scene, isCurrent, tools }: RowProps & { scene: Scene }) {
  const { parts, people, limbs, bounds, caption } = scene;
  const axes = useMemo(
    () => ({
      x: { title: "x", range: padded(bounds.x) },
      y: { title: "y", range: padded(bounds.y), runsDown: true },
    }),
    [bounds],
  );
  const plot = usePlot({ ...axes, sameScale: true });
  const hit = plot.pointer && isCurrent ? hitAt(people, plot.frame, plot.pointer) : undefined;
  return (
    <Plot
      plot={plot}
      label={caption}
      note={`${caption}.${parts.keypoints && is3d(parts.keypoints) ? " Seen along z." : ""}`}
      reading={hit && describe(parts, hit)}
      hint="Point at a joint or a box for its values."
      tools={tools}
    >
      <svg class="people" aria-hidden="true">
        {people.map((person, k) => (
          <g key={k} style={{ color: toCss(distinctColour(k)) }}>
            <Figure {...person} limbs={limbs} frame={plot.frame} />
          </g>
        ))}
      </svg>
      {hit?.at && <Ring at={hit.at} />}
    </Plot>
  );
}

function Row({ table, shared }: { table: Table; shared: Omit<Scene, "people" | "caption"> }) {
  async function read(one: Table, number: number, call: CallOptions): Promise<Scene> {
    const people = await readPeople(one, shared.parts, call);
    const caption = `Row ${number}: ${plural(people.length, "instance")}`;
    // The shared bounds may be those of a sample, which this row goes beyond.
    return { ...shared, people, caption, bounds: boundsOf(people, shared.bounds) };
  }
  return (
    <CursorRow table={table} read={read} inputs={[shared]}>
      {(scene, props) => <Stage scene={scene} {...props} />}
    </CursorRow>
  );
}

export function Picture({ file, table, column, settings, onSettings }: PictureProps) {
  // Boxes are in pixels, which 3-D keypoints are not.
  const offered = isBoxes(column) || is3d(column) ? [] : table.columns.filter(isBoxes);
  const usual = offered.find(({ name }) => name === "bbox_xywh") ?? offered[0];
  const boxes = offered.find(({ name }) => name === (settings.boxes ?? usual?.name));
  const parts: Parts = isBoxes(column) ? { boxes: column } : { keypoints: column, boxes };

  const openWhole = useWhole(file, table);
  const common = useAsync(
    async (call) => ({
      parts,
      bounds: await borrow(openWhole(call), (whole) => readBounds(whole, parts, call)),
      limbs: await readLimbs(file, parts.keypoints),
    }),
    [openWhole, boxes?.name],
  );
  return (
    <>
      {offered.length > 0 && (
        <div class="picture-controls inline-fields">
          <Select
            label="Boxes"
            value={boxes?.name ?? ""}
            options={[["", "none"], ...offered.map(({ name }) => name)]}
            onChange={(name) => onSettings({ boxes: name })}
          />
        </div>
      )}
      <Await result={common} keep>
        {(shared) => <Row table={table} shared={shared} />}
      </Await>
    </>
  );
}
