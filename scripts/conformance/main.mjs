// `npm run conformance -- DIR` runs every vector file in DIR through the built package.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Failure, main, root } from "../setup/shell.mjs";
import { parse, show } from "./json.mjs";

/** @import { Json, Operation } from "./json.mjs" */

/**
 * What is wrong with a vector's outcome, if anything.
 * @param {Json} vector
 * @param {Operation | undefined} operation
 */
async function fault({ op, input, args, expect, error }, operation) {
  if (!operation) return `the operation "${op}" is unknown`;
  try {
    const result = await operation(input, args ?? {});
    if (error) return `expected an error, got ${show(result)}`;
    if (isDeepStrictEqual(result, expect)) return undefined;
    return `expected ${show(expect)}, got ${show(result)}`;
  } catch (/** @type {Json} */ thrown) {
    // A trap, or a mistake in this runner, is not a refusal.
    const isRefusal = thrown.name === "DeckleError" && thrown.code !== "internal";
    return error && isRefusal ? undefined : `threw ${thrown}`;
  }
}

await main(async () => {
  const folder = resolve(
    process.env.INIT_CWD ?? ".",
    process.argv[2] ?? join(root, "tests/fixtures/conformance"),
  );
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => name.endsWith(".json"))
    : [];
  if (names.length === 0) throw new Failure(`there are no vector files in ${folder}`);
  if (!existsSync(join(root, "dist/node.js"))) throw new Failure("run `npm run build` first");

  const { ready } = await import("deckle");
  const { findOperation } = await import("./operations.mjs");
  await ready();
  let [passed, failed] = [0, 0];
  for (const name of names.sort()) {
    for (const vector of parse(readFileSync(join(folder, name), "utf8"))) {
      const wrong = await fault(vector, findOperation(vector));
      if (wrong) console.log(`FAILED ${name}: ${vector.name}: ${wrong}`);
      wrong ? failed++ : passed++;
    }
  }
  console.log(`${passed} passed, ${failed} failed`);
  if (failed > 0) process.exitCode = 1;
});
