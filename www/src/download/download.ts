/** Saves one table as a file or a folder, or several as a zip of files. */
import {
  type CallOptions,
  type ExportOptions,
  type Finding,
  type Format,
  formats,
  type Step,
  type Table,
} from "deckle";
import type { Store } from "../state/store";
import { formatAll, plural } from "../text/format";
import { Destination } from "./destination";
import { FolderDestination } from "./folder";
import { heldChanges, wasDropped } from "./held";
import { downloadSuffix, type ExportFormat, fileName, isAsSource } from "./names";

export interface Order {
  /** The end of the download's name, such as `subset`. */
  title: string;
  /** The tables to save, by the ends of their names. */
  parts: Record<string, Table>;
  /** What to do to each one first. */
  steps: readonly Step[];
  target: ExportFormat;
  /** Makes shards of this many rows. */
  shardRows?: number;
  /** Where the files of one table go, in place of a zip. */
  folder?: FileSystemDirectoryHandle;
}

type AnyDestination = Destination | FolderDestination;

interface Member {
  name: string;
  table: Table;
}

const EXACT = "Exact, for Python";
const GUARDED = "Guarded, for spreadsheets";
const MOST_NAMED = 5;

/** The step that leaves out the hidden columns, if any is hidden and any is not. */
export function withoutHidden({ columns }: Table, hidden: readonly string[]): Step[] {
  const shown = columns.map(({ name }) => name).filter((name) => !hidden.includes(name));
  return shown.length && shown.length < columns.length ? [{ op: "extract", columns: shown }] : [];
}

/** Each table is exported when the zip comes to it. */
function* exports(members: readonly Member[], options: ExportOptions) {
  for (const [done, { name, table }] of members.entries()) {
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const onProgress: CallOptions["onProgress"] = (own) =>
      options.onProgress?.({ done: done + own.done / (own.total || 1), total: members.length });
    // A failure aborts the stream, and so reaches whoever reads the zip.
    table.exportTo(writable, { ...options, onProgress }).catch(() => undefined);
    yield { name, input: readable };
  }
}

/** Gives the warnings, each once. */
async function write(members: readonly Member[], to: AnyDestination, options: ExportOptions) {
  const warnings = new Map<string, Finding>();
  const onWarning = (warning: Finding) => warnings.set(JSON.stringify(warning), warning);
  const target = await to.rewound();
  if (members.length === 1 || !(target instanceof WritableStream)) {
    await members[0]?.table.exportTo(target, { ...options, onWarning });
  } else {
    const { makeZip } = await import("client-zip");
    const zip = makeZip(exports(members, { ...options, onWarning }));
    await zip.pipeTo(target, { signal: options.signal });
  }
  return [...warnings.values()];
}

function formulaQuestion(guarded: readonly Finding[]) {
  const columns = [...new Set(guarded.map(({ path }) => `“${path.replace(/^\//, "")}”`))];
  const others = columns.splice(MOST_NAMED).length;
  if (others) columns.push(plural(others, "other column"));
  return {
    title: "A spreadsheet would run some cells",
    paragraphs: [
      `Some text in ${formatAll(columns)} starts with a character such as =, + or -, so a spreadsheet would run it as a formula.`,
      "An exact file keeps every value as it is. A guarded one puts a ' before such text, which other programs then read as part of the value.",
    ],
    answers: [EXACT, GUARDED],
  };
}

/** Writing with the guard finds the cells that need it. If none does, that is the exact file too. */
async function writeAsWanted(
  store: Store,
  members: readonly Member[],
  to: AnyDestination,
  options: ExportOptions & { format: Format },
  work: AbortController,
): Promise<Finding[]> {
  const escapeFormulas = formats[options.format].isDelimited;
  const warnings = await write(members, to, { ...options, escapeFormulas });
  const guarded = warnings.filter(({ code }) => code === "formulas-escaped");
  if (!guarded.length || (await store.ask(formulaQuestion(guarded), work)) === GUARDED) {
    return warnings;
  }
  return write(members, to, options);
}

/** Saves what is ordered, and tells what the format could not hold. */
export async function download(store: Store, order: Order) {
  const { title, parts, steps, target, shardRows, folder } = order;
  const suffix = shardRows ? ".zip" : downloadSuffix(store, target);
  const entries = Object.entries(parts);
  const work = new AbortController();
  const to = folder
    ? new FolderDestination(folder, fileName(store, title, target.format === "zarr" ? ".zarr" : ""))
    : new Destination(store, fileName(store, title, entries.length > 1 ? ".zip" : suffix), work);
  const options = { format: target.format, asSource: isAsSource(store, target), shardRows };
  const members: Member[] = [];

  async function run(call: CallOptions): Promise<Finding[]> {
    try {
      // Tables of its own let a download outlive the dialog or the view that it started from.
      for (const [part, table] of entries) {
        members.push({
          name: fileName(store, part, suffix),
          table: await table.apply(steps, call),
        });
      }
      const held = await heldChanges(
        store,
        members.map(({ table }) => table),
        call,
      );
      const warnings = await writeAsWanted(store, members, to, { ...options, ...call }, work);
      await to.save();
      store.noteExported(held.filter((change) => !wasDropped(change, warnings)));
      return warnings;
    } catch (error) {
      await to.discard();
      throw error;
    }
  }
  const warnings = await store.runTask(`Writing ${to.name}`, run, work);
  // After a failure, an export may still be waiting for the zip to take its bytes.
  work.abort();
  for (const { table } of members) void table.close();
  if (!warnings) return;

  const rows = members.reduce((sum, { table }) => sum + table.length, 0);
  const saved = `Saved ${plural(rows, "row")} ${to.place}`;
  store.notice.value = {
    tone: warnings.length ? "warning" : "info",
    message: `${saved}${warnings.length ? `, with ${plural(warnings.length, "warning")}` : ""}.`,
    warnings,
  };
}
