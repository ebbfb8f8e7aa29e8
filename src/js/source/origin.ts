// What `open` is given, as plain data.
import { DeckleError } from "../error.js";
import { droppedFiles } from "./directory.js";
import type { HubDataset } from "./hub.js";
import { HUB, hubPlace } from "./hub-address.js";
import { checkedReader, type RangeReader } from "./reader.js";
import type { Address } from "./url.js";

/** One file. A string is a URL or an `hf://` address; in Node, one with no scheme is a path. */
export type FileInput = Blob | ArrayBufferLike | ArrayBufferView | URL | string | RangeReader;

/** A `FileSystemDirectoryHandle`, or the `FileSystemDirectoryEntry` of a dropped folder. */
export type FolderInput = { readonly kind: "directory" } | { readonly isDirectory: boolean };

/** A folder on a server, with the path of each file below it, such as `data/train.parquet`. */
export interface ListedFolder {
  readonly url: string | URL;
  readonly files: readonly string[];
}

/** What `open` reads: a file, a folder, or files in their order, such as a `FileList`. */
export type Input = FileInput | FolderInput | ListedFolder | ArrayLike<FileInput>;

/** The options of `open` that say how to reach a URL. */
export interface Access {
  headers?: Record<string, string>;
  token?: string;
  hub?: string;
}

/** All but a reader's function can be sent to a worker. A name may have folders before it. */
export type FileOrigin = { name?: string } & (
  | { bytes: Uint8Array }
  | { blob: Blob }
  | RangeReader
  | Address
  | HubDataset
);

export type ListedOrigin = Address & { name: string; keys: string[] };

export type Origin =
  | FileOrigin
  | ListedOrigin
  | { name: string; handle: FileSystemDirectoryHandle }
  | { name?: string; files: FileOrigin[]; isFolder: boolean };

/** Only a dropped folder takes a wait. */
export function toOrigin(
  input: Input,
  access: Access,
  signal?: AbortSignal,
): Origin | Promise<Origin> {
  if (tagOf(input) === "FileSystemDirectoryHandle") {
    const handle = input as FileSystemDirectoryHandle;
    return { name: handle.name, handle };
  }
  if ((input as FileSystemEntry | undefined)?.isDirectory) {
    return droppedFiles(input as FileSystemEntry, signal).then((files) => ({
      files,
      isFolder: true,
    }));
  }
  if (isListedFolder(input)) return toListedOrigin(input, access);
  if (!isList(input)) return toFileOrigin(input as FileInput, access);
  const inputs = listed(input);
  const paths = inputs.map((file) => (file as File | undefined)?.webkitRelativePath);
  const isFolder = paths.every(Boolean);
  const origin = (file: FileInput, at: number) => ({
    ...toFileOrigin(file, access),
    ...(isFolder && { name: paths[at] }),
  });
  return { files: inputs.map(origin), isFolder };
}

function isListedFolder(input: Input): input is ListedFolder {
  return tagOf(input) === "Object" && "url" in (input as object) && "files" in (input as object);
}

function toListedOrigin({ url, files }: ListedFolder, access: Access): ListedOrigin {
  const address = toRemote(String(url), access);
  const isKey = (key: unknown) => typeof key === "string" && !key.includes("\0");
  if (
    "url" in address &&
    /^https?:/.test(address.url) &&
    Array.isArray(files) &&
    files.every(isKey)
  ) {
    const name = lastName(new URL(address.url).pathname.replace(/\/$/, ""));
    return { ...address, name, keys: [...files] };
  }
  const message = "{ url, files } takes a folder's HTTP address and an array of paths below it.";
  throw new DeckleError("argument", message);
}

export function isList(input: Input): input is ArrayLike<FileInput> {
  return Array.isArray(input) || tagOf(input) === "FileList";
}

export function listed(inputs: ArrayLike<FileInput>): FileInput[] {
  if (inputs.length > 0) return Array.from(inputs);
  throw new DeckleError("argument", "The list of files to open is empty.");
}

export function toFileOrigin(input: FileInput, access: Access): FileOrigin {
  const tag = tagOf(input);
  if (tag === "File" || tag === "Blob") return { blob: input as Blob, name: (input as File).name };
  if (tag.endsWith("ArrayBuffer")) return { bytes: new Uint8Array(input as ArrayBuffer) };
  if (ArrayBuffer.isView(input)) {
    return { bytes: new Uint8Array(input.buffer, input.byteOffset, input.byteLength) };
  }
  if (tag === "String" || tag === "URL") return toRemote(String(input), access);
  if (typeof (input as RangeReader | undefined)?.read === "function") {
    return checkedReader(input as RangeReader);
  }
  throw new DeckleError(
    "argument",
    "open takes a File, a Blob, an ArrayBuffer, a Uint8Array, a URL, { size, read } or, in Node, " +
      `a path, and also a folder or an array of files, not ${tag}.`,
  );
}

/** Tags, unlike `instanceof`, also know objects from a frame or a test runner's sandbox. */
function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function toRemote(text: string, { headers, token, hub: given = HUB }: Access): FileOrigin {
  const hub = parseUrl(given).href.replace(/\/$/, "");
  const withToken = token
    ? { ...headers, authorization: `Bearer ${checkedToken(token)}` }
    : headers;
  const place = hubPlace(text, { hub });
  if (place && !place.isDownload) {
    const { revision = "main", path } = place;
    return { ...place, revision, hub, headers: withToken, name: lastName(path) };
  }
  const { href, origin, pathname } = parseUrl(text);
  return {
    url: href,
    headers: origin === new URL(hub).origin ? withToken : headers,
    name: lastName(pathname),
  };
}

/** `Headers` would refuse another in words that quote it. */
function checkedToken(token: string): string {
  if (typeof token === "string" && /^[!-~]+$/.test(token.trim())) return token.trim();
  throw new DeckleError(
    "argument",
    "`token` must be an access token, such as hf_ and its letters.",
  );
}

function lastName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function parseUrl(text: string): URL {
  const base = globalThis.document?.baseURI ?? globalThis.location?.href;
  const refuse = (message: string) => new DeckleError("argument", message);
  if (text === "" || !URL.canParse(text, base)) throw refuse(`"${text}" is not a URL.`);
  const url = new URL(text, base);
  if (!["http:", "https:", "blob:", "data:"].includes(url.protocol)) {
    throw refuse(`A ${url.protocol} URL cannot be fetched. Use the file's https: address.`);
  }
  if (url.username || url.password) {
    throw refuse("A URL cannot hold a password. Pass an Authorization header in `headers`.");
  }
  return url;
}
