/** Opens files at the views that links hold for them. Only the page reads and writes an address. */
import { signal } from "@preact/signals";
import type { Input } from "deckle";
import { plural } from "../text/format";
import { sameText } from "../text/options";
import type { Files } from "./files";
import type { Address } from "./hub";
import type { Screen } from "./screen";
import { asShards } from "./series";
import type { Session } from "./session";
import { type Origin, originOf, type Source, urlOf } from "./sources";
import type { Tasks } from "./tasks";
import type { SavedState } from "./view";

export interface Link {
  name: string;
  /** Which of the files of that name, if there were several. */
  copy?: number;
  /** A file that is fetched only with the user's leave. */
  url?: Address;
  /** A file that is served beside the page. */
  example?: Origin;
  state?: SavedState;
  /** Set once the user has refused to fetch `url`. The link stays, in case they think again. */
  isDeclined?: boolean;
}

/** The file that a link means, among some. */
export function linkedAmong(sources: readonly Source[], link: Link | null): Source | undefined {
  if (!link) return undefined;
  const url = link.url?.toString() ?? (link.example && urlOf(link.example));
  if (url) return sources.find((source) => urlOf(source) === url);
  const namesakes = sources.filter(({ name }) => name === link.name);
  return namesakes.find(({ copy }) => copy === (link.copy ?? 1)) ?? namesakes[0];
}

export function createLinks(parts: Tasks & Files & Screen & Session) {
  const { notice, sources, addSource, opened, openSource } = parts;
  /** A link that waits for its file, or for the user's leave to fetch it. */
  const waitingLink = signal<Link | null>(null);

  /** Opens a file, at the view that a waiting link holds for it. */
  async function openLinked(origin: Origin): Promise<boolean> {
    const source = addSource(origin);
    const link = waitingLink.value;
    // A link reads the file as it says, so that its steps meet the columns that they were made for.
    const saved = linkedAmong([source], link) && (link?.state ?? { text: source.text ?? {} });
    const succeeded = await openSource(source, saved);
    if (succeeded) waitingLink.value = null;
    return succeeded;
  }

  /** Opens what was dropped or chosen. Files that are plainly shards are offered as one dataset. */
  async function openFiles(files: readonly File[], folders: readonly Input[] = []): Promise<void> {
    const joined = folders.length ? undefined : asShards(files);
    if (joined && joined.name === waitingLink.value?.name) return void (await openLinked(joined));
    const added = [...folders, ...files].map((input) => addSource(originOf(input)));
    await openFirst(added);
    if (!joined || notice.value || !added.some((own) => own === opened.value?.source)) return;
    const accept = async () => {
      if (await openLinked(joined)) parts.unlistSource(...added);
    };
    notice.value = {
      tone: "info",
      message: `These ${plural(files.length, "file")} are named like the shards of one dataset.`,
      offer: { label: "Open them as one", accept },
    };
  }

  /** Opens the one that a link waits for, or else the first that can be read. */
  async function openFirst(added: readonly Source[]): Promise<void> {
    const wanted = linkedAmong(added, waitingLink.value);
    const refusals: string[] = [];
    for (const source of new Set(wanted ? [wanted, ...added] : added)) {
      if (await openLinked(source)) break;
      // Cancelled, or overtaken by another file.
      if (parts.refused.value !== source || added.length === 1) return;
      refusals.push(notice.value?.message ?? "");
    }
    const [message, ...details] = refusals;
    if (message) notice.value = { tone: "error", message, details };
  }

  /** Goes where a link says, or lets it wait for its file. */
  async function followLink(link: Link): Promise<boolean> {
    const source = link.example ? addSource(link.example) : linkedAmong(sources.value, link);
    const current = opened.value;
    if (source && source === current?.source && link.state?.view) {
      if (!sameText(link.state.text, current.text)) return openSource(source, link.state);
      const succeeded = await parts.show(link.state.view);
      if (succeeded) parts.display.value = link.state.display;
      return succeeded;
    }
    waitingLink.value = link;
    if (source) return openLinked(source);
    if (current && !link.url) {
      notice.value = { tone: "warning", message: `Open ${link.name} to restore this link's view.` };
    }
    return false;
  }

  return { waitingLink, openLinked, openFiles, followLink };
}
