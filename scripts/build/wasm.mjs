// Rust to wasm. Leaves the binary, with its JavaScript glue and types, in src/js/generated.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { setUpRust, WASM_TARGET } from "../setup/rust.mjs";
import { cache, digest, Failure, probe, root, run } from "../setup/shell.mjs";

export const generated = join(root, "src/js/generated");
export const WASM_FILE = "deckle.wasm";

const GZIPPED_BUDGET = 2_500_000;
// gzip finds far more repeats when like functions are neighbours and none is inlined: 10% in all.
const WASM_OPT_FLAGS = [
  ...["--reorder-functions-by-name", "-Os", "--skip-pass=inlining-optimizing"],
  ...["--strip-debug", "--strip-producers"],
];
// The core's inner loops are in its kernels, so elsewhere only short `#[inline]` functions are worth
// their copies. LLVM's own threshold of 325 makes the binary 3% larger.
const RUSTC_FLAGS = ["-C", "llvm-args=-inlinehint-threshold=100"];
const KEEP_BUILDS_MS = 7 * 24 * 3600_000;

/**
 * @param {boolean} release
 * @param {string} out
 */
function compile(release, out) {
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const profile = release ? "release" : "quick";
  run("cargo", [
    ...["rustc", "--package=deckle", "--lib", "--crate-type=cdylib", "--profile", profile],
    ...["--target", WASM_TARGET, "--target-dir", target],
    ...(release ? ["--locked", "--", ...RUSTC_FLAGS] : []),
  ]);
  run("wasm-bindgen", [
    join(target, WASM_TARGET, profile, "deckle.wasm"),
    ...["--target", "no-modules", "--omit-default-module-path"],
    ...["--out-dir", out, "--out-name", "core"],
  ]);
  const wasm = join(out, WASM_FILE);
  renameSync(join(out, "core_bg.wasm"), wasm);
  rmSync(join(out, "core_bg.wasm.d.ts"));
  if (release) run("wasm-opt", [...WASM_OPT_FLAGS, wasm, "-o", wasm]);
  makeFactory(join(out, "core"));
}

/**
 * wasm-bindgen's glue holds one instance. Inside a function, it holds one for each call.
 * @param {string} stem
 */
function makeFactory(stem) {
  const glue = readFileSync(`${stem}.js`, "utf8");
  writeFileSync(
    `${stem}.js`,
    `export async function instantiate(module) {
// Hidden from the glue, which has no use for them here. Node takes long to load the last two.
let document, Request, Response;
${glue}
await wasm_bindgen({ module_or_path: module });
return { ...wasm_bindgen };
}
`,
  );
  const types = readFileSync(`${stem}.d.ts`, "utf8");
  writeFileSync(
    `${stem}.d.ts`,
    `${types}
export type { wasm_bindgen as Wasm };
export type Bindings = typeof wasm_bindgen;
export function instantiate(module: WebAssembly.Module): Promise<Bindings>;
`,
  );
}

/** A name for everything that a release binary is made from. */
function fingerprint() {
  const sources = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
    .map((name) => join("src", name))
    .filter((path) => !path.startsWith("src/js") && statSync(join(root, path)).isFile());
  const files = [...sources.sort(), "Cargo.toml", "Cargo.lock", ".cargo/config.toml"];
  return digest([
    ...files.flatMap((path) => [path, readFileSync(join(root, path))]),
    readFileSync(fileURLToPath(import.meta.url)),
    `${probe("rustc", ["--version"])} ${probe("wasm-opt", ["--version"])}`,
    ...Object.entries(process.env)
      .filter(([name]) => /RUSTFLAGS$|^CARGO_PROFILE_/.test(name))
      .map(String),
  ]);
}

/** The folder of a release build. Linking and optimising take minutes, so builds are kept a week. */
function releaseBuild() {
  const builds = join(cache, "builds");
  const folder = join(builds, fingerprint());
  if (existsSync(folder)) return folder;

  mkdirSync(builds, { recursive: true });
  for (const old of readdirSync(builds).map((name) => join(builds, name))) {
    if (statSync(old).mtimeMs < Date.now() - KEEP_BUILDS_MS) rmSync(old, { recursive: true });
  }
  const draft = `${folder}.${process.pid}`;
  compile(true, draft);
  if (!existsSync(folder)) renameSync(draft, folder);
  return folder;
}

/** @param {{ release: boolean }} options */
export function buildWasm({ release }) {
  setUpRust();
  if (release) cpSync(releaseBuild(), generated, { recursive: true });
  else compile(false, generated);
}

/** Prints the binary's size, and fails if it is over its budget. */
export function checkSize() {
  const size = gzipSync(readFileSync(join(generated, WASM_FILE)), { level: 9 }).length;
  console.error(`${WASM_FILE}: ${Math.ceil(size / 1000)} KB gzipped`);
  if (size > GZIPPED_BUDGET) {
    throw new Failure(`${WASM_FILE} is over its budget of ${GZIPPED_BUDGET / 1000} KB gzipped`);
  }
}
