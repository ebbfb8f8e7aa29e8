/** From a cell of any image meaning to a bitmap. */
import type { Meaning } from "deckle";
import { formatCount } from "../text/format";
import { readHeader, type Size } from "./header";
import { dimensionsOf, toPixels } from "./pixels";
import { numbersOf, requireFile, type Stored } from "./stored";

/** A decoded pixel takes four bytes, however small the file is. */
const MOST_PIXELS = 64_000_000;
const LONGEST_SVG_SIDE = 2048;

/** A bitmap, which its user closes, with the size that the picture has in the file. */
export type Picture = ImageBitmap & { original: Size };

interface Options {
  /** A larger picture is scaled down to this many pixels. A smaller one stays as it is. */
  longestSide?: number;
  signal?: AbortSignal;
}

function checkSize({ width, height }: Size): void {
  if (width * height <= MOST_PIXELS) return;
  const size = `${formatCount(width)} × ${formatCount(height)} pixels`;
  throw new Error(`The picture has ${size}. Up to ${formatCount(MOST_PIXELS)} are decoded.`);
}

function fitted({ width, height }: Size, longestSide: number): Size {
  const scale = Math.min(1, longestSide / Math.max(width, height));
  const scaled = (side: number) => Math.max(1, Math.round(side * scale));
  return { width: scaled(width), height: scaled(height) };
}

async function shrink(whole: ImageBitmap, longestSide: number): Promise<Picture> {
  const original = { width: whole.width, height: whole.height };
  if (Math.max(whole.width, whole.height) <= longestSide) return Object.assign(whole, { original });
  const { width: resizeWidth, height: resizeHeight } = fitted(original, longestSide);
  try {
    const options = { resizeWidth, resizeHeight, resizeQuality: "medium" } as const;
    return Object.assign(await createImageBitmap(whole, options), { original });
  } finally {
    whole.close();
  }
}

/** As the source of an image, an SVG runs no script and fetches nothing. */
async function drawSvg(bytes: Uint8Array, longestSide: number): Promise<Picture> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new TextDecoder().decode(bytes))}`;
  await image.decode();
  const original = { width: image.naturalWidth || 300, height: image.naturalHeight || 150 };
  const { width, height } = fitted(original, Math.min(longestSide, LONGEST_SVG_SIDE));
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  return Object.assign(canvas.transferToImageBitmap(), { original });
}

async function decodeFile(bytes: Uint8Array<ArrayBuffer>, longestSide: number): Promise<Picture> {
  const { format, size } = readHeader(bytes) ?? {};
  if (!format) throw new Error("The bytes are not a PNG, JPEG, GIF, WebP, AVIF, BMP or SVG file.");
  const refusal = `The browser cannot decode this ${format} picture.`;
  if (size) checkSize(size);
  else if (format !== "SVG") throw new Error(refusal);
  try {
    if (!size) return await drawSvg(bytes, longestSide);
    return await shrink(await createImageBitmap(new Blob([bytes])), longestSide);
  } catch (cause) {
    throw new Error(refusal, { cause });
  }
}

async function decode(value: Stored, meaning: Meaning, longestSide: number): Promise<Picture> {
  if (meaning.kind !== "image" || !meaning.shape || value === null) {
    return decodeFile(requireFile(value, "picture"), longestSide);
  }
  checkSize(dimensionsOf(meaning));
  return shrink(await createImageBitmap(toPixels(numbersOf(value), meaning)), longestSide);
}

/** Rejects, with a message for the user, if the cell has no picture that can be decoded. */
export async function decodePicture(
  value: Stored,
  meaning: Meaning,
  { longestSide = Infinity, signal }: Options = {},
): Promise<Picture> {
  signal?.throwIfAborted();
  const picture = await decode(value, meaning, longestSide);
  if (signal?.aborted) picture.close();
  signal?.throwIfAborted();
  return picture;
}
