// The ways to spell a dataset on the Hugging Face Hub, as `huggingface_hub` reads them.
import { DeckleError } from "../error.js";

export const HUB = "https://huggingface.co";
const HUB_ORIGINS = [HUB, "https://www.huggingface.co", "https://hf.co"];
/** The revisions that have slashes of their own. Any other spells one `%2F`. */
const SPECIAL_REVISION = /^refs\/(convert\/[\w.-]+|pr\/\d+)(?=\/|$)/;
/** What follows a dataset's name in the address of one of its pages or files. */
const ROUTES = ["viewer", "tree", "blob", "resolve"];
const NAME = /^\w[\w.-]*$/;

/** A place in a dataset on the Hugging Face Hub. */
export interface HubPlace {
  /** `OWNER/NAME`. */
  repository: string;
  /** Unless the address leaves it out, and so means `main`. */
  revision?: string;
  /** A file or a folder within it. It is empty for all of it. */
  path: string;
  /** The subset that an address of the Hub's own viewer shows. */
  subset?: string;
  /** Whether it is a file's download link, which `open` reads like any other URL. */
  isDownload: boolean;
}

/**
 * What an address names on the Hub, as `open` reads it, or `undefined` if it leads elsewhere.
 * Nothing is fetched. Throws for an address that leads to the Hub and is misspelled.
 *
 * @example
 * hubPlace("hf://datasets/stanfordnlp/imdb/plain_text")?.repository; // "stanfordnlp/imdb"
 */
export function hubPlace(address: string | URL, options?: { hub?: string }): HubPlace | undefined {
  const [text, hub] = [`${address}`, options?.hub ?? HUB];
  if (!URL.canParse(hub))
    throw new DeckleError("argument", `The option \`hub\` is no URL: "${hub}".`);
  return /^hf:\/\//i.test(text) ? fromUri(text) : fromPage(text, hub);
}

function fromUri(text: string): HubPlace {
  const [, owner, name, revised, rest = ""] =
    /^hf:\/\/datasets\/([^/@]+)\/([^/@]+)(?:(?:(@)|\/)(.*))?$/i.exec(text) ?? [];
  const place =
    owner && name && checked(owner, name, () => (revised ? withRevision(rest) : { path: rest }));
  if (!place) throw misspelled(text);
  return place;
}

function fromPage(text: string, hub: string): HubPlace | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || ![...HUB_ORIGINS, new URL(hub).origin].includes(url.origin)) return undefined;
  const [kind, owner, name, route = "viewer", ...rest] = url.pathname.split("/").filter(Boolean);
  if (kind !== "datasets" || !owner || !name || !ROUTES.includes(route)) return undefined;
  const place = checked(owner, name, () => {
    if (route === "viewer") return { path: "", subset: rest[0] && decodeURIComponent(rest[0]) };
    const { revision, path } = withRevision(rest.join("/") || "main");
    return { revision, path: decodeURIComponent(path) };
  });
  if (route === "resolve") return place && { ...place, isDownload: true };
  if (!place) throw misspelled(text);
  return place;
}

function withRevision(text: string) {
  const revision = SPECIAL_REVISION.exec(text)?.[0] ?? text.replace(/\/.*/, "");
  return { revision: decodeURIComponent(revision), path: text.slice(revision.length + 1) };
}

/** `undefined` if a name is none, an escape is broken, or the path leads out of the dataset. */
function checked(
  owner: string,
  name: string,
  decode: () => Omit<HubPlace, "repository" | "isDownload">,
): HubPlace | undefined {
  try {
    const rest = decode();
    const names = rest.path.split("/").filter(Boolean);
    const leadsOut = [rest.revision ?? "main", ...names].some((name) =>
      ["", ".", ".."].includes(name),
    );
    if (!NAME.test(owner) || !NAME.test(name) || leadsOut) return undefined;
    return { ...rest, repository: `${owner}/${name}`, path: names.join("/"), isDownload: false };
  } catch (cause) {
    if (cause instanceof URIError) return undefined;
    throw cause;
  }
}

function misspelled(text: string): DeckleError {
  const message = `"${text}" is not a dataset's address. Write hf://datasets/OWNER/NAME, perhaps with @REVISION and a path.`;
  return new DeckleError("argument", message);
}
