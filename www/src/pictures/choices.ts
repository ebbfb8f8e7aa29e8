/** Which pictures suit a table, told from the shapes and names of its columns. */
import type { Column, DeckleFile, Form, Table } from "deckle";
import type { Lane } from "../state/lanes";

import { isNumber } from "../text/dtypes";
import type { Settings } from "./settings";

export interface PictureChoice {
  kind:
    | "scene"
    | "scatter"
    | "image"
    | "keypoints"
    | "heatmap"
    | "line"
    | "episode"
    | "graph"
    | "coco"
    | "aggregate";
  title: string;
  column: Column;
}

export interface PictureProps extends PictureChoice {
  file: DeckleFile;

  table: Table;

  lane?: Lane;
  settings: Settings;
  onSettings(change: Settings): void;
}

export const choiceKey = ({ kind, column }: PictureChoice) =>
  ["line", "coco", "aggregate"].includes(kind) ? kind : `${kind}:${column.name}`;

export const isNumeric = ({ dtype, kind }: Form) =>
  kind !== "categorical" && (isNumber(dtype) || dtype === "bool");

const CHANNELS = [1, 3, 4];
const SMALLEST_IMAGE = 5;

/** Which axes are an image's rows, columns and channels, if the shape is that of images. */
function imageAxes(shape: readonly number[]) {
  const candidates = [
    { rank: 4, y: 1, x: 2, channel: 3 },
    { rank: 4, y: 2, x: 3, channel: 1 },
    { rank: 3, y: 0, x: 1, channel: 2 },
    { rank: 3, y: 1, x: 2, channel: undefined },
  ];
  return candidates.find(
    ({ rank, y, x, channel }) =>
      rank === shape.length &&
      [y, x].every((axis) => (shape[axis] ?? 0) >= SMALLEST_IMAGE) &&
      (channel === undefined || CHANNELS.includes(shape[channel] ?? 0)),
  );
}

/** The shape that a column has as images, which may not be its own, and what its axes are. */
export function imagesOf({ kind, shape, meaning }: Column) {
  if (kind !== "dense") return undefined;
  if (meaning?.kind !== "image" || !meaning.shape) {
    const axes = imageAxes(shape);
    return axes && { ...axes, shape };
  }
  const whole = [shape[0] ?? 0, ...meaning.shape];
  if (whole.length === 3) return { shape: whole, y: 1, x: 2, channel: undefined };
  return meaning.order === "chw"
    ? { shape: whole, y: 2, x: 3, channel: 1 }
    : { shape: whole, y: 1, x: 2, channel: 3 };
}

export const isBoxes = (column: Column) =>
  /bbox_xywh$/.test(column.name) && ((column.items ?? column).shape[1] ?? 0) >= 4;

const TITLES = { scatter: "Scatter", image: "Images", keypoints: "Figures", heatmap: "Heatmap" };

function picturesOf(column: Column): PictureChoice[] {
  const form = column.items ?? column;
  if (!isNumeric(form)) return [];
  const [, width = 0, depth = 0] = form.shape;
  const rank = form.shape.length;
  const isKeypoints =
    /keypoints|joints/.test(column.name) && rank === 3 && depth >= 2 && depth <= 4;
  const suits = {
    keypoints: isKeypoints || isBoxes(column),
    image: !isKeypoints && imagesOf(column),
    scatter: rank === 2 && width >= 2 && form.kind !== "ragged",
    heatmap: !column.items && rank >= 2 && (rank > 2 || width > 1),
  };
  return (Object.keys(suits) as (keyof typeof suits)[])
    .filter((kind) => suits[kind])
    .map((kind) => ({ kind, column, title: `${TITLES[kind]}: ${column.name}` }));
}

/** The pictures of one row that only its layout gives a sense. */
function picturesOfLayout({ layout, columns, mainColumn }: Table): PictureChoice[] {
  const isMain = ({ name }: Column) => Number(name === mainColumn);
  const each = (
    kind: PictureChoice["kind"],
    title: string,
    suits: (items: Form, name: string) => boolean,
  ) =>
    columns
      .filter(
        ({ name, items }) => items?.kind === "dense" && isNumeric(items) && suits(items, name),
      )
      .sort((a, b) => isMain(b) - isMain(a))
      .map((column) => ({ kind, column, title: `${title}: ${column.name}` }));
  switch (layout) {
    case "graphs":
      return each(
        "graph",
        "Graph",
        ({ shape }, name) => /edge_index$/.test(name) && shape[1] === 2,
      );
    case "episodes":
      return each("episode", "Over time", ({ shape }) => shape.length <= 2);
    case "coco":
      return columns
        .slice(0, 1)
        .map((column) => ({ kind: "coco", column, title: "Annotated image" }));
    case "aggregate":
      return columns.slice(0, 1).map((column) => ({ kind: "aggregate", column, title: "Chart" }));
    default:
      return [];
  }
}

const isX = ({ name }: Column) => /^x$/i.test(name);

const isOneNumber = (form: Form) =>
  isNumeric(form) && form.kind === "dense" && (form.shape[1] ?? 1) === 1 && form.shape.length <= 2;

/** A scatter of any two of these columns, each of which has one number for a point. */
function scatterAmong(columns: readonly Column[], title: string): PictureChoice[] {
  const column = columns.find(isX) ?? columns[0];
  return column && columns.length > 1 ? [{ kind: "scatter", column, title }] : [];
}

function scatterMerit(column: Column): number {
  const form = column.items ?? column;
  if (isOneNumber(form)) return isX(column) ? 2 : -1;
  if (/umap|tsne/i.test(column.name)) return 3;
  const isPlace =
    /pos|xyz|coord|point|embed|pca|^obsm\//i.test(column.name) ||
    form.axes?.[1]?.labels?.includes("x");
  return isPlace || (form.shape[1] ?? 0) <= 3 ? 2 : -2;
}

/** How well a picture shows the whole table, and so whether it comes first. */
function merit({ kind, column }: PictureChoice): number {
  if (["graph", "episode", "coco", "aggregate"].includes(kind)) return 8;
  if (kind === "scene" || kind === "image") return 7;
  if (kind === "keypoints") return isBoxes(column) ? 4 : column.name.includes("2d") ? 6 : 5;
  if (kind === "scatter") return scatterMerit(column);
  return kind === "heatmap" ? 1 : 0;
}

/** The pictures on offer, the best first. The line is always of the lane under the cursor. */
export function choicesFor(table: Table, lane?: Lane): PictureChoice[] {
  const { columns } = table;
  // The lists in a record have items of their own, which make no pairs.
  const ofItems = columns.filter(
    ({ items }) => items && isOneNumber(items) && table.layout !== "records",
  );
  const choices = [
    ...picturesOfLayout(table),
    ...columns.flatMap(picturesOf),
    ...scatterAmong(columns.filter(isOneNumber), "Scatter: any two columns"),
    ...scatterAmong(ofItems, "Scatter: items of any two columns"),
  ];
  const positions = columns.find(({ name }) => name === "pos") ?? columns[0];
  if (positions && table.levels.length > 1) {
    choices.push({ kind: "scene", column: positions, title: "Point cloud" });
  }
  const column = lane?.band.column;
  if (column && isNumeric(column.items ?? column) && (column.items?.shape.length ?? 1) <= 2) {
    choices.push({ kind: "line", column, title: `Line: ${lane.title}` });
  }
  return choices.sort((a, b) => merit(b) - merit(a));
}
