import { connect } from "#platform";
import { compile } from "./binary.js";
import { Connection } from "./connection.js";
import { DeckleFile } from "./file.js";
import { splitOptions } from "./options.js";
import type { Input } from "./source/origin.js";
import type * as api from "./types.js";

/**
 * Opens a dataset's file or folder, reading only what is needed to tell its format and find its tables.
 *
 * @example
 * const file = await open(input);
 * const rows = await file.table().select([17, 204, 900]).rows();
 * await file.close();
 */
export async function open(input: Input, options?: api.OpenOptions): Promise<api.DeckleFile> {
  const { connection, info } = await openConnection(input, options);
  return new DeckleFile(connection, info);
}

/** @internal */
export async function openConnection(input: Input, options?: api.OpenOptions) {
  const [hooks, { headers, token, hub, wasm, ...rest }] = splitOptions(options);
  const access = { headers, token, hub };
  const {
    hints: implied,
    engine,
    paths,
  } = connect(input, access, () => compile(wasm), hooks.signal);
  const hints = { ...rest, name: rest.name ?? implied.name, subset: rest.subset ?? implied.subset };
  // Loads while the worker starts or the first bytes arrive. The engine reports a failure.
  compile(wasm).catch(() => undefined);

  const connection = new Connection(engine, paths, hints.name);
  try {
    return { connection, info: await connection.open(hints, hooks) };
  } catch (error) {
    connection.close();
    throw error;
  }
}
