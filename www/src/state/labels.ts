import type { Table } from "deckle";
import { isFloat } from "../text/dtypes";
import { type Lane, Lanes } from "./lanes";

/** More components than this are a vector, such as a cell's genes, and not a few values side by side. */
export const FEW_COMPONENTS = 16;

function labelLikeness({ title, band: { column, plane, isSize } }: Lane): number {
  if (isSize || isFloat(column.dtype)) return 0;
  if (column.meaning?.kind === "class") return 8;
  const named = /label|class|target|type|categor|^y$/i.test(title) ? 4 : 0;
  if (column.kind === "categorical" || column.dtype === "bool") return named + 3;
  return named + (plane ? 1 : 2);
}

/** The lanes with one value for each row, the likeliest labels first. */
export function keyLanes(table: Table): Lane[] {
  const lanes = new Lanes(table);
  return lanes.bands
    .filter(({ column, count }) => column.dtype !== "object" && count <= FEW_COMPONENTS)
    .flatMap((band) => lanes.of(band))
    .sort((a, b) => labelLikeness(b) - labelLikeness(a));
}

export const looksLikeLabel = (lane: Lane) => labelLikeness(lane) > 2;
