import { join } from "node:path";
import { build } from "vite";
import { root } from "../setup/shell.mjs";

/** Builds the page into www/dist, and gives the paths of the files that went into it. */
export async function buildPage() {
  const www = join(root, "www");
  return [await build({ root: www, logLevel: "warn" })]
    .flat()
    .flatMap((result) => ("output" in result ? result.output : []))
    .flatMap((file) =>
      file.type === "chunk"
        ? file.moduleIds
        : file.originalFileNames.map((name) => join(www, name)),
    );
}
