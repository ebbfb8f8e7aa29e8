// A dataset on the Hugging Face Hub: its listing, page by page, and each of its files by range.
import { DeckleError } from "../error.js";
import type { CallOptions } from "../types.js";
import { request } from "./http.js";
import type { HubPlace } from "./hub-address.js";
import { folderStore, type Member } from "./members.js";
import { credentialsOf } from "./redirect.js";
import { below, RemoteFiles } from "./remote.js";
import { checkListing, loneStore, type Store } from "./store.js";
import { type Address, urlSource } from "./url.js";

/** The Hub gives a thousand entries on a page, in well under a megabyte. */
const PAGE_BYTES = 64 * 1024 * 1024;
const MOST_PAGES = 10_000;

/** The Hub answers for a dataset that does not exist as for one that is private. */
const ADVICE =
  "The dataset is private or gated, or does not exist. Check its name, accept its terms on the " +
  "Hub, and give an access token as `token`.";

/** A dataset, and the Hub that has it. `headers` go to that origin alone. */
export interface HubDataset extends HubPlace {
  revision: string;
  hub: string;
  headers: Record<string, string> | undefined;
}

interface Listed {
  path: string;
  size: number;
}

export async function hubStore(dataset: HubDataset, options: CallOptions): Promise<Store> {
  const { path } = dataset;
  const name = path.slice(path.lastIndexOf("/") + 1);
  // A path does not tell a file from a folder, and only a folder has a listing.
  if (/.\.(?!zarr$)/i.test(name)) {
    const file = await urlSource(fileAddress(dataset, path), options).catch((error) =>
      error?.code === "not-found" ? undefined : Promise.reject(error),
    );
    if (file) return loneStore(file.source);
  }
  const [files, prefix] = [new RemoteFiles(), path && `${path}/`];
  const member = ({ path, size }: Listed): Member => {
    if (!path.startsWith(prefix) || path.includes("\0"))
      throw unusable(dataset, `"${path}" is not in the folder`);
    const address = { ...fileAddress(dataset, path), size };
    return { path: path.slice(prefix.length), open: () => files.opener(address) };
  };
  return folderStore((await list(dataset, options)).map(member));
}

export function fileAddress(
  { hub, repository, revision, headers }: HubDataset,
  path: string,
): Address {
  const root = `${hub}/datasets/${repository}/resolve/${encodeURIComponent(revision)}`;
  return { url: below(root, path), headers, advice: ADVICE };
}

async function list(dataset: HubDataset, { signal }: CallOptions): Promise<Listed[]> {
  const { hub, repository, revision, path, headers } = dataset;
  const credentials = credentialsOf({ url: hub, headers, advice: ADVICE });
  const folder = [revision, path].filter(Boolean).map(encodeURIComponent).join("/");
  const [listed, asked] = [[] as Listed[], new Set<string>()];
  let next: string | undefined =
    `${hub}/api/datasets/${repository}/tree/${folder}?recursive=true&expand=false`;
  while (next !== undefined) {
    const url: string = next;
    if (asked.has(url) || asked.size === MOST_PAGES)
      throw unusable(dataset, "its pages do not end");
    asked.add(url);
    const page = await request({ url, credentials, signal }, async (response, readBody) => {
      const bytes = await readBody((total) => {
        if (total > PAGE_BYTES) throw unusable(dataset, "a page is too long");
      });
      return { files: filesOf(dataset, bytes), next: nextPage(response, url) };
    }).catch((error) =>
      Promise.reject(error?.code === "not-found" ? absent(dataset, error) : error),
    );
    for (const file of page.files) listed.push(file);
    checkListing(listed.length, 0);
    next = page.next;
  }
  return listed;
}

function filesOf(dataset: HubDataset, page: Uint8Array): Listed[] {
  let entries: unknown;
  try {
    entries = JSON.parse(new TextDecoder().decode(page));
  } catch {
    throw unusable(dataset, "it is not JSON");
  }
  if (!Array.isArray(entries)) throw unusable(dataset, "it is not a list");
  const files = entries.filter((entry) => entry?.type !== "directory");
  if (files.every((file) => typeof file?.path === "string" && Number.isSafeInteger(file.size)))
    return files;
  throw unusable(dataset, "a file lacks its path or its size");
}

/** From a header such as `Link: <https://…?cursor=…>; rel="next"`. */
function nextPage(response: Response, asked: string): string | undefined {
  const link = /<([^>]*)>[^<]*\brel="?next\b/i.exec(response.headers.get("link") ?? "")?.[1];
  return link === undefined ? undefined : new URL(link, response.url || asked).href;
}

function absent({ repository, revision, path }: HubDataset, cause: unknown): DeckleError {
  const what = path ? `"${path}" in the dataset` : "dataset";
  const message = `The Hub has no ${what} ${repository} at the revision "${revision}". Check the address. A private dataset needs a \`token\`.`;
  return new DeckleError("not-found", message, { cause });
}

function unusable({ repository }: HubDataset, reason: string): DeckleError {
  return new DeckleError(
    "network",
    `The Hub's listing of ${repository} cannot be used: ${reason}.`,
  );
}
