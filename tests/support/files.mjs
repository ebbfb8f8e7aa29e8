import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/setup/shell.mjs";

export { root };

/** A path under tests/fixtures, as in `fixture("samples/csr_data.h5")`. */
export const fixture = (...parts) => join(root, "tests/fixtures", ...parts);

/** A path in the corpus of public test files. Pass `needsCorpus` as the test's options. */
export const corpus = (...parts) => join(process.env.DECKLE_CORPUS ?? "", ...parts);

export const needsCorpus = { skip: !process.env.DECKLE_CORPUS && "DECKLE_CORPUS is not set" };

let scratch;

/** A new empty folder, removed when the process ends. */
export function tempDir() {
  if (!scratch) {
    scratch = mkdtempSync(join(tmpdir(), "deckle-"));
    process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  }
  return mkdtempSync(join(scratch, "test-"));
}
