import { writeToPath } from "#platform";
import { iterate } from "./batches.js";
import type { Connection } from "./connection.js";
import { diff, type Run } from "./diff.js";
import type { Call, FileInfo, TableInfo } from "./engine/engine.js";
import { DeckleError } from "./error.js";
import { toDirectory } from "./export/handle.js";
import { toBlob, toStream } from "./export/stream.js";
import type { Produce } from "./export/target.js";
import { packed, snapshot, splitOptions } from "./options.js";
import { namesOf, withHashes } from "./other-files.js";
import { pending } from "./pending.js";
import { printable } from "./printable.js";
import type { Derivation, Deriving, Trail } from "./steps.js";
import { toRows } from "./to-list.js";
import type * as api from "./types.js";
import type { Index, Label, Plain, RecordValues, Values } from "./values.js";

/** The net under a table that is never closed, such as a step in the middle of a chain. */
const forgotten = new FinalizationRegistry<{ connection: Connection; id: number }>(
  ({ connection, id }) => connection.closeTable(id),
);

/** A method's arguments, given the options that the wasm is to check. */
type Arguments<T> = (options: Omit<T, keyof api.CallOptions>) => unknown[];

/** A handle on a table in the wasm. types.ts documents the methods. */
export class Table implements api.Table {
  readonly path: api.Path;
  readonly layout: api.Layout;
  readonly length: number;
  readonly columns: readonly api.Column[];
  readonly mainColumn: string | null;
  readonly levels: readonly api.Path[];
  readonly formats: api.Table["formats"];
  readonly shards: readonly api.Shard[];
  readonly #connection: Connection;
  /** What `columns` is a copy of, out of the caller's reach, for the tables made from this one. */
  readonly #columns: readonly api.Column[];
  readonly #trail: Trail;
  readonly #ownsFile: boolean;
  #id: number | undefined;

  /** With a `file`, the table stands for that: it has its format and notes, and closes it. */
  constructor(connection: Connection, info: TableInfo, trail: Trail, file?: FileInfo) {
    if (file) Object.assign(this, { format: file.format, notes: file.notes });
    this.#ownsFile = file !== undefined;
    this.path = info.path;
    this.layout = info.layout;
    this.length = info.length;
    this.#columns = info.columns ?? [];
    this.columns = this.#columns.map((column) => withLength(column, info.length));
    this.mainColumn = info.mainColumn ?? null;
    this.levels = info.levels;
    this.formats = info.formats;
    this.shards = info.shards ?? [];
    this.#connection = connection;
    this.#trail = trail;
    this.#id = info.id;
    forgotten.register(this, { connection, id: info.id }, this);
    // This also stops Vue from wrapping it in a proxy, which has no private fields.
    Object.freeze(this);
  }

  get steps() {
    return this.#trail.steps;
  }

  apply(steps: readonly api.Step[], options?: api.ApplyOptions) {
    const apply = (steps: unknown) => this.#derive("apply", options, () => [steps]);
    if (!options?.files || !Array.isArray(steps)) return apply(steps);
    const hash = (other: api.Table, columns: api.Names) =>
      Table.#checked(other).#hashes(columns, options);
    return pending(withHashes(this, snapshot(steps), options, hash).then(apply));
  }

  select(index: Index, options?: api.CallOptions) {
    return this.#derive("select", options, () => [packed(index)]);
  }

  filter(expression: string, options?: api.CallOptions) {
    return this.#derive("filter", options, () => [expression]);
  }

  sort(column: string, options?: api.CallOptions & { descending?: boolean }) {
    return this.#derive("sort", options, ({ descending }) => [column, Boolean(descending)]);
  }

  extract(names: string | readonly string[], options?: api.CallOptions) {
    return this.#derive("extract", options, () => [names]);
  }

  keepLabels(column: string, labels: readonly Label[], options?: api.CallOptions) {
    return this.#derive("keepLabels", options, () => [column, labels]);
  }

  labels(column: string, options?: api.CallOptions) {
    return this.#derive("labels", options, () => [column]);
  }

  withMeaning(column: string, meaning: api.Meaning | null, options?: api.CallOptions) {
    return this.#derive("withMeaning", options, () => [column, meaning]);
  }

  withColumns(columns: Readonly<Record<string, api.NewColumn>>, options?: api.CallOptions) {
    return this.#derive("withColumns", options, () => [columns]);
  }

  edit(index: Index, values: Readonly<Record<string, Plain>>, options?: api.CallOptions) {
    return this.#derive("edit", options, () => [index, values]);
  }

  groupBy(column: string, options?: api.CallOptions) {
    return this.#derive("groupBy", options, () => [column]);
  }

  items(column?: string, options?: api.CallOptions & { labels?: boolean }) {
    return this.#derive("items", options, ({ labels }) => [column, Boolean(labels)]);
  }

  children(options?: api.CallOptions) {
    return this.#derive("children", options, () => []);
  }

  parents(options?: api.CallOptions) {
    return this.#derive("parents", options, () => []);
  }

  aggregate(by: api.Names, figures: Readonly<Record<string, string>>, options?: api.CallOptions) {
    return this.#derive("aggregate", options, () => [by, figures]);
  }

  distinct(columns?: api.Names, options?: api.CallOptions) {
    return this.#derive("distinct", options, () => [columns]);
  }

  duplicates(columns?: api.Names, options?: api.CallOptions) {
    return this.#derive("duplicates", options, () => [columns]);
  }

  within(other: api.Table | api.PendingTable, columns?: api.Names, options?: api.CallOptions) {
    return pending(this.#among(other, snapshot(columns), true, options));
  }

  without(other: api.Table | api.PendingTable, columns?: api.Names, options?: api.CallOptions) {
    return pending(this.#among(other, snapshot(columns), false, options));
  }

  async diff(other: api.Table | api.PendingTable, options?: api.CallOptions & { key?: api.Names }) {
    const [hooks, { key }] = splitOptions(options);
    const run: Run = (table, method, args) => (table as Table).#run(method, hooks, () => args);
    const keys = snapshot(key);
    return diff(this, Table.#checked(await other), keys, run);
  }

  async *batches(options?: api.BatchOptions) {
    const [hooks, { columns, ...rest }] = splitOptions(options);
    const call = this.#call("batches", [columns, rest]);
    const produce = (take: (batches: RecordValues[]) => Promise<void>) =>
      this.#connection.run(call, { ...hooks, onOutput: (own) => take(own as never) });
    for await (const batch of iterate(produce, hooks.signal)) yield batch.fields;
  }

  sampleByLabel(column: string, options?: api.SampleOptions) {
    return this.#derive("sampleByLabel", options, (rest) => [column, rest]);
  }

  split(options: api.SplitOptions & { test: number }): Promise<[Table, Table, Table]>;
  split(options?: api.SplitOptions): Promise<[Table, Table]>;
  split(options?: api.SplitOptions): Promise<Table[]> {
    return this.#deriveAll("split", options, (rest) => [rest]);
  }

  read(column: string, options?: api.ReadOptions): Promise<Values> {
    return this.#run("readColumn", options, ({ axes }) => [column, axes]);
  }

  async rows(start?: number, stop?: number, options?: api.CallOptions) {
    const records: RecordValues = await this.#run("rows", options, () => [start, stop]);
    return toRows(records, options?.signal);
  }

  sizes(column?: string, options?: api.CallOptions): Promise<Float64Array> {
    return this.#run("sizes", options, () => [column]);
  }

  indices(options?: api.CallOptions): Promise<Float64Array> {
    return this.#run("indices", options, () => []);
  }

  ancestors(level: api.Path, options?: api.CallOptions): Promise<Float64Array> {
    return this.#run("ancestors", options, () => [level]);
  }

  stats(column: string, options?: api.CallOptions): Promise<api.Stats> {
    return this.#run("stats", options, () => [column]);
  }

  export(options?: api.ExportOptions) {
    return toBlob(this.#exporter(options));
  }

  async exportTo(target: api.ExportTarget, options?: api.ExportOptions) {
    const produce = this.#exporter(options);
    if ((target as { kind?: string } | undefined)?.kind === "directory") {
      return toDirectory(produce, target as FileSystemDirectoryHandle);
    }
    return (
      writeToPath(produce, target, this.#connection.paths) ??
      toStream(produce, target as WritableStream, options?.signal)
    );
  }

  async close() {
    if (this.#id === undefined) return;
    forgotten.unregister(this);
    this.#connection.closeTable(this.#id);
    this.#id = undefined;
    if (this.#ownsFile) this.#connection.close();
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  #call(method: string, args: unknown[]): Call {
    if (this.#id !== undefined) return { method, table: this.#id, args };
    throw new DeckleError("closed", "The table is closed. Make it again from its file.");
  }

  async #run<R, T extends api.CallOptions>(
    method: string,
    options: T | undefined,
    args: Arguments<T>,
  ): Promise<R> {
    const [hooks, rest] = splitOptions(options);
    return this.#connection.run(this.#call(method, args(rest)), hooks);
  }

  async #deriveAll<T extends api.CallOptions>(
    method: Deriving,
    options: T | undefined,
    args: Arguments<T>,
  ): Promise<Table[]> {
    const [hooks, rest] = splitOptions(options);
    const sent = snapshot(args(rest));
    const made = await this.#connection.derive(this.#call(method, sent), hooks);
    return made.map((info, position) => this.#next(info, { method, args: sent, position }));
  }

  #next(info: TableInfo, derivation: Derivation): Table {
    const inherited = { columns: this.#columns, ...info, shards: this.shards };
    return new Table(this.#connection, inherited, this.#trail.followedBy(derivation));
  }

  #derive<T extends api.CallOptions>(
    method: Deriving,
    options: T | undefined,
    args: Arguments<T>,
  ): api.PendingTable {
    return pending(this.#deriveAll(method, options, args).then(([table]) => table as Table));
  }

  static #checked(table: unknown): Table {
    if (typeof table === "object" && table !== null && #trail in table) return table;
    throw new DeckleError("argument", "The other table must be one that `file.table()` leads to.");
  }

  #hashes(columns: api.Names, options: api.CallOptions | undefined): Promise<string> {
    return this.#run("hashes", options, () => [columns]);
  }

  async #among(
    given: unknown,
    columns: api.Names | undefined,
    isWithin: boolean,
    options: api.CallOptions | undefined,
  ) {
    const other = Table.#checked(await given);
    const hashes = await other.#hashes(columns ?? namesOf(this), options);
    // A table of this file is made again from its steps. Of another file, only hashes can be kept.
    const isOwn = other.#connection === this.#connection;
    const [trail, file] = [other.#trail, isOwn ? undefined : other.#connection.name];
    const [hooks] = splitOptions(options);
    const call = this.#call("among", [hashes, columns, isWithin]);
    const [info] = await this.#connection.derive(call, hooks);
    const args = [{ trail, file, hashes: isOwn ? undefined : hashes }, columns, isWithin];
    return this.#next(info as TableInfo, { method: "among", args, position: 0 });
  }

  #exporter(options: api.ExportOptions | undefined): Produce {
    return async (onOutput, name) => {
      const [hooks, { onWarning = warn, ...rest }] = splitOptions(options);
      const { warnings } = await this.#connection.run<{ warnings: api.Finding[] }>(
        this.#call("export", [rest, name]),
        { ...hooks, onOutput },
      );
      for (const warning of warnings) onWarning(warning);
    };
  }
}

function withLength(column: api.Column, length: number): api.Column {
  const copy = copyOf(column);
  copy.shape[0] = length;
  return copy;
}

/** Several times as fast as `snapshot`, which tells with many columns or labels. */
function copyOf<F extends api.Form>(form: F): F {
  const copy = { ...form, shape: [...form.shape] };
  if (form.items) copy.items = copyOf(form.items);
  if (form.meaning) copy.meaning = snapshot(form.meaning);
  if (form.axes) {
    copy.axes = form.axes.map(({ name, labels }) => ({ name, labels: labels?.slice() ?? null }));
  }
  return copy;
}

function warn({ path, message }: api.Finding): void {
  console.warn(printable(`deckle: ${path}: ${message}`));
}
