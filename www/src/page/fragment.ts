/** A link, as the fragment of the page's address spells it. */
import { parse } from "valibot";
import type { Place } from "../state/history";
import { toAddress } from "../state/hub";
import type { Link } from "../state/links";
import { EXAMPLES, exampleSource, urlOf } from "../state/sources";
import { type Display, savedState } from "../state/view";

const VERSION = "1";

/** Gives `null` if there is no link, and throws if it is damaged. */
export function readFragment(fragment: string): Link | null {
  const fields = new URLSearchParams(fragment);
  const [version, name, url, state] = ["v", "file", "url", "state"].map((key) => fields.get(key));
  if (!name && !url) return null;
  if (version && version !== VERSION) throw new Error("unknown version");
  const isExample = name && !url && fields.has("example") && Object.hasOwn(EXAMPLES, name);
  return {
    name: name ?? "",
    copy: Number(fields.get("copy") ?? 1),
    example: isExample ? exampleSource(name) : undefined,
    url: url ? toAddress(url) : undefined,
    state: state ? parse(savedState, JSON.parse(state)) : undefined,
  };
}

export function writeFragment({ source, text, view }: Place, display: Display): string {
  if (!source) return "";
  const fields = new URLSearchParams({ v: VERSION, file: source.name });
  if (source.copy > 1) fields.set("copy", `${source.copy}`);
  if (urlOf(source) === urlOf(exampleSource(source.name))) fields.set("example", "1");
  if (source.remote) fields.set("url", `${source.input}`);
  fields.set("state", JSON.stringify({ view, display, text }));
  return `${fields}`;
}
