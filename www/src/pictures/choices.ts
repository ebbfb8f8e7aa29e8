/** Which pictures suit a table, told from the shapes and names of its columns. */
import type { Column, DeckleFile, Form, Table } from "deckle";
import type { Lane } from "../state/lanes";
import { levelsOf } from "../state/levels";
import { isNumber } from "../text/dtypes";

export interface Choice {
  kind: "scene" | "scatter" | "image" | "keypoints" | "heatmap" | "line";
  title: string;
  column: Column;
}

export interface PictureProps extends Choice {
  file: DeckleFile;
  table: Table;
  lane?: Lane;
}

export const choiceKey = ({ kind, column }: Choice) =>
  kind === "line" ? kind : `${kind}:${column.name}`;

const isNumeric = ({ dtype, kind }: Form) =>
  kind !== "categorical" && (isNumber(dtype) || dtype === "bool");

const CHANNELS = [1, 3, 4];
const SMALLEST_IMAGE = 5;

/** Which axes are an image's rows, columns and channels, if the shape is that of images. */
export function imageAxes(shape: readonly number[]) {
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

export const isBoxes = (column: Column) =>
  /bbox_xywh$/.test(column.name) && ((column.items ?? column).shape[1] ?? 0) >= 4;

function kindsOf(column: Column): Choice["kind"][] {
  const form = column.items ?? column;
  if (!isNumeric(form)) return [];
  const [, width = 0, depth = 0] = form.shape;
  const rank = form.shape.length;
  const isKeypoints =
    /keypoints|joints/.test(column.name) && rank === 3 && depth >= 2 && depth <= 4;
  const suits = {
    keypoints: isKeypoints || isBoxes(column),
    image: !column.items && !isKeypoints && form.kind === "dense" && imageAxes(form.shape),
    scatter:
      (rank === 2 && width >= 2 && form.kind === "dense") ||
      (rank === 1 && /^x$/i.test(column.name)),
    heatmap: !column.items && rank >= 2 && (rank > 2 || width > 1),
  };
  return (Object.keys(suits) as (keyof typeof suits)[]).filter((kind) => suits[kind]);
}

/** How well a picture shows the whole table, and so whether it comes first. */
function merit({ kind, column }: Choice): number {
  const { shape, axes } = column.items ?? column;
  const isPlace =
    /pos|xyz|coord|point|embed|umap|tsne|pca|^x$/i.test(column.name) ||
    axes?.[1]?.labels?.includes("x");
  if (kind === "scene" || kind === "image") return 6;
  if (kind === "keypoints") return isBoxes(column) ? 3 : column.name.includes("2d") ? 5 : 4;
  if (kind === "scatter") return isPlace || (shape[1] ?? 0) <= 3 ? 2 : -1;
  return kind === "heatmap" ? 1 : 0;
}

const TITLES = { scatter: "Scatter", image: "Images", keypoints: "Figures", heatmap: "Heatmap" };

/** The pictures on offer, the best first. The line is always of the lane under the cursor. */
export function choicesFor(file: DeckleFile, table: Table, lane?: Lane): Choice[] {
  const choices = table.columns.flatMap((column) =>
    kindsOf(column).map((kind) => ({
      kind,
      column,
      title: `${TITLES[kind as keyof typeof TITLES]}: ${column.name}`,
    })),
  );
  const positions = table.columns.find(({ name }) => name === "pos") ?? table.columns[0];
  if (positions && levelsOf(file, table).length > 1) {
    choices.push({ kind: "scene", column: positions, title: "Point cloud" });
  }
  const column = lane?.band.column;
  if (column && isNumeric(column.items ?? column) && (column.items?.shape.length ?? 1) <= 2) {
    choices.push({ kind: "line", column, title: `Line: ${lane.title}` });
  }
  return choices.sort((a, b) => merit(b) - merit(a));
}
