/** A file's tree in Python: `root`, and the way from it to some rows of an array. */
import type { Entry, Form } from "deckle";
import { isNumber } from "../../text/dtypes";
import { NoScript } from "../script";
import { literal } from "../spelling";
import type { Load } from "./load";

export type Keys = readonly string[];

/** The encodings of a column that is a group of datasets. */
const IN_PARTS = /^(ragged|nullable|dataframe|csr|csc)/;

/** The layouts whose columns are the arrays just as they are stored. */
const STORED_LAYOUTS = ["array", "records", "declared", "ragged"];

export const CAUTION = "  # runs code from the file";

/** Values that were saved one after another are a list, as in deckle. */
const readingEach = (call: string) => [
  "saved = []",
  'with open(path, "rb") as file:',
  "    while file.peek(1).strip():",
  `        saved.append(${call})${CAUTION}`,
  "root = saved if len(saved) > 1 else saved[0]",
];

const isPlain = ({ kind, dtype = "object" }: Partial<Entry> = {}) =>
  kind === "dense" && (isNumber(dtype) || dtype === "bool");

export class Tree {
  readonly #load: Load;
  readonly #listings = new Map<string, Promise<Map<string, Entry>>>();
  /** Whether brackets lead from a group to its child. A pickle also has lists and objects. */
  #isIndexed = false;

  constructor(load: Load) {
    this.#load = load;
  }

  /** The children of a group, by name. An array has none. */
  list(keys: Keys): Promise<Map<string, Entry>> {
    const { file, call } = this.#load;
    const id = JSON.stringify(keys);
    const listing =
      this.#listings.get(id) ??
      file.list(keys, call).then((entries) => new Map(entries.map((own) => [own.name, own])));
    this.#listings.set(id, listing);
    return listing;
  }

  async entry(keys: Keys): Promise<Entry | undefined> {
    const parent = keys.slice(0, -1);
    if (!keys.length || (parent.length && !(await this.entry(parent)))) return undefined;
    return (await this.list(parent)).get(keys.at(-1) ?? "");
  }

  /** Writes the Python that makes `root`, in which the arrays at these paths will be read. */
  async open(paths: readonly Keys[]): Promise<void> {
    const { script, file, table } = this.#load;
    const entries = await Promise.all(paths.map((keys) => this.entry(keys)));
    switch (file.format) {
      case "hdf5":
        this.#isIndexed = true;
        return script.write(
          "with contextlib.suppress(ImportError):",
          "    import hdf5plugin  # for Blosc, zstd and LZ4",
          "root = h5py.File(path)",
        );
      case "zarr":
        if (
          !STORED_LAYOUTS.includes(table.layout) ||
          !entries.every((own, k) => !paths[k]?.length || isPlain(own))
        ) {
          throw new NoScript("Only plain arrays of numbers are read from a Zarr store.");
        }
        this.#isIndexed = true;
        return script.write('root = zarr.open(path, mode="r")');
      case "safetensors": {
        this.#isIndexed = true;
        const all = [...(await this.list([])).values()];
        const beyondNumpy = all.some(({ dtype }) => /^(bfloat16|float8)/.test(dtype ?? ""));
        return script.write(
          `root = safetensors.${beyondNumpy ? "torch" : "numpy"}.load_file(path)`,
        );
      }
      case "npz":
        this.#isIndexed = paths.every((keys, k) => keys.length === 1 && isPlain(entries[k]));
        if (this.#isIndexed) {
          return script.write("root = np.load(path)  # arrays of objects need allow_pickle=True");
        }
        await this.#refuseInternals(paths);
        return script.write(`root = np.load(path, allow_pickle=True)${CAUTION}`);
      case "npy":
        await this.#refuseInternals(paths);
        return script.write(...readingEach("np.load(file, allow_pickle=True)"));
      case "pickle":
        await this.#refuseInternals(paths);
        // Python 2's arrays load only with this encoding.
        return script.write(...readingEach('pickle.load(file, encoding="latin1")'));
      case "torch":
        await this.#refuseInternals(paths);
        return script.write(
          `root = torch.load(path, map_location="cpu", weights_only=False)${CAUTION}`,
        );
      default:
      // The loader of a tabular format has made `root` of its columns.
    }
  }

  /** The expression for the whole array at a path. */
  node(keys: Keys): string {
    if (this.#isIndexed) return `root${keys.map((key) => `[${literal(key)}]`).join("")}`;
    return `find(${["root", ...keys.map(literal)].join(", ")})`;
  }

  /** The function that takes rows of the array at a path, whose values have this form. */
  async reader(keys: Keys, { kind, dtype }: Pick<Form, "kind" | "dtype">): Promise<string> {
    const { file, call } = this.#load;
    if (file.format === "zarr") return "read";
    if (file.format !== "hdf5") return "take";
    const attributes = await file.attributes(keys, call);
    const encoding = attributes["encoding-type"] ?? attributes.h5sparse_format ?? "array";
    if (kind === "categorical" || IN_PARTS.test(`${encoding}`)) return "decode";
    return dtype === "str" ? "read_text" : "read";
  }

  /** What a pickle hands to a class can be browsed, but is gone once the class has been made. */
  async #refuseInternals(paths: readonly Keys[]): Promise<void> {
    const { file, call } = this.#load;
    for (const keys of paths) {
      for (const [depth, key] of keys.entries()) {
        const { class: name } = await file.attributes(keys.slice(0, depth), call);
        if (typeof name !== "string") continue;
        if (key !== "args" && key !== "state" && !name.startsWith("pandas.")) continue;
        throw new NoScript(`These arrays are the inner parts of a pickled ${name}.`);
      }
    }
  }
}
