/** A sound's format and length, told from its header so that nothing has to be decoded. */
import { spells, unlessCutShort, viewOf } from "./stored";

interface Extent {
  /** The samples in each channel. */
  frames: number;
  rate: number;
  channels: number;
}

const WAV_UNCOMPRESSED = [1, 3, 6, 7, 0xfffe];
const OPUS_RATE = 48_000;

function wavExtent(view: DataView, bytes: Uint8Array): Extent | undefined {
  let format: number | undefined;
  for (let at = 12; ; ) {
    const [size, body] = [view.getUint32(at + 4, true), at + 8];
    if (spells(bytes, at, "fmt ")) format = body;
    if (spells(bytes, at, "data")) {
      if (!format || !WAV_UNCOMPRESSED.includes(view.getUint16(format, true))) return undefined;
      // A file that was streamed claims more than it has.
      const stored = Math.min(size, bytes.length - body);
      return {
        frames: Math.floor(stored / view.getUint16(format + 12, true)),
        rate: view.getUint32(format + 4, true),
        channels: view.getUint16(format + 2, true),
      };
    }
    at = body + size + (size % 2);
  }
}

function flacExtent(view: DataView): Extent {
  const packed = view.getBigUint64(18);
  const bits = (skipped: bigint, count: number) => Number(BigInt.asUintN(count, packed >> skipped));
  return { frames: bits(0n, 36), rate: bits(44n, 20), channels: bits(41n, 3) + 1 };
}

/** The first page names the codec, and the last counts the samples. */
function oggExtent(view: DataView, bytes: Uint8Array): Extent | undefined {
  const packet = 27 + view.getUint8(26);
  const last = bytes.findLastIndex((byte, at) => byte === 0x4f && spells(bytes, at, "OggS\0"));
  const position = Number(view.getBigInt64(last + 6, true));
  if (spells(bytes, packet, "OpusHead")) {
    const frames = position - view.getUint16(packet + 10, true);
    return { frames, rate: OPUS_RATE, channels: view.getUint8(packet + 9) };
  }
  if (!spells(bytes, packet, "\x01vorbis")) return undefined;
  const rate = view.getUint32(packet + 12, true);
  return { frames: position, rate, channels: view.getUint8(packet + 11) };
}

const FORMATS = [
  { format: "WAV", at: 8, mark: "WAVE", measure: wavExtent },
  { format: "FLAC", at: 0, mark: "fLaC", measure: flacExtent },
  { format: "Ogg", at: 0, mark: "OggS", measure: oggExtent },
  { format: "MP4", at: 4, mark: "ftyp" },
  ...["ID3", "\xff\xfb", "\xff\xf3", "\xff\xe3"].map((mark) => ({ format: "MP3", at: 0, mark })),
];

export function readSoundHeader(bytes: Uint8Array) {
  const known = FORMATS.find(({ at, mark }) => spells(bytes, at, mark));
  if (!known) return undefined;
  const extent =
    "measure" in known ? unlessCutShort(() => known.measure?.(viewOf(bytes), bytes)) : undefined;
  const isSane = extent && Object.values(extent).every((own) => own > 0 && own < Infinity);
  return { format: known.format, extent: isSane ? extent : undefined };
}
