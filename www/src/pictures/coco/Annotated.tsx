import { groups } from "d3-array";
import type { CallOptions, Table } from "deckle";
import { useMemo } from "preact/hooks";
import { plural } from "../../text/format";
import { Await } from "../../ui/Pane";
import { useAsync } from "../../ui/useAsync";
import { CursorRow, type RowProps } from "../CursorRow";
import type { PictureProps } from "../choices";
import { toCss } from "../colours";
import { Figure, hitAt, type PersonHit } from "../figures/Figure";
import { boundsOf } from "../figures/people";
import { Bitmap } from "../plot/Bitmap";
import { Legend } from "../plot/Legend";
import { Plot, Ring } from "../plot/Plot";
import type { Reading } from "../plot/Readout";
import { padded } from "../plot/range";
import { type Frame, usePlot } from "../plot/usePlot";
import {
  type Annotation,
  type Categories,
  readAnnotations,
  readCategories,
  readField,
} from "./annotations";
import { type Backdrop, readBackdrop } from "./backdrop";

/** More names than this would hide the picture. The legend and the pointer still give them. */
const MOST_NAMED = 30;

async function readScene(one: Table, number: number, categories: Categories, call: CallOptions) {
  const { annotations, captions } = await readAnnotations(one, categories, call);
  const backdrop = await readBackdrop(one, call);
  const name = await readField(one, "file_name", call);
  const count = plural(annotations.length + captions.length, "annotation");
  const undrawn = annotations.filter(({ box, joints }) => !box && !joints.some(Boolean)).length;
  const notes = [undrawn > 0 && `Without a box or a keypoint: ${undrawn}.`, backdrop.note];
  const title = `Row ${number}${name ? `, ${name}` : ""}: ${count}`;
  return { annotations, captions, backdrop, title, notes: notes.filter(Boolean) };
}

type Scene = Awaited<ReturnType<typeof readScene>>;

function describe({ id, category, isCrowd }: Annotation, { joint, values }: PersonHit): Reading {
  const part = joint === undefined ? "bbox" : (category.jointNames[joint] ?? `keypoint ${joint}`);
  return [
    ["id", id],
    ["category", isCrowd ? `${category.name} (a crowd)` : category.name],
    [part, `[${values.join(", ")}]`],
  ];
}

function Behind({ image, size, frame }: Backdrop & { frame: Frame }) {
  if (!size) return null;
  const style = {
    left: `${frame.x(0)}px`,
    top: `${frame.y(0)}px`,
    width: `${frame.x(size.width) - frame.x(0)}px`,
    height: `${frame.y(size.height) - frame.y(0)}px`,
  };
  return image ? <Bitmap image={image} style={style} /> : <i class="empty-frame" style={style} />;
}

function Key({ annotations, captions }: Scene) {
  const swatches = groups(annotations, ({ category }) => category.name).map(([label, own]) => ({
    label,
    colour: own[0]?.category.colour ?? 0,
    count: own.length,
  }));
  return (
    <>
      <Legend swatches={swatches} />
      {captions.map((caption, k) => (
        <q key={k}>{caption}</q>
      ))}
    </>
  );
}

function Stage({ scene, isCurrent, tools }: RowProps & { scene: Scene }) {
  const { annotations, backdrop, title, notes } = scene;
  const axes = useMemo(() => {
    const { size } = backdrop;
    const bounds = boundsOf(annotations, size && { x: [0, size.width], y: [0, size.height] });
    return {
      x: { title: "x", range: padded(bounds.x) },
      y: { title: "y", range: padded(bounds.y), runsDown: true },
    };
  }, [scene]);
  const plot = usePlot({ ...axes, sameScale: true, mostZoom: 100 });
  const { frame, pointer } = plot;
  const hit = pointer && isCurrent ? hitAt(annotations, frame, pointer) : undefined;
  const hovered = hit && annotations[hit.instance];

  return (
    <Plot
      plot={plot}
      label={title}
      note={[`${title}.`, ...notes].join(" ")}
      hint="Point at a box or a keypoint for its values."
      reading={hovered && describe(hovered, hit)}
      tools={tools}
      legend={<Key {...scene} />}
    >
      <Behind {...backdrop} frame={frame} />
      <svg class="people annotations" aria-hidden="true">
        {annotations.map(({ category, box, joints, isCrowd }, k) => (
          <g key={k} class={isCrowd ? "crowd" : ""} style={{ color: toCss(category.colour) }}>
            <Figure box={box} joints={joints} limbs={category.limbs} frame={frame} />
            {box && annotations.length <= MOST_NAMED && (
              <text x={frame.x(box[0]) + 4} y={frame.y(box[1]) + 3}>
                {category.name}
              </text>
            )}
          </g>
        ))}
      </svg>
      {hit?.at && <Ring at={hit.at} />}
    </Plot>
  );
}

function Row({ table, categories }: { table: Table; categories: Categories }) {
  return (
    <CursorRow
      table={table}
      read={(one, number, call) => readScene(one, number, categories, call)}
      inputs={[categories]}
    >
      {(scene, props) => <Stage scene={scene} {...props} />}
    </CursorRow>
  );
}

/** A COCO image with its boxes and keypoints. */
export function Picture({ file, table }: PictureProps) {
  const categories = useAsync((call) => readCategories(file, table, call), [file, table.path]);
  return <Await result={categories}>{(own) => <Row table={table} categories={own} />}</Await>;
}
