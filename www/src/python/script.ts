/** A Python script in the making. It finds its own imports and helpers from what its lines use. */
import { HELPERS } from "./helpers";
import { arrayOf, literal } from "./spelling";

/** Says why no script would be sure to load what is shown. */
export class NoScript extends Error {}

/** Row numbers or values that are too many to paste, which the script reads from a file beside it. */
interface Companion {
  name: string;
  text: string;
}

export interface Snippet {
  code: string;
  companions: Companion[];
  /** What the user should know of the result, as sentences. */
  remarks: string[];
}

export const MOST_PASTED = 5000;

const STANDARD = `collections contextlib csv decimal fractions gzip importlib json pathlib pickle re
  shutil tempfile unicodedata zipfile`.split(/\s+/);
const LIBRARIES = `anndata h5py huggingface_hub safetensors.numpy safetensors.torch scanpy
  scipy.sparse torch zarr`.split(/\s+/);
const ALIASES = { np: "numpy", pa: "pyarrow", pd: "pandas", pq: "pyarrow.parquet" };

const STRINGS_AND_COMMENTS = /""".*?"""|"(?:[^"\\]|\\.)*"|#.*/g;

/** The names in some code, each with its attributes, such as `np.arange`. */
const namesIn = (code: string) =>
  new Set(code.replace(STRINGS_AND_COMMENTS, "").match(/(?<![\w.])[a-z_][\w.]*/gi));

function helpersFor(code: string): string[] {
  const used = namesIn(code);
  // A set's loop also meets what is added during it.
  for (const name of used) for (const inner of namesIn(HELPERS.get(name) ?? "")) used.add(inner);
  return [...HELPERS].filter(([name]) => used.has(name)).map(([, source]) => source);
}

function importsFor(code: string): string {
  const names = [...namesIn(code)];
  const isUsed = (module: string) => names.some((name) => name.startsWith(`${module}.`));
  const aliased = Object.entries(ALIASES).filter(([alias]) => isUsed(alias));
  const libraries = [
    ...LIBRARIES.filter(isUsed),
    ...aliased.map(([alias, module]) => `${module} as ${alias}`),
  ];
  return [STANDARD.filter(isUsed), libraries.sort()]
    .filter((modules) => modules.length)
    .map((modules) => modules.map((module) => `import ${module}`).join("\n"))
    .join("\n\n");
}

/** FNV-1a. In a file's name, it keeps a script from reading the rows of an earlier one. */
function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export class Script {
  /** Whether some values that are shown as text have other types in Python. */
  hasMixedValues = false;
  readonly #lines: string[] = [];
  readonly #companions = new Map<string, Companion>();
  readonly #remarks = new Set<string>();

  /** Adds these lines, but for those that are `false`. */
  write(...lines: (string | false)[]): void {
    this.#lines.push(...lines.filter((line) => line !== false));
  }

  /** Gives a name to an array of whole numbers. */
  define(name: string, numbers: ArrayLike<number>): void {
    this.write(`${name} = ${this.array(name, numbers)}`);
  }

  /** The expression for an array of whole numbers. `name` is for their file, if they need one. */
  array(name: string, numbers: ArrayLike<number>): string {
    const file = () => this.#beside(name, "txt", Array.from(numbers).join("\n"));
    return arrayOf(numbers, MOST_PASTED) ?? `np.loadtxt(${file()}, dtype=np.int64)`;
  }

  /** The expression for the value of some JSON, which goes into a file. */
  saved(json: string): string {
    return `json.loads(pathlib.Path(${this.#beside("values", "json", json)}).read_bytes())`;
  }

  remark(sentence: string): void {
    this.#remarks.add(sentence);
  }

  finish(): Snippet {
    const body = this.#lines.join("\n");
    const helpers = helpersFor(body);
    const imports = importsFor([...helpers, body].join("\n"));
    return {
      code: `${[imports, ...helpers, body].join(helpers.length ? "\n\n\n" : "\n\n")}\n`,
      // A translation that was given up may have asked for one.
      companions: [...this.#companions.values()].filter(({ name }) => body.includes(name)),
      remarks: [...this.#remarks],
    };
  }

  #beside(stem: string, suffix: string, text: string): string {
    const key = `${fingerprint(text)}.${suffix}`;
    const companion = this.#companions.get(key) ?? { name: `${stem}-${key}`, text };
    this.#companions.set(key, companion);
    return literal(companion.name);
  }
}
