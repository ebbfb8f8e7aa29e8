import type { Connection } from "./connection.js";
import type { FileInfo, TableInfo } from "./engine/engine.js";
import { snapshot, splitOptions } from "./options.js";
import { pending } from "./pending.js";
import { Trail } from "./steps.js";
import { Table } from "./table.js";
import type * as api from "./types.js";
import type { Index, Plain, Values } from "./values.js";

/** The rows of an audit's finding, with the steps that lead to them and the rest of it. */
type FoundRows = TableInfo & {
  finding: Omit<api.AuditFinding, "count" | "rows"> & { steps: api.Step[] };
};

/** A handle on a file in the wasm. types.ts documents the methods. */
export class DeckleFile implements api.DeckleFile {
  readonly format: api.Format;
  readonly tables: readonly api.TableEntry[];
  readonly notes: readonly api.Note[];
  readonly splits: readonly api.Path[];
  readonly checkpoints: readonly api.Path[];
  readonly #connection: Connection;

  constructor(connection: Connection, { format, tables, notes, splits, checkpoints }: FileInfo) {
    this.format = format;
    this.tables = tables;
    this.notes = notes;
    this.splits = splits;
    this.checkpoints = checkpoints;
    this.#connection = connection;
    Object.freeze(this);
  }

  list(path: api.Path = "/", options?: api.CallOptions): Promise<api.Entry[]> {
    return this.#run("list", [path], options);
  }

  attributes(path: api.Path = "/", options?: api.CallOptions): Promise<Record<string, Plain>> {
    return this.#run("attributes", [path], options);
  }

  attributeForms(path: api.Path = "/", options?: api.CallOptions): Promise<api.Column[]> {
    return this.#run("attributeForms", [path], options);
  }

  read(path: api.Path = "/", index?: Index | null, options?: api.ReadOptions): Promise<Values> {
    return this.#run("read", [path, index, options?.axes], options);
  }

  table(path?: api.Path, options?: api.Declaration & api.CallOptions) {
    return pending(this.#table("table", path, options));
  }

  inventory(path: api.Path = "/", options?: api.CallOptions) {
    return pending(this.#table("inventory", path, options));
  }

  suggest(path: api.Path = "/", options?: api.CallOptions): Promise<api.Declaration[]> {
    return this.#run("suggest", [path], options);
  }

  check(options?: api.CallOptions & { values?: boolean }): Promise<api.Finding[]> {
    return this.#run("check", [Boolean(options?.values)], options);
  }

  async audit(options?: api.AuditOptions): Promise<api.AuditFinding[]> {
    const [hooks, { label, path }] = splitOptions(options);
    const call = { method: "audit", args: snapshot([label, path]) };
    return ((await this.#connection.derive(call, hooks)) as FoundRows[]).map((info) => {
      const { steps, ...finding } = info.finding;
      const derivation = { method: "apply" as const, args: [steps], position: 0 };
      const trail = new Trail({ path: info.path }).followedBy(derivation);
      return { ...finding, count: info.length, rows: new Table(this.#connection, info, trail) };
    });
  }

  async close() {
    this.#connection.close();
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  async #run<T>(method: string, args: unknown[], options: api.CallOptions | undefined): Promise<T> {
    const [hooks] = splitOptions(options);
    return this.#connection.run({ method, args }, hooks);
  }

  async #table(method: string, path: api.Path | undefined, options: api.CallOptions | undefined) {
    const [hooks, declaration] = splitOptions(options);
    const call = { method, args: snapshot([path, declaration]) };
    const [info] = await this.#connection.derive(call, hooks);
    const isDeclared = Object.values(declaration).some((value) => value !== undefined);
    const trail = new Trail({
      path: (info as TableInfo).path,
      declaration: isDeclared ? (call.args[1] as api.Declaration) : undefined,
      inventory: method === "inventory" || undefined,
    });
    return new Table(this.#connection, info as TableInfo, trail);
  }
}
