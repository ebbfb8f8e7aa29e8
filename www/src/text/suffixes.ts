/** What a file's name says of its content. */
import { formats } from "deckle";

const PACKED = /\.(gz|zst|zip)$/i;

export const isPackedName = (name: string) => PACKED.test(name);

/** The name without the suffix of an archive or a compression around the file. */
export const unpackedName = (name: string) => name.replace(PACKED, "");

/** In lower case, without the dot, and without that of an archive or a compression around it. */
export function suffixOf(name: string): string {
  const bare = unpackedName(name.replace(/[/\\]+$/, ""));
  return /[^/\\]\.([^./\\]*)$/.exec(bare)?.[1]?.toLowerCase() ?? "";
}

export const isTextSuffix = (suffix: string) =>
  Object.values(formats).some(
    ({ isText, keptSuffixes }) => isText && keptSuffixes.includes(suffix),
  );

export const isJsonSuffix = (suffix: string) =>
  [formats.json, formats.jsonl].some(({ suffixes }) => suffixes.includes(suffix));
