/** A picture's format and size, told from its header so that nothing has to be decoded. */
import { spells, unlessCutShort, viewOf } from "./stored";

export interface Size {
  width: number;
  height: number;
}

/** An SVG has no pixels to count, and the browsers that decode TIFF are too few to measure it. */
interface PictureHeader {
  format: string;
  size?: Size;
}

const SEARCHED_BYTES = 4096;
const sized = (width: number, height: number): Size => ({ width, height });

function jpegSize(view: DataView): Size | undefined {
  const isFrame = (marker: number) => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
  const hasLength = (marker: number) => marker >= 0xc0 && (marker < 0xd0 || marker > 0xd9);
  for (let at = 2; ; ) {
    const marker = view.getUint8(at + 1);
    // Decoders skip padding and stray bytes between segments.
    if (view.getUint8(at) !== 0xff || marker === 0xff || !hasLength(marker)) at++;
    else if (isFrame(marker)) return sized(view.getUint16(at + 7), view.getUint16(at + 5));
    else at += 2 + view.getUint16(at + 2);
  }
}

function webpSize(view: DataView, bytes: Uint8Array): Size {
  const bits = (at: number, skipped: number, count: number) =>
    (view.getUint32(at, true) >>> skipped) % 2 ** count;
  if (spells(bytes, 12, "VP8X")) return sized(bits(24, 0, 24) + 1, bits(26, 8, 24) + 1);
  if (spells(bytes, 12, "VP8L")) return sized(bits(21, 0, 14) + 1, bits(21, 14, 14) + 1);
  return sized(bits(26, 0, 14), bits(26, 16, 14));
}

function bmpSize(view: DataView): Size {
  const hasShortHeader = view.getUint32(14, true) === 12;
  if (hasShortHeader) return sized(view.getUint16(18, true), view.getUint16(20, true));
  return sized(view.getUint32(18, true), Math.abs(view.getInt32(22, true)));
}

/** The largest extent that it declares, since it may hold tiles and thumbnails too. */
function avifSize(view: DataView, bytes: Uint8Array): Size | undefined {
  const extents = [...bytes.subarray(0, SEARCHED_BYTES).keys()]
    .filter((at) => spells(bytes, at, "ispe"))
    .map((at) => sized(view.getUint32(at + 8), view.getUint32(at + 12)));
  return extents.sort((a, b) => b.width * b.height - a.width * a.height)[0];
}

const pngSize = (view: DataView) => sized(view.getUint32(16), view.getUint32(20));
const gifSize = (view: DataView) => sized(view.getUint16(6, true), view.getUint16(8, true));

const FORMATS = [
  { format: "PNG", at: 0, mark: "\x89PNG", measure: pngSize },
  { format: "JPEG", at: 0, mark: "\xff\xd8\xff", measure: jpegSize },
  { format: "GIF", at: 0, mark: "GIF8", measure: gifSize },
  { format: "WebP", at: 8, mark: "WEBP", measure: webpSize },
  { format: "BMP", at: 0, mark: "BM", measure: bmpSize },
  { format: "AVIF", at: 4, mark: "ftypavi", measure: avifSize },
  { format: "HEIF", at: 4, mark: "ftyphei", measure: avifSize },
  { format: "TIFF", at: 0, mark: "II*\0" },
  { format: "TIFF", at: 0, mark: "MM\0*" },
];

/** Gives `undefined` for bytes of no known format, and no size for a header that is cut short. */
export function readHeader(bytes: Uint8Array): PictureHeader | undefined {
  const known = FORMATS.find(({ at, mark }) => spells(bytes, at, mark));
  if (!known) {
    const start = new TextDecoder().decode(bytes.subarray(0, SEARCHED_BYTES));
    return /^\s*</.test(start) && /<svg[\s>]/.test(start) ? { format: "SVG" } : undefined;
  }
  return {
    format: known.format,
    size: unlessCutShort(() => known.measure?.(viewOf(bytes), bytes)),
  };
}
