import { join } from "node:path";
import { after } from "node:test";
import { open } from "deckle";
import { tempDir } from "./files.mjs";

const files = [];
after(() => Promise.all(files.map((file) => file.close())));

/** Opens a file, which is closed after the last test. */
export async function opened(input, options) {
  const file = await open(input, options);
  files.push(file);
  return file;
}

/** Exports a table under a name in a new folder. Each warning is its code and its path. */
export async function exported(table, name, options = {}) {
  const path = join(tempDir(), name);
  const warnings = [];
  const onWarning = ({ code, path }) => warnings.push(`${code} ${path}`);
  await table.exportTo(path, { ...options, onWarning });
  return { path, warnings };
}
