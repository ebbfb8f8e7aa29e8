/** A link, as the fragment of the page's address spells it. */
import { parse } from "valibot";
import { EXAMPLES, exampleSource } from "../state/examples";
import type { Place } from "../state/history";
import { toAddress } from "../state/hub";
import type { Link } from "../state/links";
import { urlOf } from "../state/sources";
import { type Display, type Step, savedState } from "../state/view";

const VERSION = "1";
/** Firefox takes no address of over a million characters, and Chrome none of over two million. */
const LONGEST = 500_000;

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
    omitted: Number(fields.get("omitted")) || 0,
  };
}

const encodedLength = (data: unknown) =>
  `${new URLSearchParams({ "": JSON.stringify(data) })}`.length + 3;

/** How many of the first steps fit into an address. */
function stepsThatFit(steps: readonly Step[]): number {
  let length = 0;
  const first = steps.findIndex((step) => {
    length += encodedLength(step);
    return length > LONGEST;
  });
  return first < 0 ? steps.length : first;
}

/** A place's link, and how many of its last steps that has no room for. */
export function writeFragment({ source, text, view }: Place, display: Display) {
  if (!source) return { fragment: "", omitted: 0 };
  const fields = new URLSearchParams({ v: VERSION, file: source.name });
  if (source.copy > 1) fields.set("copy", `${source.copy}`);
  if (urlOf(source) === urlOf(exampleSource(source.name))) fields.set("example", "1");
  if (source.remote) fields.set("url", `${source.input}`);
  const { steps = [] } = view ?? {};
  const kept = steps.slice(0, stepsThatFit(steps));
  const omitted = steps.length - kept.length;
  if (omitted) fields.set("omitted", `${omitted}`);
  fields.set("state", JSON.stringify({ view: view && { ...view, steps: kept }, display, text }));
  return { fragment: `${fields}`, omitted };
}
