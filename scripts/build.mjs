import { parseArgs } from "node:util";
import { writeNotices } from "./build/notices.mjs";
import { buildWasm, checkSize } from "./build/wasm.mjs";
import { setUpPackages } from "./setup/packages.mjs";
import { main } from "./setup/shell.mjs";

const USAGE = `Usage: npm run build [-- OPTIONS]

Builds the wasm, the package in dist/, the page in www/dist/ and the Python package's viewer.

  --dev       be quick: only the wasm, barely optimised, and the package
  --js        be quicker: only the package, around the last wasm built
  --page      with --dev or --js, also the page and <deckle-viewer>
  --notebook  with --dev or --js, also the Python package's viewer`;

await main(async () => {
  const flag = /** @type {const} */ ({ type: "boolean" });
  const { dev, js, page, notebook, help } = parseArgs({
    options: { dev: flag, js: flag, page: flag, notebook: flag, help: flag },
  }).values;
  if (help) return console.log(USAGE);
  const release = !dev && !js;

  setUpPackages();
  if (!js) buildWasm({ release });

  // These steps import npm packages, which a fresh checkout has only now.
  const bundled = await (await import("./build/wrapper.mjs")).buildWrapper();
  if (release || notebook) await (await import("./build/notebook.mjs")).buildNotebook(bundled);
  if (release || page) {
    const { buildElement, buildPage } = await import("./build/page.mjs");
    bundled.push(...(await buildPage()), ...(await buildElement()));
  }
  if (release) {
    writeNotices(bundled, ["dist", "www/dist"]);
    checkSize();
  }
});
