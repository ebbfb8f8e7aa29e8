import type { Band, Lanes } from "../state/lanes";
import { isFloat, isTime } from "../text/dtypes";

/** A digit's width, rounded up as it is where text is fitted to whole pixels. */
export const CHARACTER = 8;
const PADDING = 20;
export const NARROWEST = 48;
/** With no more lanes than this, there is room for longer previews. */
const FEW_LANES = 4;

interface Placed {
  band: Band;
  left: number;
  /** The width of each of its lanes. */
  width: number;
}

/** One lane of a band, with its own left edge. */
export interface PlacedLane extends Placed {
  offset: number;
}

/** Room for the header and for any number of the column's type. */
export function usualWidth(lanes: Lanes, band: Band): number {
  const { dtype, kind } = band.column;
  if (band.media) return 230;
  if (kind === "ragged" || kind === "record") return lanes.count <= FEW_LANES ? 380 : 230;
  let characters = 8;
  if (isFloat(dtype) && kind !== "sparse") characters = /16/.test(dtype) ? 9 : 11;
  if (dtype === "float64" && band.count > 1) characters = 19;
  if (isTime(dtype)) characters = 19;
  const { title } = lanes.lane(band, band.count - 1);
  return Math.ceil(Math.max(characters, Math.min(title.length + 1, 28)) * CHARACTER + PADDING);
}

export const widthOfText = (characters: number) =>
  Math.ceil(Math.min(characters * CHARACTER + PADDING, 420));

export function placeBands(lanes: Lanes, widthOf: (band: Band) => number) {
  let total = 0;
  const placed = lanes.bands.map((band): Placed => {
    const place = { band, left: total, width: widthOf(band) };
    total += place.width * band.count;
    return place;
  });
  return { placed, total };
}

/** The lanes that overlap `[from, to)`. */
export function lanesBetween(placed: readonly Placed[], from: number, to: number): PlacedLane[] {
  return placed.flatMap(({ band, left, width }) => {
    const start = Math.max(0, Math.floor((from - left) / width));
    const stop = Math.min(band.count, Math.ceil((to - left) / width));
    return Array.from({ length: Math.max(0, stop - start) }, (_, k) => ({
      band,
      offset: start + k,
      left: left + (start + k) * width,
      width,
    }));
  });
}
