/** Chooses the loader for a table's format and layout. */
import { type Format, type Layout, layouts } from "deckle";
import { borrow } from "../../state/tables";
import { isNumber } from "../../text/dtypes";
import { segmentsOf } from "../../text/names";
import { NoScript } from "../script";
import type { Stage } from "../stages";
import { lone, type Subset } from "../subset";
import { loadCells } from "./anndata";
import { loadArrays } from "./arrays";
import { loadArrow } from "./arrow";
import { loadDelimited } from "./delimited";
import { loadFrame } from "./frame";
import { loadJson } from "./json";
import type { Folder, Load, Loader } from "./load";
import { loadShards } from "./shards";
import { loadLevel } from "./superpoint";
import { areTuples, loadTuples } from "./tuples";

/** The formats that hold one table, rather than a tree of arrays. */
const TABULAR: Partial<Record<Format, Loader>> = {
  csv: loadDelimited,
  tsv: loadDelimited,
  json: loadJson,
  jsonl: loadJson,
  parquet: loadArrow,
  arrow: loadArrow,
};

const refusal = (layout: Layout) =>
  new NoScript(`No script reads the layout “${layouts[layout].title}”. Download the rows instead.`);

/** A column that was opened or declared as a table is found among all of the file's own. */
async function loadWithin(load: Load, loadAll: Loader): Promise<Subset> {
  const { script, file, call } = load;
  await borrow(file.table("/", call), async (table) => {
    if (table.layout !== "records") throw refusal(table.layout);
    script.write(`wanted, rows = rows, np.arange(${table.length})`);
    const subset = await loadAll({ ...load, table, rows: await table.indices(call) });
    script.write(...subset.toColumns(table), "root, rows = subset, wanted");
  });
  return loadArrays(load);
}

/** An npy of numbers need not be read whole. Its header tells it from one of objects. */
function canMap({ file, table, head }: Load): boolean {
  const isPlain = /^.NUMPY.*'descr': '[<>|=][^O]/s.test(new TextDecoder("latin1").decode(head));
  const isLone = file.format === "npy" && table.layout === "array";
  return isLone && isPlain && table.columns.every(({ dtype }) => isNumber(dtype));
}

async function loadMatrix({ script, file, showsEntries, call }: Load): Promise<Subset> {
  const names = (await file.list("/", call)).map(({ name }) => name);
  const hasPadding =
    names.includes("offsets") || (await file.read("data", [], call)).shape.length > 1;
  if (showsEntries && hasPadding) {
    throw new NoScript("SciPy lists other entries for a matrix of blocks or diagonals.");
  }
  const stored = "scipy.sparse.load_npz(path)";
  const matrix = showsEntries && names.includes("row") ? `by_rows(${stored})` : `${stored}.tocsr()`;
  script.write(`subset = ${matrix}[rows]`);
  return lone("X", "scipy.sparse.csr_array(subset)");
}

/** Unlike a file's loader, this defines `rows` itself, and the paths that it reads. */
export async function loadFolder(load: Load, folder: Folder, { origin }: Stage): Promise<Subset> {
  const { table } = load;
  if (folder.isArchived)
    throw new NoScript("They are in an archive, which is best unpacked first.");
  const own = table.formats[0]?.format;
  const format = own === "datasets" ? "arrow" : own;
  const loader = format && TABULAR[format];
  if (loader && table.shards.length && table.layout === "records" && !origin) {
    return loadShards(load, folder, format, loader);
  }
  throw new NoScript(
    "Of a folder, only local Zarr stores and whole tables of Parquet, Arrow, CSV or JSON shards get a script.",
  );
}

export async function loadRows(load: Load): Promise<Subset> {
  const { script, file, table } = load;
  const isRoot = !segmentsOf(table.path).length;
  const tabular = TABULAR[file.format];
  if (table.layout === "inventory") throw refusal(table.layout);
  if (tabular)
    return isRoot && table.layout === "records" ? tabular(load) : loadWithin(load, tabular);
  switch (table.layout) {
    case "anndata":
    case "10x":
      if (file.format === "hdf5") return loadCells(load);
      if (file.format === "zarr" && table.layout === "anndata" && isRoot) return loadCells(load);
      throw new NoScript("anndata reads these cells only from an HDF5 file or a whole Zarr store.");
    case "superpoint":
      if (file.format === "hdf5") return loadLevel(load);
      throw new NoScript("A hierarchy is read only from an HDF5 file.");
    case "sparse":
      if (table.columns[0]?.name !== "X") return loadArrays(load);
      if (file.format === "npz" && isRoot) return loadMatrix(load);
      throw new NoScript("SciPy reads such a matrix only from an npz of its own.");
    case "frame":
      return loadFrame(load);
    case "records":
      return (await areTuples(load)) ? loadTuples(load) : loadArrays(load);
    case "declared":
    case "ragged":
    case "humandata":
    case "label-tensor":
      return loadArrays(load);
    case "array":
      if (!isRoot || !canMap(load)) return loadArrays(load);
      script.write('subset = np.load(path, mmap_mode="r")[rows]');
      return lone("values");
    default:
      // Other layouts decode or regroup what is stored, so their arrays are not their columns.
      throw refusal(table.layout);
  }
}
