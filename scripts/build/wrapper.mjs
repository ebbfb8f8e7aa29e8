// TypeScript to dist/: an entry for browsers, one for Node, the command line, and the types.
import { copyFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { Failure, root, run } from "../setup/shell.mjs";
import { generated, WASM_FILES } from "./wasm.mjs";

const dist = join(root, "dist");

/** @satisfies {import("esbuild").BuildOptions} */
const COMMON = { absWorkingDir: root, bundle: true, target: "es2022", logLevel: "warning" };

/**
 * @param {"browser" | "node"} platform
 * @param {import("esbuild").BuildOptions} [options]
 */
function buildEntry(platform, options) {
  return build({
    ...COMMON,
    entryPoints: ["src/js/index.ts"],
    outfile: join(dist, `${platform}.js`),
    format: "esm",
    platform,
    tsconfigRaw: {},
    alias: { "#platform": `./src/js/platform/${platform}.ts` },
    ...options,
  });
}

/** The worker as text. Started from a blob, it needs nothing of a bundler and suits any origin. */
async function workerSource() {
  const entryPoints = ["src/js/worker/main.ts"];
  const { outputFiles } = await build({ ...COMMON, entryPoints, minify: true, write: false });
  return outputFiles[0]?.text;
}

export async function buildWrapper() {
  if (!existsSync(join(generated, "core.js"))) {
    throw new Failure("there is no wasm yet. Run `npm run build -- --dev` first");
  }
  if (!existsSync(join(generated, WASM_FILES.arrow))) {
    // A quick build leaves the second binary out, but the wrapper still imports its glue.
    for (const name of ["arrow.js", "arrow.d.ts"]) {
      writeFileSync(join(generated, name), 'export * from "./core.js";\n');
    }
  }
  rmSync(dist, { recursive: true, force: true });
  await buildEntry("node");
  await buildEntry("browser", { define: { WORKER_SOURCE: JSON.stringify(await workerSource()) } });
  for (const name of Object.values(WASM_FILES)) {
    if (existsSync(join(generated, name))) copyFileSync(join(generated, name), join(dist, name));
  }
  run("tsc", ["--project", "tsconfig.types.json"]);
}
