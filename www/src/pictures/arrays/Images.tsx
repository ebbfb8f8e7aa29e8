import type { CallOptions, Column, Table } from "deckle";
import { useMemo } from "preact/hooks";
import { useStore } from "../../state/store";
import { borrow } from "../../state/tables";
import { formatCount } from "../../text/format";
import { Checkbox } from "../../ui/controls";
import { Await } from "../../ui/Pane";
import { useAsync } from "../../ui/useAsync";
import type { PictureProps } from "../choices";
import { GREYS } from "../colours";
import { spell } from "../elements";
import { cellAxis } from "../plot/axis";
import { Bitmap } from "../plot/Bitmap";
import { ColourBar } from "../plot/Legend";
import type { Reading } from "../plot/Readout";
import { extent, type Range } from "../plot/range";
import { RowButtons } from "../RowButtons";
import { formatEnds } from "../ramp";
import { numbersAt } from "../rows";
import { useWhole } from "../whole";
import { Cells } from "./Cells";
import { FULL_SIDE, isOneImage, paintImage, readBrightness, readImage } from "./image";
import { type Plane, positionsOf } from "./plane";

const GALLERY = 24;
const THUMBNAIL_SIDE = 96;

/** The range for every image, or none if each is stretched over its own. */
type Shared = Range | undefined;

const rangeOf = (plane: Plane, shared: Shared): Range =>
  shared ?? extent(plane.elements.numbers) ?? [0, 1];

function Gallery({
  table,
  column,
  row,
  shared,
}: {
  table: Table;
  column: Column;
  row: number;
  shared: Shared;
}) {
  const { markRow } = useStore();
  const first = row - (row % GALLERY);
  const count = Math.min(GALLERY, table.length - first);
  const { latest } = useAsync(
    async (call) => {
      const rows = Array.from({ length: count }, (_, k) => first + k);
      const numbers = await numbersAt(table, rows, call);
      const images = [];
      for (const [k, at] of rows.entries()) {
        const plane = await readImage(table, column, at, THUMBNAIL_SIDE, call);
        images.push({ at, number: numbers[k], image: paintImage(plane, rangeOf(plane, shared)) });
      }
      return images;
    },
    [table, first, shared],
  );
  // Its height is that of a full page of this table, so the image above never changes size.
  return (
    <div class={`gallery ${table.length > GALLERY / 2 ? "tall" : ""}`}>
      {latest?.map(({ at, number, image }) => (
        <button key={at} type="button" aria-pressed={at === row} onClick={() => markRow(at)}>
          <Bitmap image={image} role="img" aria-label={`Image ${number}`} />
        </button>
      ))}
    </div>
  );
}

async function readRow(table: Table, column: Column, row: number, call: CallOptions) {
  const plane = await readImage(table, column, row, FULL_SIDE, call);
  const { elements, indexOf, channels } = plane;
  const isAlone = isOneImage(column);
  const numbers = await numbersAt(table, isAlone ? positionsOf(plane.y) : [row], call);
  const x = cellAxis("x", positionsOf(plane.x).map(String));
  const downs = Array.from(isAlone ? numbers : positionsOf(plane.y), String);
  const y = { ...cellAxis("y", downs), runsDown: true };

  function describe(i: number, j: number): Reading {
    const values = Array.from({ length: channels }, (_, k) => spell(elements, indexOf(i, j, k)));
    return [
      ["y", y.names?.[j] ?? ""],
      ["x", x.names?.[i] ?? ""],
      [column.name, channels > 1 ? `[${values.join(", ")}]` : `${values}`],
    ];
  }
  const notes = [
    !isAlone && `Row ${numbers[0]}.`,
    plane.x.step > 1 && `One pixel in ${formatCount(plane.x.step)} is drawn each way.`,
  ];
  return { plane, x, y, describe, notes };
}

function Images({
  table,
  column,
  shared,
  basis,
}: PictureProps & { shared: Shared; basis: string }) {
  const { cursor } = useStore();
  const hasMany = !isOneImage(column);
  const row = hasMany ? cursor.value.row : 0;
  const result = useAsync((call) => readRow(table, column, row, call), [table, row]);
  const drawn = useMemo(() => {
    if (!result.latest) return undefined;
    const { plane } = result.latest;
    const range = rangeOf(plane, shared);
    const [low, high] = extent(plane.elements.numbers) ?? range;
    return { range, image: paintImage(plane, range), isClipped: low < range[0] || high > range[1] };
  }, [result.latest, shared]);

  return (
    <Await result={result} keep>
      {({ x, y, describe, notes }) =>
        drawn && (
          <Cells
            note={[...notes, hasMany && basis].filter(Boolean).join(" ")}
            legend={
              <>
                <ColourBar title={column.name} ends={formatEnds(...drawn.range)} colours={GREYS} />
                {hasMany && <Gallery table={table} column={column} row={row} shared={shared} />}
              </>
            }
            image={drawn.image}
            x={x}
            y={y}
            areSquare
            label={`Image of ${column.name}`}
            hint={
              drawn.isClipped
                ? "Some values here are beyond the scale."
                : "Point at a pixel for its value."
            }
            tools={hasMany && <RowButtons rows={table.length} />}
            describe={result.value && describe}
          />
        )
      }
    </Await>
  );
}

export function Picture(picture: PictureProps) {
  const { file, table, column, settings, onSettings } = picture;
  const { stretch = false } = settings;
  const openWhole = useWhole(file, table);
  const brightness = useAsync(
    (call) => borrow(openWhole(call), (whole) => readBrightness(whole, column, call)),
    [openWhole],
  );
  function basisOf(sample: number | undefined): string {
    if (stretch) return "Each image has its own scale.";
    return sample ? `All have the scale of ${sample} sampled images.` : "All have one scale.";
  }
  return (
    <>
      <div class="picture-controls">
        <Checkbox
          label="Stretch contrast"
          value={stretch}
          onChange={(stretch) => onSettings({ stretch })}
        />
      </div>
      <Await result={brightness}>
        {({ range, sample }) => (
          <Images {...picture} shared={stretch ? undefined : range} basis={basisOf(sample)} />
        )}
      </Await>
    </>
  );
}
