/** h5ad and Cell Ranger's files, through the libraries that know their encodings. */
import type { Column, Path, Table } from "deckle";
import { formatPath, segmentsOf } from "../../text/names";
import { columnCode } from "../names";
import { NoScript } from "../script";
import { dictionaryOf, type Field, literal } from "../spelling";
import { FRAME, isSeries, type Subset } from "../subset";
import type { Load } from "./load";

/** Where an `AnnData` holds a column. A name without a slash is that of one added to `obs`. */
function memberOf(name: string): string {
  if (name === "X" || name === "raw/X") return `subset.${name.replace("/", ".")}`;
  const [, holder = "obs", key = name] = /^(obs|layers|obsm)\/(.*)$/s.exec(name) ?? [];
  return `subset.${holder}[${literal(key)}]`;
}

const isInObs = (name: string) => memberOf(name).startsWith("subset.obs[");

function memberCode({ name, kind }: Column, index: string | undefined): string {
  if (name === index) return "subset.obs_names.tolist()";
  const member = memberOf(name);
  if (kind === "sparse") return `scipy.sparse.csr_array(${member})`;
  return kind === "record" || isInObs(name) ? `cells_of(${member})` : member;
}

const genesOf = (holder: string, column: string) =>
  `${holder}${column === "raw/X" ? ".raw" : ""}.var`;

function annotated(whole: Table): Subset {
  const index = whole.columns.find(({ name }) => name.startsWith("obs/"))?.name;
  const isNameTaken = whole.columns.some(({ name }) => /^obs\/group_*$/.test(name));
  return {
    toColumns: ({ columns }) => [
      `subset = ${dictionaryOf(columns.map((own): Field => [own.name, memberCode(own, index)]))}`,
    ],
    addColumn: isNameTaken
      ? undefined
      : (name, values) => ["subset = subset.copy()", `subset.obs[${literal(name)}] = ${values}`],
    keepLabels(columns) {
      if (columns.some(({ name }) => name === "raw/X")) return undefined;
      const matrices = columns.filter(({ kind }) => kind === "sparse");
      // deckle lists the entries that are left in the order of their genes.
      const sorting = matrices.map(({ name }) => `${memberOf(name)}.sum_duplicates()`);
      return ["subset = subset[:, kept].copy()", ...sorting];
    },
    labelsOf: (column) => `${genesOf("subset", column)}.index.tolist()`,
    cellsOf: (column) => memberCode(column, index),
    opening: "subset = subset.copy()",
    put({ columns }, { name, shape }, { kind, code }) {
      const member = memberOf(name);
      const rival = columns.find((own) => memberOf(own.name) === member);
      if (name === index || name === "raw/X" || (rival && rival.name !== name)) return undefined;
      if (isInObs(name)) return kind === "series" ? [`${member} = (${code}).array`] : undefined;
      const fits = kind === "array" && `${rival?.shape.slice(1)}` === `${shape.slice(1)}`;
      return fits ? [`${member} = ${code}`] : undefined;
    },
    set(column, value) {
      const member = memberOf(column.name);
      if (column.name === index || !isInObs(column.name) || !isSeries(column)) return undefined;
      return [`${member} = edited_series(${member}, changed, ${value})`];
    },
  };
}

async function readingCode({ file, call }: Load, { path, layout }: Table): Promise<string> {
  const [group] = segmentsOf(path);
  if (layout === "10x") {
    const names = async (own: Path) => (await file.list(own, call)).map(({ name }) => name);
    const isNew = (await names(path)).includes("features");
    const stored = await names(isNew ? [...segmentsOf(path), "features"] : path);
    const wanted = isNew ? ["id", "name", "feature_type"] : ["genes", "gene_names"];
    const lacking = wanted.find((name) => !stored.includes(name));
    if (lacking) throw new NoScript(`Scanpy needs the array “${lacking}”, which this file lacks.`);
    // Before version 3, each genome has a group of its own.
    const genome = group && group !== "matrix" ? `, genome=${literal(group)}` : "";
    return `scanpy.read_10x_h5(path${genome}, gex_only=False)`;
  }
  if (file.format === "zarr") return "anndata.read_zarr(path)";
  if (!group) return "anndata.read_h5ad(path)";
  return `anndata.io.read_elem(h5py.File(path)[${literal(formatPath(path))}])`;
}

export async function loadCells(load: Load): Promise<Subset> {
  load.script.write(`subset = ${await readingCode(load, load.table)}[rows]`);
  return annotated(load.table);
}

/** The genes that label a column of `cells`, as a frame whose first column is their index. */
export async function loadGenes(load: Load, cells: Table, column: string): Promise<Subset> {
  const { script, table } = load;
  script.write(
    `genes = ${genesOf(await readingCode(load, cells), column)}`,
    `subset = genes.reset_index(names=${literal(table.columns[0]?.name ?? "")}).iloc[rows].copy()`,
  );
  if (segmentsOf(table.path).at(-1) !== "raw.var") return FRAME;
  // In files from before its version 0.7, anndata leaves the raw genes' categories as codes.
  for (const { name } of table.columns.filter(({ kind }) => kind === "categorical")) {
    const categories = `h5py.File(path)["raw.cat"][${literal(`${name}_categories`)}].asstr()[:]`;
    script.write(
      `${columnCode(name)} = pd.Categorical.from_codes(${columnCode(name)}, ${categories})`,
    );
  }
  return FRAME;
}
