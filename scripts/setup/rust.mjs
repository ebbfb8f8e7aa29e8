import { existsSync } from "node:fs";
import {
  bindgenVersion,
  Failure,
  install,
  installFromCargo,
  installFromConda,
  probe,
  which,
} from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";

function hasWasmTarget() {
  const libraries = probe("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  return libraries !== undefined && existsSync(libraries);
}

/**
 * Completes the toolchain with rustup, or replaces it where micromamba is at hand: that also works
 * behind a package mirror, which rustup cannot use.
 * @param {"target" | "component"} kind
 * @param {string[]} names
 */
function completeRust(kind, names) {
  if (which("micromamba")) {
    installFromConda("rust", [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`]);
  } else if (which("rustup")) {
    const what = `Rust's ${names.join(" and ")}`;
    install(what, ["rustup", kind, "add", ...names], { timeout: 5 * 60_000 });
  } else {
    throw new Failure(`Rust with ${names.join(" and ")} is needed. Get it at https://rustup.rs`);
  }
}

/** What compiling to wasm needs. */
export function setUpRust() {
  if (!hasWasmTarget()) completeRust("target", [WASM_TARGET]);
  if (probe("wasm-bindgen", ["--version"])?.split(" ")[1] !== bindgenVersion) {
    installFromCargo(`wasm-bindgen-${bindgenVersion}`, `wasm-bindgen-cli@${bindgenVersion}`);
  }
}

export function setUpRustLinters() {
  if (probe("cargo", ["clippy", "--version"]) && probe("cargo", ["fmt", "--version"])) return;
  completeRust("component", ["clippy", "rustfmt"]);
}

export function setUpWasmPack() {
  if (which("wasm-pack")) return;
  if (which("micromamba")) installFromConda("wasm-pack", ["wasm-pack"]);
  else installFromCargo("wasm-pack", "wasm-pack");
}
