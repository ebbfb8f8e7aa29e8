/** Addresses on the Hugging Face Hub. The package opens them; the page names them and asks for tokens. */

export const USUAL_HUB = "https://huggingface.co";

const HUB_HOST = /^((www\.)?huggingface|hf)\.co$/;
const REVISION = "(refs/(?:convert|pr)/[^/]+|[^/]+)";
const URI = new RegExp(`^hf://datasets/([^/@]+/[^/@]+)(?:@${REVISION})?(?:/(.*))?$`, "is");
const PAGE = new RegExp(
  `^/datasets/([^/]+/[^/]+)(?:/(?:tree|blob|resolve)/${REVISION}(?:/(.*))?|/viewer(?:/.*)?|/)?$`,
);

/** An `hf://` address stays text, since a `URL` would escape its path. */
export type Address = URL | string;

export interface HubPlace {
  repository: string;
  revision?: string;
  /** A file or a folder in the dataset, or empty for all of it. */
  path: string;
}

/** Throws if the text is no address. */
export const toAddress = (text: string, base?: string): Address =>
  /^hf:\/\//i.test(text) ? text : new URL(text, base);

export function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** What an input names on the Hub, if it names anything there. */
export function hubPlace(input: unknown, hub = USUAL_HUB): HubPlace | undefined {
  const isPage = input instanceof URL;
  if (isPage && !HUB_HOST.test(input.host) && !hub.concat("/").startsWith(`${input.origin}/`)) {
    return undefined;
  }
  const match = isPage ? PAGE.exec(input.pathname) : typeof input === "string" && URI.exec(input);
  if (!match) return undefined;
  const [, repository = "", revision, path = ""] = match;
  return {
    repository,
    revision: revision && unescaped(revision),
    path: (isPage ? unescaped(path) : path).split("/").filter(Boolean).join("/"),
  };
}
