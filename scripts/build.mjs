import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { buildWasm, checkSizes } from "./build/wasm.mjs";
import { setUpPackages } from "./setup/packages.mjs";
import { main, root, run } from "./setup/shell.mjs";

const USAGE = `Usage: npm run build [-- OPTIONS]

Builds both wasm binaries, the package in dist/ and the page in www/dist/.

  --dev     be quick: only the core, unoptimised, and the package
  --js      be quicker: only the package, around the last wasm built
  --arrow   with --dev, also the binary for Parquet and Arrow
  --page    with --dev or --js, also the page`;

await main(async () => {
  const flag = /** @type {const} */ ({ type: "boolean" });
  const { dev, js, arrow, page, help } = parseArgs({
    options: { dev: flag, js: flag, arrow: flag, page: flag, help: flag },
  }).values;
  if (help) return console.log(USAGE);
  const release = !dev && !js;

  setUpPackages();
  // This imports npm packages, which a fresh checkout has only now.
  const { buildWrapper } = await import("./build/wrapper.mjs");

  if (!js) buildWasm("core", { release });
  if (!js && (release || arrow)) buildWasm("arrow", { release });
  await buildWrapper();
  if ((release || page) && existsSync(join(root, "www"))) {
    run("vite", ["build", "--logLevel", "warn"], { cwd: join(root, "www") });
  }
  if (release) checkSizes();
});
