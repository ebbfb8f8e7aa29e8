// TypeScript to dist/: an entry for browsers, one for Node, the command line, and the types.
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { Failure, root, run } from "../setup/shell.mjs";
import { writeCatalogue } from "./catalogue.mjs";
import { generated, WASM_FILE } from "./wasm.mjs";

const dist = join(root, "dist");

/** The server's libraries are CommonJS, and ask for Node's own modules with `require`. */
const REQUIRE = `import { createRequire } from "node:module";
const require = createRequire(import.meta.url);`;

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
function bundle(entry, options) {
  return build({
    absWorkingDir: root,
    entryPoints: [join("src/js", entry)],
    bundle: true,
    format: "esm",
    target: "es2022",
    // The type checker's `paths` would override the choice of platform.
    tsconfigRaw: {},
    alias: {
      "#platform": `./src/js/platform/${options.platform}.ts`,
      "#workers": `./src/js/pool/${options.platform}.ts`,
    },
    logLevel: "warning",
    ...options,
    metafile: true,
  });
}

/** Builds the package, and gives the paths of the files that went into it. */
export async function buildWrapper() {
  if (!existsSync(join(generated, "core.js"))) {
    throw new Failure("there is no wasm yet. Run `npm run build -- --dev` first");
  }
  await writeCatalogue();
  rmSync(dist, { recursive: true, force: true });

  // A worker travels as text. Started from a blob, it needs no bundler and suits any origin.
  const asText = /** @type {const} */ ({
    platform: "browser",
    format: "iife",
    minify: true,
    write: false,
  });
  const pool = await bundle("pool/main.ts", asText);
  const define = { POOL_SOURCE: JSON.stringify(pool.outputFiles?.[0]?.text) };
  const worker = await bundle("worker/main.ts", { ...asText, define });
  const entries = await Promise.all([
    bundle("index.ts", {
      platform: "browser",
      outfile: "dist/browser.js",
      define: { ...define, WORKER_SOURCE: JSON.stringify(worker.outputFiles?.[0]?.text) },
    }),
    bundle("index.ts", { platform: "node", outfile: "dist/node.js", define }),
    bundle("cli/main.ts", {
      platform: "node",
      outfile: "dist/cli.js",
      external: ["deckle"],
      banner: { js: REQUIRE },
    }),
  ]);
  copyFileSync(join(generated, WASM_FILE), join(dist, WASM_FILE));
  run("tsc", ["--project", "tsconfig.types.json"]);
  return [worker, ...entries].flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
