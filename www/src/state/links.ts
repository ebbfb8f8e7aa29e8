/** Opens files at the views that links hold for them. Only the page reads and writes an address. */
import { signal } from "@preact/signals";
import type { Input } from "deckle";
import { plural } from "../text/format";
import { sameText } from "../text/options";
import type { Drafts } from "./drafts";
import type { Files } from "./files";
import type { Address } from "./hub";
import { FileNeeded } from "./others";
import type { Screen } from "./screen";
import type { Session } from "./session";
import { asShards } from "./shards";
import { type Origin, originOf, type Source, titleOf, urlOf } from "./sources";
import { filesNamed } from "./step-files";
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
  /** How many steps were too long for it. */
  omitted?: number;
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

/** The other files that a link's steps need, by their titles. */
export const othersOf = (link: Link | null) => filesNamed(link?.state?.view?.steps);

export function createLinks(parts: Drafts & Tasks & Files & Screen & Session) {
  const { notice, sources, addSource, opened, openSource } = parts;
  /** A link that waits for its file, or for the user's leave to fetch it. */
  const waitingLink = signal<Link | null>(null);

  /** Goes on to the view that the notice on show says needs one of these files, if it says so. */
  function resumeWith(added: readonly Source[]): Promise<boolean> | undefined {
    const cause = notice.value?.cause;
    if (!(cause instanceof FileNeeded)) return undefined;
    const { source, text, view } = cause.destination;
    const needed = added.find((one) => one !== source && titleOf(one) === cause.title);
    // A link's file was taken for the first of its name, and only now is the second one here.
    const namesake = added.find(
      (one) => titleOf(source) === cause.title && one !== source && one.name === source.name,
    );
    if (!needed && !namesake) return undefined;
    return openSource(namesake ?? source, { text, view, display: parts.display.value });
  }

  /** Opens a file, at the view that a waiting link holds for it. */
  async function openLinked(origin: Origin): Promise<boolean> {
    const source = addSource(origin);
    const resumed = resumeWith([source]);
    if (resumed) return resumed;
    const link = waitingLink.value;
    // A link reads the file as it says, so that its steps meet the columns that they were made for.
    const saved = linkedAmong([source], link) && (link?.state ?? { text: source.text ?? {} });
    const succeeded = await openSource(source, saved);
    // A link goes on waiting if this is only a file that its steps need.
    const isNeeded = !saved && othersOf(link).includes(titleOf(source));
    if (succeeded && isNeeded && link) askFor(link);
    else if (succeeded) waitingLink.value = null;
    if (succeeded && saved) tellOfOmitted(link);
    return succeeded;
  }

  function tellOfOmitted(link: Link | null): void {
    if (!link?.omitted) return;
    const message = `This link had no room for its last ${plural(link.omitted, "step")}, so these are not the rows and values that were on show.`;
    notice.value ??= { tone: "warning", message };
  }

  function askFor({ name }: Link): void {
    notice.value = { tone: "warning", message: `Open ${name} to restore this link's view.` };
  }

  /** Opens what was dropped or chosen. Files that are plainly shards are offered as one dataset. */
  async function openFiles(files: readonly File[], folders: readonly Input[] = []): Promise<void> {
    const joined = folders.length ? undefined : asShards(files);
    if (joined && joined.name === waitingLink.value?.name) return void (await openLinked(joined));
    const added = [...folders, ...files].map((input) => addSource(originOf(input)));
    await (resumeWith(added) ?? openFirst(added));
    if (!joined || notice.value || !added.some((own) => own === opened.value?.source)) return;
    const accept = async () => {
      if (await openLinked(joined))
        parts.unlistSource(...added.filter((own) => !parts.hasUnexported(own)));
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
      const isAsRead = sameText(link.state.text, current.text);
      if (!(await (isAsRead ? parts.show(link.state.view) : openSource(source, link.state))))
        return false;
      parts.display.value = link.state.display;
      tellOfOmitted(link);
      return true;
    }
    waitingLink.value = link;
    if (source) return openLinked(source);
    if (current && !link.url) askFor(link);
    return false;
  }

  return { waitingLink, openLinked, openFiles, followLink };
}
