import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "../../scripts/setup/shell.mjs";

const benches = join(root, "benches");

/** Inside node_modules, so that git ignores it and h5wasm/node can be imported from it. */
export const bundles = join(benches, "node_modules/.bundles");

/** Each reader's source, by the name of its bundle. */
const READERS = {
  deckle: "deckle.mjs",
  "deckle-sitting": "sitting/deckle.mjs",
  duckdb: "peers/duckdb/reader.mjs",
  h5wasm: "peers/h5wasm.mjs",
};
const BROWSER_ONLY = {
  hyparquet: "peers/hyparquet.mjs",
  npyjs: "peers/npyjs.mjs",
  udsv: "peers/udsv.mjs",
  worker: "hosts/worker.mjs",
};
const DUCKDB = ["@duckdb/duckdb-wasm", "duckdb-wasm-parquet"];

/** Bundles each reader for Node and for the browser, beside a page and a worker to run it in. */
export async function bundleReaders() {
  rmSync(bundles, { recursive: true, force: true });
  /** @type {import("esbuild").BuildOptions} */
  const common = {
    absWorkingDir: benches,
    bundle: true,
    format: "esm",
    loader: { ".wasm": "file" },
    outdir: bundles,
    tsconfigRaw: {},
  };
  // The newer package holds its blocking build for browsers, but no longer exports it.
  const blocking = DUCKDB.map((name) => [
    `${name}/blocking`,
    `./node_modules/${name}/dist/duckdb-browser-blocking.mjs`,
  ]);
  await build({
    ...common,
    entryPoints: { ...READERS, ...BROWSER_ONLY },
    alias: { deckle: join(root, "dist/browser.js"), ...Object.fromEntries(blocking) },
    external: ["node:*"],
  });
  const deckle = pathToFileURL(join(root, "dist/node.js")).href;
  await build({
    ...common,
    entryPoints: READERS,
    alias: { deckle, h5wasm: "h5wasm/node" },
    external: [deckle, "h5wasm/node", ...DUCKDB.map((name) => `${name}/blocking`)],
    platform: "node",
    outExtension: { ".js": ".node.mjs" },
  });
  for (const name of readdirSync(join(root, "dist")).filter((name) => name.endsWith(".wasm"))) {
    copyFileSync(join(root, "dist", name), join(bundles, name));
  }
  writeFileSync(join(bundles, "index.html"), '<!doctype html><input type="file">');
}
