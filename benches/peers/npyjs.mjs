// npyjs for arrays, the browser's own inflater for npz members, and pickleparser for pickles.
import { parse } from "npyjs";
import { Parser } from "pickleparser";
import { figuresOf, finished, gather, runsOf } from "./kernels.mjs";

/** The length of every npy header in these files. */
const HEADER = 128;
const KEYPOINT_VALUES = 144 * 4;

const BY_FILE = { "dense.npy": dense, "sparse.npz": sparse, "people.npz": people };

export const run = finished((file, task) => BY_FILE[task.file](file, task));

async function dense(file, { job, rows }) {
  const width = 16;
  const wanted = job === "first" ? file.slice(0, HEADER + rows.length * width * 4) : file;
  const { data } = parse(await wanted.arrayBuffer());
  if (job === "stats") return figuresOf([data]);
  const result = new Float32Array(rows.length * width);
  for (let k = 0; k < rows.length; k++) {
    for (let j = 0; j < width; j++) result[k * width + j] = data[rows[k] * width + j];
  }
  return { parts: [result] };
}

async function sparse(file, { job, rows }) {
  const inflate = await openZip(file);
  const array = async (name, values = Infinity) =>
    parse(await inflate(name, HEADER + values * 4)).data;
  if (job === "stats") {
    const [shape, data] = await Promise.all([array("shape"), array("data")]);
    return figuresOf([data], Number(shape[0] * shape[1]) - data.length);
  }
  const offsets = await array("indptr", job === "first" ? rows.length + 1 : Infinity);
  const selection = runsOf(rows, (row) => offsets[row]);
  const needed = reach(selection);
  const columns = await Promise.all([array("indices", needed), array("data", needed)]);
  return { parts: [selection.pointers, ...columns.map((values) => gather(values, selection))] };
}

async function people(file, { job, rows }) {
  const inflate = await openZip(file);
  if (job === "stats") return figuresOf([parse(await inflate("keypoints3d")).data]);
  const ranges = frameRanges(await inflate("optional"));
  const selection = runsOf(
    rows,
    (row) => ranges[2 * row],
    (row) => ranges[2 * row + 1],
  );
  const length = HEADER + reach(selection) * KEYPOINT_VALUES * 4;
  const { data } = parse(await inflate("keypoints3d", length));
  return { parts: [selection.pointers, gather(data, selection, KEYPOINT_VALUES)] };
}

const reach = ({ runs }) => runs.reduce((most, [, end]) => Math.max(most, end), 0);

function frameRanges(npy) {
  class Pickled {
    __setstate__(state) {
      this.payload = state[4];
    }
  }
  const nameResolver = { resolve: () => Object.assign(() => new Pickled(), { prototype: {} }) };
  const array = new Parser({ nameResolver }).parse(new Uint8Array(npy, HEADER));
  return new BigInt64Array(array.payload[0].frame_range.payload.slice().buffer);
}

/** Reads a zip's directory, and gives a function that inflates the start of a member. */
async function openZip(file) {
  const view = async (start, end) => new DataView(await file.slice(start, end).arrayBuffer());
  const directory = await view((await view(-22)).getUint32(16, true), -22);
  const members = new Map();
  for (let at = 0; at < directory.byteLength; ) {
    const [name, extra, comment] = [28, 30, 32].map((k) => directory.getUint16(at + k, true));
    const text = new TextDecoder().decode(new Uint8Array(directory.buffer, at + 46, name));
    members.set(
      text,
      [20, 24, 42].map((k) => directory.getUint32(at + k, true)),
    );
    at += 46 + name + extra + comment;
  }
  return async (name, limit = Infinity) => {
    const [packed, size, offset] = members.get(`${name}.npy`);
    const local = await view(offset, offset + 30);
    const start = offset + 30 + local.getUint16(26, true) + local.getUint16(28, true);
    const result = new Uint8Array(Math.min(size, limit));
    // Deflate never grows data by this much, and a shorter slice spares the reading ahead.
    const slice = file.slice(start, start + Math.min(packed, 2 * limit + 65536));
    const reader = slice.stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
    for (let done = 0; done < result.length; ) {
      const { value } = await reader.read();
      result.set(value.subarray(0, result.length - done), done);
      done += value.length;
    }
    reader.cancel().catch(() => undefined);
    return result.buffer;
  };
}
