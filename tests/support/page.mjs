// The page's own modules, for tests that need no browser.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root, tempDir } from "./index.mjs";

/** All that these modules of `www/src` export, around the built package. */
export async function importFromPage(...modules) {
  const outfile = join(tempDir(), "page.mjs");
  const deckle = { path: import.meta.resolve("deckle"), external: true };
  const contents = modules.map((path) => `export * from "./${path}";`).join("\n");
  await build({
    stdin: { contents, resolveDir: join(root, "www/src") },
    outfile,
    bundle: true,
    format: "esm",
    plugins: [
      { name: "deckle", setup: (on) => on.onResolve({ filter: /^deckle$/ }, () => deckle) },
    ],
  });
  return import(pathToFileURL(outfile));
}
