// Makes snippets as the page does, and has Python compare what they load with their tables.

import { execFile } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { open } from "deckle";
import { build } from "esbuild";
import { setUpPython } from "../../../scripts/setup/python.mjs";
import { python, root, tempDir, torch } from "../../support/index.mjs";
import { comparable } from "../../support/plain.mjs";
import { chainsFor } from "./chains.mjs";

const outfile = join(tempDir(), "snippet.mjs");
const deckle = { path: import.meta.resolve("deckle"), external: true };
await build({
  entryPoints: [join(root, "www/src/python/snippet.ts")],
  outfile,
  bundle: true,
  format: "esm",
  plugins: [{ name: "deckle", setup: (on) => on.onResolve({ filter: /^deckle$/ }, () => deckle) }],
});
export const { pythonSnippet, NoScript, HEAD_BYTES } = await import(pathToFileURL(outfile));

/** A dtype, a list of the items' type, or an object of the fields' types. */
function typeOf(values) {
  if (values.kind === "ragged") return [typeOf(values.values)];
  if (values.kind !== "record") return values.dtype;
  return Object.fromEntries(Object.entries(values.fields).map(([k, own]) => [k, typeOf(own)]));
}

/** A column whose name starts with "~" holds sums or logarithms, whose last digits may differ. */
const asComputed = (type) =>
  Array.isArray(type) ? type.map(asComputed) : type.replace(/^float/, "computed float");

/** pandas has NaN for a missing float, so the two count as one. */
function withoutNans(value) {
  if (Array.isArray(value)) return value.map(withoutNans);
  if (value?.constructor !== Object) return Number.isNaN(value) ? null : value;
  return Object.fromEntries(Object.entries(value).map(([name, own]) => [name, withoutNans(own)]));
}

const RUN = join(root, "tests/loaders/snippets/run.py");

/** The path of a file of cases, for run.py. */
function listed(cases) {
  const path = join(tempDir(), "cases.json");
  writeFileSync(path, JSON.stringify(cases));
  return path;
}

const titled = (cases, output) =>
  JSON.parse(output).flatMap((fault, k) => (fault ? `${cases[k].title}\n${fault}` : []));

/** The snippets of some files, which one Python process then runs. */
export class Cases {
  made = [];
  /** The reason for each table that got no snippet. */
  refusals = [];
  ops = new Set();
  /** The error of each chain whose steps do not fit its table. */
  unfit = [];

  /** Adds each table of a file, or the one at `at`, after each chain of steps that fits it. */
  async add(path, { text = { dates: true }, at, declaration, chains = chainsFor, hub } = {}) {
    const input = hub ? `hf://datasets/${hub.repository}/${hub.path}` : path;
    const reopen = (options) => open(input, { ...options, hub: hub?.endpoint });
    const [file, name, isFolder] = [
      await reopen(text),
      basename(path),
      statSync(path).isDirectory(),
    ];
    const head = isFolder || hub ? new Uint8Array() : readFileSync(path).subarray(0, HEAD_BYTES);
    const folder = isFolder ? { root: name, isArchived: false, reopen } : undefined;
    const reading = { file, name, head, text, declaration, folder, hub };
    for (const place of at ? [at] : file.tables.slice(0, 3).map((entry) => entry.path)) {
      const base = await file.table(place, declaration);
      for (const steps of chains(base)) {
        const title = `${reading.name} ${place} ${JSON.stringify(steps)}`;
        const chain = await chainOf(base, steps);
        if (chain instanceof Error) this.unfit.push(`${title}: ${chain.message}`);
        else await this.#addChain(title, dirname(path), reading, chain);
      }
    }
    await file.close();
  }

  async #addChain(title, folder, reading, chain) {
    const table = chain.at(-1);
    let snippet;
    try {
      snippet = await pythonSnippet(reading, chain);
    } catch (error) {
      if (!(error instanceof NoScript)) throw new Error(title, { cause: error });
      return void this.refusals.push(`${reading.name}: ${error.message}`);
    }
    for (const { name, text } of snippet.companions) {
      writeFileSync(join(folder, name), text);
    }
    const types = [];
    for (const { name } of table.columns) {
      const type = typeOf(await table.select([]).read(name));
      types.push([name, name.startsWith("~") ? asComputed(type) : type]);
    }
    for (const { op } of table.steps) this.ops.add(op);
    const rows = comparable(withoutNans(await table.rows()));
    const needsTorch = snippet.code.includes("torch.load");
    this.made.push({
      ...snippet,
      title,
      folder,
      types: Object.fromEntries(types),
      rows,
      needsTorch,
    });
  }

  /** The same as `faults`, for snippets that ask a server in this process. */
  async faultsWhileServing(env) {
    const options = { env: { ...process.env, ...env } };
    const { stdout } = await promisify(execFile)(setUpPython(), [RUN, listed(this.made)], options);
    return titled(this.made, stdout);
  }

  /** What went wrong with each snippet that does not load its table. */
  faults() {
    return [python, torch].flatMap((run) => {
      const cases = this.made.filter(({ needsTorch }) => needsTorch === (run === torch));
      return cases.length ? titled(cases, run(RUN, [listed(cases)])) : [];
    });
  }
}

/** The table after each step, or the error of one that does not fit. */
async function chainOf(base, steps) {
  const chain = [base];
  try {
    for (const step of steps) chain.push(await chain.at(-1).apply([step]));
    await chain.at(-1).rows(0, 1);
    return chain;
  } catch (error) {
    if (error.code !== "argument") throw error;
    return error;
  }
}
