/** Where a file or a folder comes from. */
import type { Input, OpenOptions, TextOptions } from "deckle";
import { type Address, hubPlaceOf, unescaped } from "./hub";

export interface Origin {
  name: string;
  input: Input;
  /** Set for a URL that the user gave, as against one that is served beside the page. */
  remote?: boolean;
  /** Set for a file that the command line serves. */
  served?: boolean;
  /** Set for a folder that is served beside the page, with a listing. */
  isListed?: boolean;
  /** How it is to be read, if that was said. */
  text?: TextOptions;
  headers?: OpenOptions["headers"];
  /** These two come only from a host's code. */
  token?: string;
  hub?: string;
}

/** A file in a viewer's list. The object is its identity, since names repeat. */
export interface Source extends Origin {
  /** Which of the files of that name it is, from 1. */
  copy: number;
}

export const titleOf = ({ name, copy }: Source) => (copy > 1 ? `${name} (${copy})` : name);

const isAddress = (input: Input): input is Address =>
  input instanceof URL || typeof input === "string";

export const urlOf = ({ input }: Origin) => (isAddress(input) ? `${input}` : undefined);

/** The options for a file that is opened afresh, as against one in a link. */
export const usualText = (source: Source): TextOptions => ({ dates: true, ...source.text });

export const besidePage = (name: string, url: string): Origin => ({
  name,
  input: new URL(url, document.baseURI),
});

/** The name of the folder that these files were chosen with, if they were. */
const folderOf = (files: ArrayLike<unknown>) =>
  (files[0] as Partial<File> | undefined)?.webkitRelativePath?.split("/")[0];

/** Whether an input is files that were given one by one, which have no folder of their own. */
export const isFileList = (input: Input) =>
  (Array.isArray(input) || input instanceof FileList) && !folderOf(input);

/** Whether it is known to be a folder or a list before it is opened. */
export const isManyFiles = ({ input, isListed }: Origin) =>
  Boolean(isListed) ||
  Array.isArray(input) ||
  input instanceof FileList ||
  ["kind", "isDirectory", "files"].some((member) => member in Object(input));

function nameOf(input: Input, hub: string | undefined): string | undefined {
  const lastOf = (path: string) => path.split("/").findLast(Boolean);
  const place = hubPlaceOf(input, hub);
  if (place) return lastOf(place.path) ?? lastOf(place.repository);
  if (input instanceof URL) {
    return unescaped((input.protocol.startsWith("http") && lastOf(input.pathname)) || input.host);
  }
  if (Array.isArray(input) || input instanceof FileList) return folderOf(input);
  const { name, url = "" } = Object(input);
  return name ?? lastOf(`${url}`.replace(/[?#].*/s, ""));
}

/** What the user or a host page gave, with the options that it is to be opened with. */
export function originOf(input: Input, options: OpenOptions = {}): Origin {
  const { name, headers, token, hub, ...text } = options;
  const remote = isAddress(input) || "url" in Object(input);
  return { name: name ?? (nameOf(input, hub) || "data"), input, remote, headers, token, hub, text };
}
