// The Python package's front end: a small loader, and the viewer and the wasm that it fetches.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { digest, Failure, root } from "../setup/shell.mjs";
import { writeNotices } from "./notices.mjs";
import { generated, WASM_FILE } from "./wasm.mjs";

const out = join(root, "python/src/deckle/static");

/**
 * One module that imports nothing, since it is loaded from a blob.
 * @param {string} entry
 * @param {Record<string, string>} [define]
 */
async function bundle(entry, define) {
  const result = await build({
    root: join(root, "www"),
    logLevel: "warn",
    publicDir: false,
    define,
    build: {
      write: false,
      modulePreload: false,
      chunkSizeWarningLimit: Number.POSITIVE_INFINITY,
      rolldownOptions: {
        input: join(root, "www/src/notebook", entry),
        preserveEntrySignatures: "strict",
        output: { codeSplitting: false },
      },
    },
  });
  if (!("output" in result)) throw new Failure(`${entry} was not bundled into one module`);
  return result.output[0];
}

/** @param {string[]} inPackage the files that went into the npm package, which the viewer holds */
export async function buildNotebook(inPackage) {
  const viewer = await bundle("main.ts");
  const wasm = readFileSync(join(generated, WASM_FILE));
  const loader = await bundle("loader.ts", { BUILD: JSON.stringify(digest([viewer.code, wasm])) });

  rmSync(out, { recursive: true, force: true });
  mkdirSync(out);
  writeFileSync(join(out, "viewer.js.gz"), gzipSync(viewer.code));
  writeFileSync(join(out, `${WASM_FILE}.gz`), gzipSync(wasm));
  writeNotices([...inPackage, ...viewer.moduleIds], [out]);
  // Last, because python/hatch_build.py takes it for the sign of a whole build.
  writeFileSync(join(out, "loader.js"), loader.code);
}
