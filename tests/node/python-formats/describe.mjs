import assert from "node:assert/strict";
import { join } from "node:path";
import { open } from "deckle";
import { pythonJson } from "../../support/index.mjs";

const hex = (view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength).toString("hex");

/** Values as JSON that can be compared bit for bit with what describe.py gives. */
export function describe(values) {
  const { kind, dtype, shape } = values;
  const valid = values.valid && { valid: [...values.valid] };
  if (kind === "ragged") {
    return { pointers: [...values.pointers], values: describe(values.values), ...valid };
  }
  if (kind === "record") {
    const fields = Object.entries(values.fields).map(([name, field]) => [name, describe(field)]);
    return { shape, fields: Object.fromEntries(fields), ...valid };
  }
  const strings = { str: (texts) => texts, bytes: (all) => all.map(hex) };
  return { dtype, shape, data: (strings[dtype] ?? hex)(values.data), ...valid };
}

/** Runs one of the scripts in this folder, and gives the JSON that it prints. */
export const run = (script, ...args) => pythonJson(join(import.meta.dirname, script), args);

/** Opens a file for as long as `use` takes. */
export async function withFile(input, use) {
  const file = await open(input);
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}

/** Checks a file against `[path, description]` pairs, each whole and by its last row alone. */
export function assertHolds(input, expected) {
  assert.ok(expected.length > 0);
  return withFile(input, async (file) => {
    for (const [path, description] of expected) {
      const message = (what) => `${input}: /${path.join("/")}: ${JSON.stringify(what)}`;
      const whole = describe(await file.read(path));
      assert.deepEqual(whole, description, message(whole));
      const rows = description.shape?.[0];
      if (!rows || !description.data) continue;
      const last = describe(await file.read(path, -1)).data;
      assert.deepEqual(
        last,
        whole.data.slice((whole.data.length / rows) * (rows - 1)),
        message(last),
      );
    }
  });
}
