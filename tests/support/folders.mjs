import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { open, toList } from "deckle";
import { tempDir } from "./files.mjs";

/** A new folder with these files, as in `folderOf({ "train/0.csv": "id\n1\n" })`. */
export function folderOf(files) {
  const folder = tempDir();
  for (const [key, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, key)), { recursive: true });
    writeFileSync(join(folder, key), content);
  }
  return folder;
}

/** A CSV of one column, `id`. */
export const ids = (...values) => `id\n${values.join("\n")}\n`;

/** The bytes of a text's table in another format. */
export async function converted(text, format) {
  const file = await open(Buffer.from(text));
  const blob = await file.table().export({ format });
  await file.close();
  return Buffer.from(await blob.arrayBuffer());
}

/** Opens an input for the length of a test. */
export async function opened(t, input, options) {
  const file = await open(input, options);
  t.after(() => file.close());
  return file;
}

/** A column of a table as a list. */
export const column = async (table, name = "id") => toList(await table.read(name));

/** The `id`s of each table, by its path. */
export async function idsByPath(file) {
  const entries = file.tables.map(async ({ path }) => [path, await column(file.table(path))]);
  return Object.fromEntries(await Promise.all(entries));
}

export const codes = (notes) => notes.map(({ code }) => code);
