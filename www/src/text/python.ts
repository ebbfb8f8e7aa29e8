/** Python that loads the same rows. Names from a file appear only inside string literals. */
import type { DeckleFile, Declaration, Format, Path, Plain, Table } from "deckle";
import { isNumber } from "./dtypes";
import { formatPath, literal, segmentsOf } from "./names";

export const ROWS_FILE = "rows.txt";
const MOST_RUNS = 5000;

/** Row numbers as a NumPy expression, or `undefined` if they are too many to paste. */
export function spellRows(rows: Float64Array): string | undefined {
  const parts: string[] = [];
  for (let start = 0; start < rows.length; ) {
    const first = rows[start] ?? 0;
    let count = 1;
    while (rows[start + count] === first + count) count++;
    if (count < 3) count = 1;
    if (parts.push(count > 1 ? `${first}:${first + count}` : `${first}`) > MOST_RUNS) return;
    start += count;
  }
  if (!parts.length) return "np.arange(0)";
  const lines = parts.join(", ").match(/\S.{0,82}(,|$)/g) ?? [];
  return lines.length > 1 ? `np.r_[\n    ${lines.join("\n    ")}\n]` : `np.r_[${lines}]`;
}

interface Selection {
  source: { name: string };
  file: DeckleFile;
  table: Table;
  declaration?: Declaration;
  rows?: string;
}

interface Code {
  imports: string[];
  lines: string[];
}

const TRUST = "  # runs code from the file";

const LOADERS: Partial<Record<Format, [module: string, call: string]>> = {
  hdf5: ["h5py", "h5py.File(path)"],
  npy: ["", `np.load(path, allow_pickle=True)${TRUST}`],
  npz: ["", `np.load(path, allow_pickle=True)${TRUST}`],
  pickle: ["pickle", `pickle.load(open(path, "rb"))${TRUST}`],
  torch: ["torch", `torch.load(path, map_location="cpu", weights_only=False)${TRUST}`],
  safetensors: ["safetensors.numpy", "safetensors.numpy.load_file(path)"],
};

const WALK = `

def node(*keys):
    found = root
    for key in keys:
        if isinstance(found, np.ndarray) and found.shape == ():
            found = found.item()
        if not isinstance(found, (list, tuple)):
            found = found[key]
        elif key.isdigit():
            found = found[int(key)]
        else:
            found = [record.get(key) for record in found]
    return found

`;

/** pandas is told the dialect that deckle found, which a text file's attributes give. */
async function frameCode({ file }: Selection): Promise<Code | undefined> {
  const isDelimited = file.format === "csv" || file.format === "tsv";
  const { separator, header, decimal, encoding } = isDelimited
    ? await file.attributes()
    : ({} as Record<string, Plain>);
  const options = [
    "path",
    separator !== "," && `sep=${literal(`${separator}`)}`,
    typeof header === "number" ? header > 0 && `skiprows=${header}` : "header=None",
    decimal === "," && 'decimal=","',
    encoding !== "utf-8" && `encoding=${literal(`${encoding}`)}`,
  ];
  const csv = `pd.read_csv(${options.filter(Boolean).join(", ")})`;
  const readers: Partial<Record<Format, string>> = {
    csv,
    tsv: csv,
    jsonl: "pd.read_json(path, lines=True, precise_float=True)",
    json: "pd.read_json(path, precise_float=True)",
    parquet: "pd.read_parquet(path)",
  };
  if (file.format === "arrow") {
    const lines = [
      "stream = pa.memory_map(path)",
      'reader = pa.ipc.open_file if stream.read_at(6, 0) == b"ARROW1" else pa.ipc.open_stream',
      "subset = reader(stream).read_all().take(rows)",
    ];
    return { imports: ["pyarrow as pa"], lines };
  }
  const reader = readers[file.format];
  return reader
    ? { imports: ["pandas as pd"], lines: [`subset = ${reader}.iloc[rows]`] }
    : undefined;
}

function matrixCode({ file, table }: Selection): Code | undefined {
  const one = (module: string, reader: string) => ({
    imports: [module],
    lines: [`subset = ${module}.${reader}[rows]`],
  });
  const isWhole = !segmentsOf(table.path).length;
  if (table.layout === "anndata" && isWhole) return one("anndata", "read_h5ad(path)");
  if (table.layout === "10x") return one("scanpy", "read_10x_h5(path, gex_only=False)");
  if (table.layout === "sparse" && file.format === "npz") {
    return one("scipy.sparse", "load_npz(path).tocsr()");
  }
  if (file.format === "npy" && isWhole && table.layout === "array" && !table.mainColumn) {
    return { imports: [], lines: ['subset = np.load(path, mmap_mode="r")[rows]'] };
  }
  return undefined;
}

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

async function arraysCode({ file, table, declaration }: Selection): Promise<Code> {
  const here = segmentsOf(table.path);
  const siblings = (await file.list(here).catch(() => [])).map(({ name }) => name);
  const isPlainArchive =
    file.format === "npz" &&
    !here.length &&
    table.layout !== "humandata" &&
    table.columns.every(
      (column) =>
        siblings.includes(column.name) && isNumber(((declaration && column.items) || column).dtype),
    );
  const [module = "", loader = ""] = isPlainArchive
    ? ["", "np.load(path)"]
    : (LOADERS[file.format] ?? []);
  // Only a pickle wraps its dictionaries in arrays and lists.
  const walks = loader.endsWith(TRUST);
  const node = (path: Path) => {
    const isAbsolute = typeof path === "string" && path.startsWith("/");
    const keys = [...(isAbsolute ? [] : here), ...segmentsOf(path)].map(literal);
    return walks ? `node(${keys.join(", ")})` : `root${keys.map((key) => `[${key}]`).join("")}`;
  };
  const lines = [`root = ${loader}`, walks ? WALK : "\n"];
  if (table.layout === "label-tensor") {
    return { imports: [module], lines: [...lines, `subset = ${node([])}[rows.tolist()]`] };
  }

  const { ranges, sizes, pointers = table.layout === "ragged" && "pointers" } = declaration ?? {};
  const fromPointers = "spans = np.c_[pointers[:-1], pointers[1:]][rows]";
  let spans: string[] = [];
  if (pointers) spans = [`pointers = np.asarray(${node(pointers)}, dtype=int)`, fromPointers];
  if (sizes) spans = [`pointers = np.r_[0, np.cumsum(${node(sizes)}, dtype=int)]`, fromPointers];
  const frames = siblings.includes("frame_range") ? "frame_range" : "optional/frame_range";
  const rangePath = table.layout === "humandata" && table.mainColumn !== null ? frames : ranges;
  if (rangePath) spans = [`spans = np.asarray(${node(rangePath)}, dtype=int)[rows]`];

  const entries = table.columns.map(({ name, items }) => {
    const isWhole = table.layout === "array" && name === "values";
    const array = node(isWhole ? [] : siblings.includes(name) ? [name] : name);
    return `    ${literal(name)}: ${items && spans.length ? "items" : "take"}(${array}),`;
  });
  const helpers = [
    entries.some((entry) => entry.includes('": take(')) &&
      "def take(values):\n    return [values[row] for row in rows]\n\n",
    spans.length > 0 &&
      "def items(values):\n    return [values[start:stop] for start, stop in spans]\n\n",
  ].filter((helper) => helper !== false);
  return {
    imports: [module],
    lines: [...lines, ...helpers, ...spans, "subset = {", ...entries, "}"],
  };
}

export async function pythonSnippet(selection: Selection): Promise<string> {
  const { source, file, table, rows } = selection;
  let code = (await frameCode(selection)) ?? matrixCode(selection);
  if (table.layout === "superpoint") code = levelCode(selection);
  if (file.tables.some(({ layout }) => layout === "anndata")) code ??= elementCode(selection);
  if (table.columns.some(({ kind }) => kind === "sparse")) {
    code ??= { imports: [], lines: ["# Load the matrix your own way, and take these rows of it."] };
  }
  code ??= await arraysCode(selection);
  return [
    ...["numpy as np", ...code.imports.filter(Boolean)].sort().map((name) => `import ${name}`),
    "",
    `path = ${literal(source.name)}`,
    `rows = ${rows ?? `np.loadtxt(${literal(ROWS_FILE)}, dtype=int)`}`,
    ...code.lines,
    "",
  ].join("\n");
}
