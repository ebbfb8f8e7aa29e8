// In Node, the bundler swaps this import for h5wasm/node, which reads paths directly.
import h5wasm from "h5wasm";
import { figuresOf, finished, gather, groupRows, runsOf } from "./kernels.mjs";

export const prepare = () => h5wasm.ready;

let mounts = 0;

async function pathOf(input, strategy) {
  if (typeof input === "string") return input;
  const { FS } = await h5wasm.ready;
  const folder = `/${mounts++}`;
  const path = `${folder}/${input.name}`;
  FS.mkdir(folder);
  if (strategy.endsWith("mounted")) FS.mount(FS.filesystems.WORKERFS, { files: [input] }, folder);
  else FS.writeFile(path, new Uint8Array(await input.arrayBuffer()), { canOwn: true });
  return path;
}

export const run = finished(async (input, task) => {
  const file = new h5wasm.File(await pathOf(input, task.strategy), "r");
  try {
    return (task.file === "cells.h5ad" ? cells : groups)(file, task);
  } finally {
    file.close();
  }
});

function groups(file, task) {
  if (task.job === "stats") return figuresOf([file.get("1").value]);
  const [pointers, ids, positions] = select(file, "pointers", ["0", "1"], task);
  return { parts: [pointers, ids, pointers, positions] };
}

function cells(file, task) {
  if (task.job === "stats") {
    const [rows, width] = Array.from(file.get("X").attrs.shape.value, Number);
    const data = file.get("X/data").value;
    return figuresOf([data], rows * width - data.length);
  }
  if (task.job === "group") {
    const categories = file.get(`${task.group}/categories`).value;
    const [codes, sizes] = groupRows([file.get(`${task.group}/codes`).value]);
    return { parts: [codes.map((code) => categories[code]), sizes] };
  }
  if (task.job === "columns") return { parts: genes(file, task.columns) };
  return { parts: select(file, "X/indptr", ["X/indices", "X/data"], task) };
}

function genes(file, wanted) {
  const [names, pointers, indices, data] = ["var/_index", "X/indptr", "X/indices", "X/data"].map(
    (path) => file.get(path).value,
  );
  const columns = wanted.map(() => new Float32Array(pointers.length - 1));
  const slots = new Int8Array(names.length).fill(-1);
  for (const [slot, name] of wanted.entries()) slots[names.indexOf(name)] = slot;
  for (let row = 0, k = 0; row < pointers.length - 1; row++) {
    for (const end = pointers[row + 1]; k < end; k++) {
      if (slots[indices[k]] >= 0) columns[slots[indices[k]]][row] = data[k];
    }
  }
  return columns;
}

function select(file, pointersPath, paths, { job, rows, strategy }) {
  const stored = file.get(pointersPath);
  const offsets = job === "first" ? stored.slice([[0, rows.length + 1]]) : stored.value;
  const selection = runsOf(rows, (row) => offsets[row]);
  const columns = paths.map((path) => {
    const dataset = file.get(path);
    const width = dataset.shape[1] ?? 1;
    if (job === "first") return dataset.slice([[0, selection.pointers.at(-1)]]);
    if (strategy.startsWith("whole")) return gather(dataset.value, selection, width);
    return bySlices(dataset, selection, width);
  });
  return [selection.pointers, ...columns];
}

/** In file order, which is kindest to the library's caches. */
function bySlices(dataset, { runs, pointers }, width) {
  const order = [...runs.keys()].sort((a, b) => runs[a][0] - runs[b][0]);
  let result;
  for (const k of order.filter((k) => runs[k][0] < runs[k][1])) {
    const values = dataset.slice([runs[k]]);
    result ??= new values.constructor(pointers.at(-1) * width);
    result.set(values, pointers[k] * width);
  }
  return result;
}
