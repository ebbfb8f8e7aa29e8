/** Snippets for the layouts that have a reader of their own, or a fixed shape. */

import { formatPath, literal, segmentsOf } from "../text/names";
import type { Code, Selection } from "./code";

const rowsOf = (module: string, call: string): Code => ({
  imports: [module],
  lines: [`subset = ${module}.${call}[rows]`],
});

/** Encoded groups of an h5ad file, which only anndata knows how to read. */
function elementCode({ table }: Selection): Code {
  return {
    imports: ["anndata", "h5py"],
    lines: [
      `element = anndata.io.read_elem(h5py.File(path)[${literal(formatPath(table.path))}])`,
      'subset = getattr(element, "iloc", element)[rows]',
    ],
  };
}

function levelCode({ table }: Selection): Code {
  const names = table.columns.map(({ name }) => literal(name));
  return {
    imports: ["h5py", "scipy.sparse"],
    lines: [
      `level = h5py.File(path)[${literal(formatPath(table.path))}]`,
      `names = [${names.join(", ")}]`,
      "subset = {name: level[name][:][rows] for name in names if name in level}",
      'for name, group in level.get("_csr_", {}).items():',
      '    parts = (group["values"][:], group["columns"][:], group["pointers"][:])',
      '    subset[name] = scipy.sparse.csr_array(parts, shape=tuple(group["shape"]))[rows]',
      'for kind in ("_cluster_", "_instance_data_", "_obj_"):',
      "    for name, group in level.get(kind, {}).items():",
      '        pointers = group["pointers"][:]',
      '        keys = [key for key in group if key not in ("pointers", "is_index_value", "__sizes__")]',
      "        for key in keys:",
      "            items = [group[key][pointers[row] : pointers[row + 1]] for row in rows]",
      '            subset[name if len(keys) == 1 else f"{name}/{key}"] = items',
    ],
  };
}

export function layoutCode(selection: Selection): Code | undefined {
  const { file, table } = selection;
  const [group] = segmentsOf(table.path);
  if (table.layout === "superpoint") return levelCode(selection);
  if (table.layout === "anndata" && !group) return rowsOf("anndata", "read_h5ad(path)");
  if (table.layout === "10x") {
    // Before version 3, each genome has a group of its own.
    const genome = group && group !== "matrix" ? `, genome=${literal(group)}` : "";
    return rowsOf("scanpy", `read_10x_h5(path${genome}, gex_only=False)`);
  }
  if (table.layout === "sparse" && file.format === "npz") {
    return rowsOf("scipy.sparse", "load_npz(path).tocsr()");
  }
  if (file.tables.some(({ layout }) => layout === "anndata")) return elementCode(selection);
  if (table.columns.some(({ kind }) => kind === "sparse")) {
    return { imports: [], lines: ["# Load the matrix your own way, and take these rows of it."] };
  }
  return undefined;
}
