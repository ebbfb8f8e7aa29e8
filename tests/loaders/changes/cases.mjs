// What is changed in each layout and format. `edits` go to the second row that is chosen, and
// `added` are new or replaced columns. `stored` has the loader's names for columns, where they differ,
// and `facts` are what else it has to find.
import { fixture } from "../../support/index.mjs";

const IN_ORDER = [0, 1, 2, 4];
const weight = [0.5, 1.5, 2.5, 3.5];
const note = ["a", "longer é", null, "d"];
const zeros = (cell) => (Array.isArray(cell) ? cell.map(zeros) : 0);
const longer = "a much longer word";
const when = "2025-07-01T12:00Z";
const seen = { kind: "dense", dtype: "datetime64[ms]", shape: [4], data: [1, 2, 3, 4] };
const kinds = { "type of kind": "b<a<unused<new" };

const cells = (name) => ({
  name,
  loader: "cells",
  edits: { kind: "new", n: null, word: longer, count: 7, key: "z", g1: 5, "obsm/pca": [1, 2] },
  added: { weight, note, umap: "`obsm/pca` * 2", twice: "X * 2", "layers/counts": "X * 3" },
  stored: { weight: "obs/weight", note: "obs/note", umap: "obsm/umap", twice: "layers/twice" },
  facts: { ...kinds, "type of n": "Int64", "type of count": "Int32", "type of m": "int64" },
});

const frame = (name, loader, edits, facts) => ({
  name,
  loader,
  edits: { n: 9, x: null, word: longer, flag: true, key: "a new key", when, ...edits },
  added: { weight, note, odd: "n % 2 == 1", m: "m / 4", seen },
  facts: { "type of n": "int64", "type of odd": "bool", "type of flag": "bool", ...facts },
});

const climate = (name) => ({
  name,
  loader: "netcdf",
  rows: IN_ORDER,
  edits: { heat: [null, 3.5], rain: 0.125, wind: 9, time: "2024-03-02" },
  added: { weight, wet: "rain > 1", twice: "heat * 2", word: [..."abcd"] },
  warnings: ["dtype-changed /rain"],
  facts: { "type of heat": "int16 by time place", "type of weight": "float64 by time" },
});

const reviews = (name, options) => ({
  name,
  options,
  loader: "hub",
  edits: { label: "good", word: null },
  added: { weight, grade: "1 - grade" },
  facts: { "type of label": ["bad", "good"], "type of grade": ["low", "high"] },
});

export const LIBRARIES = [
  cells("cells.h5ad"),
  cells("cells.zarr"),
  {
    name: "cells.h5ad",
    loader: "cells",
    first: (table) => table.keepLabels("X", ["g2", "g0"]),
    edits: { "layers/counts": [4, 0] },
    added: { X: "X + 1" },
    facts: { genes: ["g2", "g0"] },
  },
  {
    name: "cells.h5ad",
    loader: "genes",
    first: (table) => table.withColumns({ X: "X * 2" }).labels("X"),
    rows: [2, 0],
    edits: { length: 1 },
    added: {
      marker: [true, false],
      loadings: [
        [1, 2],
        [3, 4],
      ],
    },
  },
  { name: "10x.h5", loader: "ten_x", edits: { g1: 5, "obs/_index": "a longer barcode" } },
  {
    name: "10x.h5",
    loader: "cells",
    added: { weight },
    stored: { weight: "obs/weight" },
    layout: "anndata",
    unread: ["obs/_index"],
  },
  ...["csr", "csc", "coo"].map((kind) => ({
    name: `${kind}.npz`,
    loader: "matrix",
    edits: { X: [0, 7, 0] },
  })),
  frame("frame.pkl", "frame", { kind: "new", count: null }, { ...kinds, "type of count": "Int32" }),
  frame("levels.pkl", "frame"),
  { name: "wide.pkl", loader: "frame", edits: { "n/max": 9 }, added: { weight } },
  { name: "numbered.pkl", loader: "frame", edits: { 1: 9 }, added: { weight } },
  { name: "series.h5", loader: "hdfStore", edits: { word: null } },
  frame("fixed.h5", "hdfStore"),
  frame("table.h5", "hdfStore", { kind: "new" }, kinds),
  frame(
    "frame.parquet",
    "parquet",
    { kind: "new", count: null },
    { ...kinds, "type of count": "Int32" },
  ),
  { name: "years.arrow", loader: "feather", rows: [0, 1, 2, 3, 4], edits: { year: 1999 } },
  {
    name: "arrays.npz",
    loader: "numpy",
    edits: { word: longer, pos: [null, 1] },
    added: { weight },
  },
  {
    name: "splits.npz",
    loader: "numpy",
    edits: { y: 9 },
    added: { weight },
    stored: { x: "x_train", y: "y_train", weight: "weight_train" },
    facts: { y_test: [0, 1] },
  },
  { name: "records.npy", loader: "numpy", edits: { word: longer }, added: { weight } },
  { name: "records.h5", loader: "hdf5", edits: { word: longer }, added: { weight } },
  {
    name: "arrays.zarr",
    loader: "store",
    edits: { word: longer },
    added: { weight },
    facts: { "type of word": "<U18" },
  },
  {
    name: "arrays.h5",
    loader: "hdf5",
    edits: { word: longer, colour: "blue" },
    added: { weight, note },
    facts: { "type of word": "|S18 gzip", "type of colour": "{'blue': 1, 'red': 0} None" },
  },
  {
    name: "ragged.h5",
    loader: "hdf5",
    edits: { 0: [[1, 2]], n: 9 },
    added: { weight, twice: "`0` * 2" },
    stored: { twice: "1" },
    warnings: ["renamed /twice"],
  },
  {
    name: "declared.h5",
    declaration: { pointers: "starts" },
    loader: "hdf5",
    edits: { pos: [[1, 2]], n: 9 },
    added: { weight, twice: "pos * 2" },
  },
  {
    name: "nag.h5",
    source: fixture("samples/nag_v3.h5"),
    path: "/level_1",
    loader: "level",
    rows: IN_ORDER,
    edits: { "pos[2]": 9, log_size: zeros },
    added: { weight },
    only: ["pos", "log_size", "weight"],
  },
  {
    name: "people.npz",
    source: fixture("samples/human_multi.npz"),
    loader: "people",
    edits: { image_path: longer, bbox_xywh: zeros },
    added: { weight, twice: "bbox_xywh * 2" },
    only: ["image_path", "bbox_xywh", "weight", "twice"],
  },
  {
    name: "episodes.h5",
    loader: "episodes",
    rows: IN_ORDER,
    edits: { actions: [[1, 2]], "obs/state": [3], task: longer },
    added: { weight: [1, null, 3, 4], "obs/twice": "`obs/state` * 2" },
    unread: ["name", "num_samples"],
  },
  { name: "pairs.pkl", loader: "pickled", edits: { x: [1, 2], y: 9 } },
  { name: "pairs.pkl", loader: "pickled", added: { weight }, warnings: ["renamed /weight"] },
  {
    name: "dicts.pkl",
    loader: "pickled",
    edits: { n: null, tags: [longer] },
    added: { weight, note, lists: [[1], [], null, [2]] },
  },
  climate("climate.nc"),
  climate("climate.zarr"),
  {
    name: "stations.nc",
    loader: "netcdf",
    edits: { heat: zeros, height: 9 },
    added: { weight, twice: "heat * 2" },
  },
  reviews("reviews.parquet"),
  reviews("saved", { format: "datasets", shardRows: 3 }),
  {
    name: "strict.parquet",
    loader: "arrow",
    edits: { n: 9, tags: [1, null], price: 1.25, exact: "1.50" },
    facts: {
      "type of n": "int64!",
      "type of price": "decimal128(5, 2)",
      "type of exact": "decimal128(30, 2)",
    },
  },
  {
    name: "strict.parquet",
    loader: "arrow",
    edits: { n: null, price: 1.125 },
    warnings: ["dtype-changed /price"],
    facts: { "type of n": "int64", "type of price": "double" },
  },
  {
    name: "samples.tar",
    loader: "samples",
    rows: IN_ORDER,
    edits: { cls: 9, txt: longer, "json.n": 7 },
    added: { weight },
    stored: { weight: "weight.json" },
    warnings: ["renamed /weight"],
  },
  ...[{}, { weight }].map((added) => ({
    name: "pets",
    loader: "pets",
    rows: IN_ORDER,
    edits: { label: "new" },
    added,
    only: added.weight ? ["label", "weight"] : [],
    facts: { files: ["ant/0.png", "new/2.png", "bee/3.png", "ant/4.png"] },
  })),
  {
    name: "coco.json",
    loader: "coco",
    rows: [4, 0, 1, 2],
    edits: {
      file_name: longer,
      annotations: ([first, , third]) => [
        first,
        { ...third, category_id: "dog" },
        { ...first, id: 99 },
      ],
    },
    added: { weight },
  },
];

const graphs = (name) => ({
  name,
  loader: "graphs",
  edits: { x: [[1, 2]], edge_index: [[0, 0]], y: [9], smiles: longer },
  added: { weight, note, twice: "x * 2" },
});

export const TENSORS = [
  graphs("graphs.pt"),
  graphs("old-graphs.pt"),
  { name: "tensors.pt", loader: "tensors", edits: { x: [1, 2], n: null }, added: { weight, note } },
  {
    name: "labelled.pt",
    source: fixture("samples/label_tensor.pt"),
    loader: "labelled",
    edits: { x: 9 },
    added: { weight },
    only: ["x", "y", "weight"],
  },
];
