/** A picture or a sound in a few words, without decoding it. */
import type { Meaning } from "deckle";
import { formatBytes } from "../text/format";
import { readHeader, type Size } from "./header";
import { dimensionsOf } from "./pixels";
import { describeSound } from "./sound";
import { fileOf, pathAlone, type Stored } from "./stored";

const formatSize = ({ width, height }: Size) => `${width} × ${height}`;

/** Such as `PNG, 640 × 480, 31 kB`. A decoded picture has a `size`, as it is turned for showing. */
export function describeStored(value: Stored, meaning: Meaning, size?: Size): string {
  if (value === null) return "null";
  const path = pathAlone(value);
  if (path) return `only a path: ${path}`;
  if (meaning.kind !== "image") return describeSound(value);
  if (meaning.shape) return formatSize(dimensionsOf(meaning));
  const bytes = fileOf(value);
  const header = readHeader(bytes);
  const sides = size ?? header?.size;
  return [header?.format, sides && formatSize(sides), formatBytes(bytes.length)]
    .filter(Boolean)
    .join(", ");
}
