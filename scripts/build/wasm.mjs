// Rust to wasm. Leaves each binary, with its JavaScript glue and types, in src/js/generated.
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

/** @typedef {"core" | "arrow"} Binary */

export const generated = join(root, "src/js/generated");
export const WASM_FILES = { core: "deckle.wasm", arrow: "deckle-arrow.wasm" };

const CORE_BUDGET = 900_000;
// gzip finds far more repeats when like functions are neighbours and none is inlined: 10% in all.
const WASM_OPT_FLAGS = [
  ...["--reorder-functions-by-name", "-Os", "--skip-pass=inlining-optimizing"],
  ...["--strip-debug", "--strip-producers"],
];
const KEEP_BUILDS_MS = 7 * 24 * 3600_000;

/**
 * @param {Binary} binary
 * @param {boolean} release
 * @param {string} out
 */
function compile(binary, release, out) {
  // Both binaries have one name in cargo's folder, so each would evict the other from a shared one.
  const base = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const target = binary === "core" ? base : join(base, binary);
  run("cargo", [
    ...["build", "--lib", "--target", WASM_TARGET, "--target-dir", target],
    ...(binary === "core" ? [] : ["--features", binary]),
    ...(release ? ["--release", "--locked"] : []),
  ]);
  run("wasm-bindgen", [
    join(target, WASM_TARGET, release ? "release" : "debug", "deckle.wasm"),
    ...["--target", "no-modules", "--omit-default-module-path"],
    ...["--out-dir", out, "--out-name", binary],
  ]);
  const wasm = join(out, WASM_FILES[binary]);
  renameSync(join(out, `${binary}_bg.wasm`), wasm);
  rmSync(join(out, `${binary}_bg.wasm.d.ts`));
  if (release) run("wasm-opt", [...WASM_OPT_FLAGS, wasm, "-o", wasm]);
  makeFactory(join(out, binary));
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

/**
 * The folder of a release build. Linking and optimising take minutes, so builds are kept a week.
 * @param {Binary} binary
 */
function releaseBuild(binary) {
  const builds = join(cache, "builds");
  const folder = join(builds, `${binary}-${fingerprint()}`);
  if (existsSync(folder)) return folder;

  mkdirSync(builds, { recursive: true });
  for (const old of readdirSync(builds).map((name) => join(builds, name))) {
    if (statSync(old).mtimeMs < Date.now() - KEEP_BUILDS_MS) rmSync(old, { recursive: true });
  }
  const draft = `${folder}.${process.pid}`;
  compile(binary, true, draft);
  if (!existsSync(folder)) renameSync(draft, folder);
  return folder;
}

/**
 * @param {Binary} binary
 * @param {{ release: boolean }} options
 */
export function buildWasm(binary, { release }) {
  setUpRust();
  if (release) cpSync(releaseBuild(binary), generated, { recursive: true });
  else compile(binary, false, generated);
}

/** Prints the binaries' sizes, and fails if the core is over its budget. */
export function checkSizes() {
  const sizes = Object.values(WASM_FILES).map((name) => {
    const size = gzipSync(readFileSync(join(generated, name)), { level: 9 }).length;
    console.error(`${name}: ${Math.ceil(size / 1000)} KB gzipped`);
    return size;
  });
  if (Number(sizes[0]) > CORE_BUDGET) {
    throw new Failure(`${WASM_FILES.core} is over its budget of ${CORE_BUDGET / 1000} KB gzipped`);
  }
}
