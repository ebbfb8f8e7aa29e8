// Tables to files and folders, which appear whole or not at all.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { DeckleFile, Format, Table } from "deckle";
import { replaceable } from "../export/path.js";
import { UsageError } from "./failure.js";
import { plural, segmentsOf, suffixOf } from "./from-page.js";
import type { Session } from "./session.js";
import type { Choice } from "./target.js";
import { aligned } from "./terminal.js";

export interface Output extends Choice {
  table: Table;
  /** Its path or, if it is one of several, its path within their folder. */
  name: string;
  shardRows?: number;
}

/** What `--json` tells of an output. */
export interface Written {
  file: string;
  format: Format;
  length: number;
}

/** Throws if an export may not go there. An export by itself guards only its own table's inputs. */
export async function checkTarget(path: string, session: Session) {
  if (path === "" || path === "-" || /^[a-z][a-z\d+.-]+:\/\//i.test(path)) {
    throw new UsageError(`The output is a path on this machine, not "${path}".`);
  }
  return replaceable(resolve(path), session.inputs);
}

/** Arrays such as `x_train` and `x_test` stay together in their own format, which is easy to miss. */
export async function warnOfOtherSplits(file: DeckleFile, outputs: Output[], session: Session) {
  for (const { table, format } of outputs) {
    if (format !== file.format || table.layout !== "records") continue;
    if (!file.splits.includes(table.path) || table.shards.length > 0) continue;
    // A split that only its arrays' names tell is no node of the file.
    const segments = segmentsOf(table.path);
    const siblings = await file.list(segments.slice(0, -1));
    if (siblings.some(({ name }) => name === segments.at(-1))) continue;
    const message =
      "In the source's format, every file that is written also holds the other splits' arrays, whole. To write one split's rows alone, choose another format with --format.";
    return session.warn({ code: "other-splits", path: "", message });
  }
}

export async function writeOne(output: Output, session: Session): Promise<Written[]> {
  const { name } = output;
  return [await session.deferringInterrupts(() => write(output, name, name, session))];
}

/** Writes into a new or empty folder, by way of a hidden one. */
export async function writeAll(folder: string, outputs: Output[], session: Session) {
  const old = await checkTarget(folder, session);
  if (old?.isFile()) throw new UsageError(`"${folder}" is a file, and the output is a folder.`);
  // A folder that exists may be a mount or a shell's own, and so is filled rather than replaced.
  const draft = join(old ? folder : dirname(resolve(folder)), `.deckle-${randomUUID()}.part`);

  return session.deferringInterrupts(async () => {
    try {
      const written: Written[] = [];
      for (const output of outputs) {
        const path = join(draft, output.name);
        if (existsSync(path)) {
          throw new UsageError(`Two tables would be "${output.name}". Choose one with --table.`);
        }
        mkdirSync(dirname(path), { recursive: true });
        written.push(await write(output, path, join(folder, output.name), session));
      }
      listSplits(draft, outputs);
      if (!old) renameSync(draft, resolve(folder));
      else for (const name of readdirSync(draft)) renameSync(join(draft, name), join(folder, name));
      return written;
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  });
}

/** Without this file, `load_from_disk` opens each split but not their folder. */
function listSplits(folder: string, outputs: Output[]): void {
  if (!outputs.every(({ format, name }) => format === "datasets" && dirname(name) === ".")) return;
  const splits = outputs.map(({ name }) => name);
  writeFileSync(join(folder, "dataset_dict.json"), JSON.stringify({ splits }));
}

async function write(
  output: Output,
  path: string,
  file: string,
  session: Session,
): Promise<Written> {
  const { table, format, shardRows } = output;
  const isH5ad = format === "hdf5" && [output.suffix, suffixOf(file)].includes("h5ad");
  // Cell Ranger's own layout is HDF5 too, but anndata would not open it. Its shards are called h5ad.
  const leavesTenX = table.layout === "10x" && format === "hdf5" && (isH5ad || !!shardRows);
  if (isH5ad && !table.formats.some(({ suffix }) => suffix === "h5ad")) {
    throw new UsageError(`Only AnnData's rows make an h5ad. Call "${file}" .h5 for plain HDF5.`);
  }
  await table.exportTo(resolve(path), {
    ...session.doing(`Writing ${file}`),
    format,
    shardRows,
    asSource: !leavesTenX,
    onWarning: (warning) =>
      session.warn({ ...warning, message: `In "${file}": ${warning.message}` }),
  });
  return { file, format, length: table.length };
}

export function describeWritten(written: Written[]): string[] {
  return aligned(written.map(({ file, format, length }) => [file, format, plural(length, "row")]));
}
