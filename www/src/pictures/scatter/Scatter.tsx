import type { CallOptions } from "deckle";
import { useEffect, useMemo } from "preact/hooks";
import { type Run, rowsIn } from "../../state/rows";
import { useStore } from "../../state/store";
import { borrow } from "../../state/tables";
import { plural } from "../../text/format";
import { Checkbox } from "../../ui/controls";
import { Await } from "../../ui/Pane";
import { useAsync } from "../../ui/useAsync";
import type { PictureProps } from "../choices";
import { RAMP } from "../colours";
import { ColourBar, Legend } from "../plot/Legend";
import { useWhole } from "../whole";
import { AxisPickers, ColourPicker } from "./Controls";
import { Flat } from "./Flat";
import { describeCounts, type Layer, readLayer, type ViewProps } from "./layers";
import { ownerOf, selectOwner } from "./owners";
import { planOf, usualStretch } from "./plan";
import { type Points, pointsOf } from "./points";
import { readSeries, type SeriesList } from "./series";

/** Only three dimensions need WebGL, and its library. */
function LoadedCloud(props: ViewProps & { hasAxes: boolean }) {
  const module = useAsync(() => import("./Cloud"), []);
  return <Await result={module}>{({ Cloud }) => <Cloud {...props} />}</Await>;
}

function legendOf({ colouring, paint: { ramp, missing, labels } }: Layer) {
  if (ramp)
    return (
      <ColourBar title={colouring.caption} ends={ramp.ends} colours={RAMP} missing={missing} />
    );
  return labels ? <Legend swatches={[...labels.values()]} /> : null;
}

/** The points of the marked rows, or of all those shown, in the likeness of the context. */
async function readFocus(
  picture: PictureProps,
  runs: readonly Run[],
  context: Layer,
  call: CallOptions,
) {
  const rows = rowsIn(picture.table, runs, call);
  const points = await borrow(rows, (picked) => pointsOf(picture, picked, call));
  const axes = context.coordinates.map(({ series }) => series);
  return readLayer(points, axes, context.colouring, context.paint, call).finally(() =>
    points.table.close(),
  );
}

/** The points of the whole table, which has this many rows. */
interface Loaded {
  points: Points;
  list: SeriesList;
  rows: number;
}

function Scatter({ points, list, rows, ...picture }: PictureProps & Loaded) {
  const store = useStore();
  const { table, kind, column, settings, onSettings } = picture;

  const { axes, colouring, others } = useMemo(
    () => planOf(picture, points.table, list),
    [list, settings],
  );
  const context = useAsync(
    (call) => readLayer(points, axes, colouring, undefined, call),
    [points, JSON.stringify(axes.map(({ key }) => key)), colouring.key],
  );
  const runs = store.marked.value;
  const focus = useAsync(
    async (call) => {
      if (!context.value || (!runs.length && table.length === rows)) return undefined;
      return { of: context.value, layer: await readFocus(picture, runs, context.value, call) };
    },
    [table, runs, context.value],
  );
  const isStretched = settings.stretch ?? (context.latest ? usualStretch(context.latest) : false);

  /** A filter reaches the table's own columns, and their items if the points are items. */
  const canFilter = (layer: Layer) =>
    kind === "scatter" &&
    layer.coordinates.every(({ series: { band } }) =>
      band.isSize
        ? !column.items
        : table.columns.some(
            ({ name, items }) => name === band.column.name && !items === !column.items,
          ),
    );

  function draw(layer: Layer) {
    const lit = focus.latest?.of === layer ? focus.latest.layer : undefined;
    const highlighted = lit && `${plural(lit.drawn, "point")} highlighted`;
    const owner = ownerOf(picture) ?? "row";
    const view: ViewProps = {
      context: layer,
      focus: lit,
      isStretched,
      owner,
      note: describeCounts(layer),
      hint: focus.error ?? (lit ? `${highlighted}.` : `Click one to select its ${owner}.`),
      legend: legendOf(layer),
      label: `${plural(layer.drawn, "point")} coloured by ${layer.colouring.caption}${lit ? `, ${highlighted}` : ""}`,
      onPick: (hit) => selectOwner(store, picture, hit?.layer.owners[hit.point]),
      onFilter: canFilter(layer)
        ? (test) => store.addFilter(column.items ? `any(${test})` : test)
        : undefined,
    };
    return layer.coordinates.length === 2 ? (
      <Flat {...view} />
    ) : (
      <LoadedCloud {...view} hasAxes={kind === "scatter"} />
    );
  }

  return (
    <>
      <div class="picture-controls inline-fields">
        {kind === "scatter" && <AxisPickers list={list} axes={axes} onSettings={onSettings} />}
        <ColourPicker list={list} others={others} chosen={colouring} onSettings={onSettings} />
        {kind === "scatter" && (
          <Checkbox
            label="Stretch"
            value={isStretched}
            onChange={(stretch) => onSettings({ stretch })}
          />
        )}
      </div>
      <Await result={context} keep>
        {draw}
      </Await>
    </>
  );
}

/** Every row of the file's table as points, with the rows shown or selected standing out. */
export function Picture(picture: PictureProps) {
  const { file, table, kind } = picture;
  const openWhole = useWhole(file, table);
  const result = useAsync(
    (call) =>
      borrow(openWhole(call), async (whole): Promise<Loaded> => {
        const points = await pointsOf(picture, whole, call);
        return { points, list: await readSeries(points.table, call), rows: whole.length };
      }),
    [openWhole],
  );
  useEffect(() => () => void result.latest?.points.table.close(), [result.latest]);

  // A scene keeps its camera while the user walks between levels.
  return (
    <Await result={result} keep={kind === "scene"}>
      {(loaded) => <Scatter {...picture} {...loaded} />}
    </Await>
  );
}
