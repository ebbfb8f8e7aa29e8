/** From a cell of a sound, which is a file or samples, to something that can be played. */
import { formatBytes, formatCount, formatRough, plural } from "../text/format";
import { isRecord } from "../text/values";
import { readSoundHeader } from "./sound-header";
import { fileOf, numbersOf, requireFile, type Stored } from "./stored";

/** A decoded sample takes four bytes, however small the file is. */
const MOST_SAMPLES = 100_000_000;
/** For a file whose header does not tell its length. */
const MOST_BYTES = 16_000_000;
const MOST_CHANNELS = 8;
/** The rates at which every browser decodes and plays. */
const RATES = { least: 8000, usual: 44_100, greatest: 96_000 };
/** For samples that come without their rate. */
export const ASSUMED_RATE = 16_000;

export interface Sound {
  buffer: AudioBuffer;
  /** The samples in a second, which is the buffer's own rate unless browsers refuse that. */
  rate: number;
}

/** Nested samples have their channels on the shorter axis. */
function channelsOf(array: Stored): ArrayLike<number>[] {
  const numbers = numbersOf(array);
  if (!Array.isArray(array) || !Array.isArray(array[0])) return [numbers];
  if (array.length <= array[0].length) return array.map(numbersOf);
  const count = array[0].length;
  const all = Float32Array.from(numbers);
  return array[0].map((_, channel) => all.filter((_, k) => k % count === channel));
}

/** The samples in a cell, or `undefined` if it holds a file. */
export function samplesOf(value: Stored) {
  if (value instanceof Uint8Array || typeof value === "string") return undefined;
  if (!isRecord(value)) return { channels: channelsOf(value), rate: undefined };
  if (!value.array) return undefined;
  return { channels: channelsOf(value.array), rate: Number(value.sampling_rate) || undefined };
}

export const formatSeconds = (seconds: number) => `${formatRough(seconds, 3)} s`;

/** Such as `WAV, 1.5 s, 16,000 Hz`. */
export function describeSound(value: Stored): string {
  const timed = (frames: number, rate: number) =>
    `${formatSeconds(frames / rate)}, ${formatCount(rate)} Hz`;
  const samples = samplesOf(value);
  if (samples) {
    const frames = samples.channels[0]?.length ?? 0;
    return samples.rate ? timed(frames, samples.rate) : plural(frames, "sample");
  }
  const bytes = fileOf(value);
  const { format, extent } = readSoundHeader(bytes) ?? {};
  const size = extent ? timed(extent.frames, extent.rate) : formatBytes(bytes.length);
  return format ? `${format}, ${size}` : size;
}

const playable = (rate: number) => Math.min(Math.max(rate, RATES.least), RATES.greatest);

function checkLength(samples: number): void {
  if (samples <= MOST_SAMPLES) return;
  const count = formatCount(Math.round(samples));
  throw new Error(
    `The sound has ${count} samples. Up to ${formatCount(MOST_SAMPLES)} are decoded.`,
  );
}

export function peakOf(samples: ArrayLike<number>): number {
  let peak = 0;
  for (let k = 0; k < samples.length; k++) {
    const size = Math.abs(samples[k] ?? 0);
    if (size > peak && size < Infinity) peak = size;
  }
  return peak;
}

/** Samples beyond ±1, as integers are, are scaled so that the loudest fits. */
function fromSamples(channels: ArrayLike<number>[], rate: number): Sound {
  const length = channels[0]?.length ?? 0;
  if (!length) throw new Error("The sound has no samples.");
  if (channels.length > MOST_CHANNELS) {
    throw new Error(
      `The sound has ${channels.length} channels. Up to ${MOST_CHANNELS} are played.`,
    );
  }
  checkLength(length * channels.length);
  const numberOfChannels = channels.length;
  const buffer = new AudioBuffer({ length, numberOfChannels, sampleRate: playable(rate) });
  const peak = Math.max(1, ...channels.map(peakOf));
  const scaled = (sample: number) => (Number.isFinite(sample) ? sample / peak : 0);
  for (const [k, samples] of channels.entries()) {
    buffer.copyToChannel(Float32Array.from(samples, scaled), k);
  }
  return { buffer, rate };
}

async function fromFile(bytes: Uint8Array): Promise<Sound> {
  const { format, extent } = readSoundHeader(bytes) ?? {};
  const rate = playable(extent?.rate ?? RATES.usual);
  if (extent) checkLength((extent.frames / extent.rate) * rate * extent.channels);
  else if (bytes.length > MOST_BYTES) {
    const size = formatBytes(bytes.length);
    throw new Error(`The sound takes ${size}. Up to ${formatBytes(MOST_BYTES)} are decoded.`);
  }
  try {
    const decoder = new OfflineAudioContext(1, 1, rate);
    return { buffer: await decoder.decodeAudioData(bytes.slice().buffer), rate };
  } catch (cause) {
    throw new Error(`The browser cannot decode this ${format ? `${format} ` : ""}sound.`, {
      cause,
    });
  }
}

/** Rejects, with a message for the user, if the cell has no sound that can be decoded. */
export async function decodeSound(value: Stored): Promise<Sound> {
  const samples = samplesOf(value);
  if (samples) return fromSamples(samples.channels, samples.rate ?? ASSUMED_RATE);
  return fromFile(requireFile(value, "sound"));
}
