/** The numbers of a picture as its pixels. */
import type { Meaning } from "deckle";
import { formatCount } from "../text/format";

type ImageMeaning = Extract<Meaning, { kind: "image" }>;

export function dimensionsOf({ shape = [], order }: ImageMeaning) {
  const isPlanar = order === "chw" && shape.length === 3;
  const [height = 0, width = 0, channels = 1] = isPlanar ? [...shape.slice(1), shape[0]] : shape;
  return { width, height, channels, isPlanar };
}

/** The values of black and white: those of bytes, or 0 and 1, if they fit, or else the extremes. */
function levelsOf(numbers: ArrayLike<number>): [number, number] {
  if (numbers instanceof Uint8Array) return [0, 255];
  let [least, greatest] = [Infinity, -Infinity];
  for (let k = 0; k < numbers.length; k++) {
    const value = numbers[k] ?? NaN;
    if (!Number.isFinite(value)) continue;
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
  }
  if (least < 0 || greatest > 255) return [least, greatest];
  return [0, greatest <= 1 ? 1 : 255];
}

export function toPixels(numbers: ArrayLike<number>, meaning: ImageMeaning): ImageData {
  const { width, height, channels, isPlanar } = dimensionsOf(meaning);
  const area = width * height;
  if (!area || numbers.length !== area * channels) {
    const shape = meaning.shape?.join(" × ");
    throw new Error(`${formatCount(numbers.length)} numbers do not make a picture of ${shape}.`);
  }
  const [black, white] = levelsOf(numbers);
  const level = (pixel: number, channel: number) => {
    const value = numbers[isPlanar ? channel * area + pixel : pixel * channels + channel] ?? NaN;
    return (255 * (value - black)) / (white - black);
  };
  const image = new ImageData(width, height);
  for (let pixel = 0; pixel < area; pixel++) {
    for (let colour = 0; colour < 3; colour++) {
      image.data[4 * pixel + colour] = level(pixel, channels < 3 ? 0 : colour);
    }
    image.data[4 * pixel + 3] = channels === 4 ? level(pixel, 3) : 255;
  }
  return image;
}
