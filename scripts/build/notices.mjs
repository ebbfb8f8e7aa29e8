// The licences of all that is compiled or bundled into the package and the page.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { WASM_TARGET } from "../setup/rust.mjs";
import { Failure, root, run } from "../setup/shell.mjs";

/** @typedef {{ name: string, version: string, license?: string, authors?: string[], folder: string }} Library */

const NAME = "THIRD-PARTY-NOTICES.txt";
const PREAMBLE = `deckle contains the libraries below, and Rust's standard library (MIT OR Apache-2.0,
copyright The Rust Project Contributors). Each text follows the libraries that ship it.`;

/** @param {string[]} args */
function cargo(args) {
  const all = [...args, "--locked"];
  return run("cargo", all, { stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 });
}

/** @returns {Library[]} */
function crates() {
  const tree = [
    "tree",
    "--target",
    WASM_TARGET,
    "--edges",
    "normal,no-proc-macro",
    "--prefix=none",
  ];
  const linked = new Set(cargo(tree).match(/^\S+ v\S+/gm));
  /** @type {{ packages: (Library & { manifest_path: string, source: string | null })[] }} */
  const { packages } = JSON.parse(
    cargo(["metadata", "--format-version=1", "--filter-platform", WASM_TARGET]),
  );
  return packages
    .filter(({ name, version, source }) => source !== null && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/**
 * @param {string[]} bundled
 * @returns {Library[]}
 */
function npmPackages(bundled) {
  const folders = bundled.flatMap(
    (path) => /^[^\0]*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  return [...new Set(folders.map((folder) => resolve(root, folder)))].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    return { name, version, license, folder };
  });
}

/** @param {Library} library */
function textsOf({ name, license, authors, folder }) {
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((file) => file.isFile() && /^(licen[cs]e|copying|copyright|notice)/i.test(file.name))
    .map((file) => readFileSync(join(folder, file.name), "utf8").trimEnd());
  if (texts.length > 0) return texts;
  if (!license) throw new Failure(`${name} states no licence, so it cannot be shipped`);
  const holders = authors?.join(", ") || `the ${name} authors`;
  return [`By ${holders}, under the standard terms of ${license}. It ships no text of its own.`];
}

/**
 * Writes the notices into each of some folders, since any of them may travel alone.
 * @param {string[]} bundled the files that the JavaScript bundles were made from
 * @param {string[]} folders
 */
export function writeNotices(bundled, folders) {
  /** @type {Map<string, string[]>} */
  const users = new Map();
  for (const library of [...crates(), ...npmPackages(bundled)]) {
    const title = `${library.name} ${library.version} (${library.license ?? "see the text"})`;
    for (const text of textsOf(library)) users.set(text, [...(users.get(text) ?? []), title]);
  }
  const sections = [...users].map(([text, titles]) => `${titles.join("\n")}\n\n${text}`);
  const notices = `${[PREAMBLE, ...sections].join(`\n\n${"=".repeat(80)}\n`)}\n`;
  for (const folder of folders) writeFileSync(resolve(root, folder, NAME), notices);
}
