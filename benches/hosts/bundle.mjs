import { copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../../scripts/setup/shell.mjs";

const benches = join(root, "benches");

/** Inside node_modules, so that git ignores it and h5wasm/node can be imported from it. */
export const bundles = join(benches, "node_modules/.bundles");

/** Bundles each reader for the browser, beside a page and a worker to run it in. */
export async function bundleReaders() {
  rmSync(bundles, { recursive: true, force: true });
  const common = { absWorkingDir: benches, bundle: true, entryNames: "[name]", tsconfigRaw: {} };
  await build({
    ...common,
    entryPoints: ["deckle.mjs", "hosts/worker.mjs", "peers/*.mjs"],
    alias: { deckle: join(root, "dist/browser.js") },
    external: ["node:*"],
    format: "esm",
    outdir: bundles,
  });
  await build({
    ...common,
    entryPoints: ["deckle.mjs", "peers/h5wasm.mjs"],
    alias: { deckle: join(root, "dist/node.js"), h5wasm: "h5wasm/node" },
    external: ["h5wasm/node"],
    platform: "node",
    format: "esm",
    outdir: bundles,
    outExtension: { ".js": ".node.mjs" },
  });
  for (const name of readdirSync(join(root, "dist")).filter((name) => name.endsWith(".wasm"))) {
    copyFileSync(join(root, "dist", name), join(bundles, name));
  }
  writeFileSync(join(bundles, "index.html"), '<!doctype html><input type="file">');
}
