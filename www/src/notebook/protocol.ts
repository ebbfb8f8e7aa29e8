/** What a view and its kernel say to each other. The other side is python/src/deckle/_widget.py. */
import type { OpenOptions, TextOptions } from "deckle";
import type { Run } from "../state/rows";
import type { View } from "../state/view";

/** What a view shows, as plain data. A view without a path is of the main table. */
export interface Place {
  text?: TextOptions;
  view: Partial<View>;
  /** The rows that are selected, by position. */
  marked?: readonly Run[];
}

/** What the kernel tells every view, whenever it changes. */
export interface News {
  /** Goes up each time that Python sets a place. A report on an earlier one is ignored. */
  revision: number;
  /** Where views are to go, if anywhere. */
  place: Place | null;
  /** Whether the kernel has yet to learn the rows of that place. */
  needsAnswer: boolean;
  /** The view whose report this passes on. */
  reporter?: string;
  /** What `indices` gives just now, in words. It is empty while that is not known. */
  caption: string;
}

/** What `view()` was given. A file is read by its position in `files`. */
export interface Given {
  kind: "file" | "list" | "folder" | "url";
  /** A name for people, or the URL. */
  name: string;
  files: [name: string, size: number][];
  longestRead: number;
  options: OpenOptions;
}

/** How a report ends. With neither a length nor an error, the last report still holds. */
export interface Ending {
  length?: number;
  error?: string;
  caption?: string;
}

/** A report is a `begin`, its parts and an `end`. The kernel gives no rows while one is open. */
export type Message =
  | { op: "load" | "describe" | "news" | "ping" }
  | { op: "read"; file: number; start: number; stop: number }
  | { op: "begin"; report: string; revision: number; isAnswer: boolean }
  | { op: "part"; report: string; kind: "place" | "uint32" | "float64" }
  | { op: "part"; report: string; kind: "range"; start: number; stop: number }
  | ({ op: "end"; report: string; reporter: string } & Ending);

/** `crypto.randomUUID` is missing where a notebook is served over plain HTTP. */
export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
