// The ways to spell a dataset on the Hugging Face Hub, as `huggingface_hub` reads them.
import { DeckleError } from "../error.js";

export const HUB = "https://huggingface.co";
const HUB_ORIGINS = [HUB, "https://www.huggingface.co", "https://hf.co"];
/** The revisions that have slashes of their own. Any other spells one `%2F`. */
const SPECIAL_REVISION = /^refs\/(convert\/[\w.-]+|pr\/\d+)(?=\/|$)/;
const NAME = /^\w[\w.-]*$/;

export interface HubAddress {
  /** `OWNER/NAME`. */
  repository: string;
  revision: string;
  /** A file or a folder within it. It is empty for all of it. */
  path: string;
  subset?: string;
}

/** `undefined` for any other URL, and for a file's download link, which is a URL like any other. */
export function parseHubAddress(text: string, hub: string): HubAddress | undefined {
  try {
    return /^hf:\/\//i.test(text) ? fromUri(text) : fromPage(text, hub);
  } catch (cause) {
    if (cause instanceof URIError) throw misspelled(text);
    throw cause;
  }
}

function fromUri(text: string): HubAddress {
  const [, owner, name, revised, rest = ""] =
    /^hf:\/\/datasets\/([^/@]+)\/([^/@]+)(?:(?:(@)|\/)(.*))?$/i.exec(text) ?? [];
  if (!owner || !name) throw misspelled(text);
  return checked(
    text,
    owner,
    name,
    revised ? withRevision(rest) : { revision: "main", path: rest },
  );
}

function fromPage(text: string, hub: string): HubAddress | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || ![...HUB_ORIGINS, new URL(hub).origin].includes(url.origin)) return undefined;
  const [kind, owner, name, route, ...rest] = url.pathname.split("/").filter(Boolean);
  if (kind !== "datasets" || !owner || !name) return undefined;
  if (route === "tree" || route === "blob") {
    const { revision, path } = withRevision(rest.join("/") || "main");
    return checked(text, owner, name, { revision, path: decodeURIComponent(path) });
  }
  if (route !== undefined && route !== "viewer") return undefined;
  const subset = rest[0] && decodeURIComponent(rest[0]);
  return checked(text, owner, name, { revision: "main", path: "", subset });
}

function withRevision(text: string) {
  const revision = SPECIAL_REVISION.exec(text)?.[0] ?? text.replace(/\/.*/, "");
  return { revision: decodeURIComponent(revision), path: text.slice(revision.length + 1) };
}

function checked(
  text: string,
  owner: string,
  name: string,
  rest: Omit<HubAddress, "repository">,
): HubAddress {
  const names = rest.path.split("/").filter(Boolean);
  const leadsOut = [rest.revision, ...names].some((name) => ["", ".", ".."].includes(name));
  if (!NAME.test(owner) || !NAME.test(name) || leadsOut) throw misspelled(text);
  return { ...rest, repository: `${owner}/${name}`, path: names.join("/") };
}

function misspelled(text: string): DeckleError {
  const message = `"${text}" is not a dataset's address. Write hf://datasets/OWNER/NAME, perhaps with @REVISION and a path.`;
  return new DeckleError("argument", message);
}
