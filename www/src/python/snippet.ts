/** Python that loads the rows of a table as `subset`, in their order and with their values. */
import { type CallOptions, type Label, type Table, toList } from "deckle";
import { isPackedName } from "../text/suffixes";
import { loadFolder, loadRows } from "./load";
import { loadGenes } from "./load/anndata";
import type { FileToLoad, Folder, Load } from "./load/load";
import { fileCode, UNPACKING } from "./place";
import { Script, type Snippet } from "./script";
import { listOf } from "./spelling";
import { lastStage, planFor, type Stage, type TakenStep } from "./stages";
import { COLUMNS, type Subset } from "./subset";

export { NoScript, type Snippet } from "./script";

/** How many of a file's first bytes a snippet needs to know. */
export const HEAD_BYTES = 128;

/** Whether the file may be gzip, zstd or a zip around the real one. */
function isWrapped({ head, file, name }: FileToLoad): boolean {
  if (!head.length) return isPackedName(name);
  const start = String.fromCharCode(...head);
  if (["\x1f\x8b", "\x28\xb5\x2f\xfd"].some((magic) => start.startsWith(magic))) return true;
  if (start.startsWith("\x2a\x4d\x18", 1)) return true;
  if (!start.startsWith("PK\x03\x04")) return false;
  // These two are zips themselves, and the name of the first member tells if that is all.
  return !{ npz: /\.npy/, torch: /\/data\.pkl/ }[file.format as string]?.test(start);
}

/** A row for each label. Those of a matrix of cells are genes, with columns of their own. */
async function loadLabels(load: Load, { origin, start }: Stage, column: string): Promise<Subset> {
  const { script, call } = load;
  if (origin && start.layout !== "labels") return loadGenes(load, origin.before, column);
  const numbers = [...(await start.indices(call))];
  const labels = toList(await start.read("label", call)) as Label[];
  const byNumber = new Map(numbers.map((number, k) => [number, labels[k] ?? ""]));
  const shown = Array.from(load.rows, (row) => byNumber.get(row) ?? "");
  script.write(`subset = {"label": ${listOf(shown)}}`);
  return COLUMNS;
}

/** Python opens a Zarr store by its path, as it does a file. */
const isStore = ({ file, table, hub }: Load, { root, isArchived }: Folder) =>
  file.format === "zarr" && !table.shards.length && root !== "" && !isArchived && !hub;

function loadFile(load: Load, source: Stage): Promise<Subset> {
  const { script, name, hub, rows } = load;
  script.write(`path = ${fileCode(name, hub)}`, ...(isWrapped(load) ? UNPACKING : []));
  script.define("rows", rows);
  const step = source.origin?.step;
  return step?.op === "labels" ? loadLabels(load, source, step.column) : loadRows(load);
}

/** `chain` is the table that the file gave, and then the table after each of its steps. */
export async function pythonSnippet(
  toLoad: FileToLoad,
  chain: readonly [Table, ...Table[]],
  call: CallOptions = {},
): Promise<Snippet> {
  const links = chain.slice(1).flatMap((after, k): TakenStep[] => {
    const step = after.steps.at(-1);
    return step ? [{ step, before: chain[k] as Table, after }] : [];
  });
  const { source, rows, edits } = await planFor(lastStage(chain[0], links), call);

  const script = new Script();
  const showsEntries = links.some(({ step }) => step.op === "items");
  const { file, folder } = toLoad;
  const load = {
    ...toLoad,
    script,
    table: source.start,
    rows,
    showsEntries,
    call,
    format: file.format,
  };
  let subset = await (folder && !isStore(load, folder)
    ? loadFolder(load, folder, source)
    : loadFile(load, source));
  for (const edit of edits) subset = await edit(script, subset);
  return script.finish();
}
