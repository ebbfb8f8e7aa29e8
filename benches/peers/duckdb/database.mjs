// DuckDB-wasm on the calling thread, as deckle is, in the build that needs no special headers.
import * as newest from "@duckdb/duckdb-wasm/blocking";
import newestWasm from "@duckdb/duckdb-wasm/dist/duckdb-eh.wasm";
import * as older from "duckdb-wasm-parquet/blocking";
import olderWasm from "duckdb-wasm-parquet/dist/duckdb-eh.wasm";

export const NEWEST = "1.32";
/** The last release with Parquet built in. Later ones download it as an extension. */
export const WITH_PARQUET = "1.28";
const RELEASES = { [NEWEST]: [newest, newestWasm], [WITH_PARQUET]: [older, olderWasm] };

/** The magic before the stream within an Arrow file. */
const ARROW_MAGIC_BYTES = 8;

const started = new Map();
let files = 0;

/** A release starts once, during the warm-up. */
export async function databaseOf(release) {
  if (!started.has(release)) started.set(release, await start(...RELEASES[release]));
  return started.get(release);
}

async function start(module, wasm) {
  // In Node, it is CommonJS.
  const duckdb = module.createDuckDB ? module : Reflect.get(module, "default");
  const url = new URL(wasm, import.meta.url);
  const inNode = url.protocol === "file:";
  const bundle = { mainModule: inNode ? decodeURIComponent(url.pathname) : url.href };
  const runtime = inNode ? duckdb.NODE_RUNTIME : duckdb.BROWSER_RUNTIME;
  const bundles = { mvp: bundle, eh: bundle };
  const bindings = await duckdb.createDuckDB(bundles, new duckdb.VoidLogger(), runtime);
  await bindings.instantiate(() => undefined);
  return new Database(bindings, runtime, duckdb.DuckDBDataProtocol);
}

class Database {
  #bindings;
  #runtime;
  #protocols;
  #connection;

  constructor(bindings, runtime, protocols) {
    this.#runtime = runtime;
    this.#bindings = bindings;
    this.#protocols = protocols;
    this.#connection = bindings.connect();
    // It must never fetch an extension. The object cache keeps Parquet's metadata.
    this.query(`SET autoinstall_known_extensions = false; SET autoload_known_extensions = false;
      SET enable_object_cache = true`);
  }

  /** Each release finds its own file system through one and the same global. */
  #enter() {
    globalThis.DUCKDB_RUNTIME = this.#runtime;
  }

  /** Gives an Arrow table. */
  query(sql) {
    this.#enter();
    return this.#connection.query(sql);
  }

  /** Gives the name by which SQL knows a path, a `File` or some bytes. */
  register(input) {
    this.#enter();
    const name = `file-${files++}`;
    const { NODE_FS, BROWSER_FILEREADER } = this.#protocols;
    if (typeof input === "string") this.#bindings.registerFileURL(name, input, NODE_FS, false);
    else if (input instanceof Uint8Array) this.#bindings.registerFileBuffer(name, input);
    else this.#bindings.registerFileHandle(name, input, BROWSER_FILEREADER, true);
    return name;
  }

  /** A query's rows as the bytes of a file. */
  export(sql, format) {
    const name = this.register(new Uint8Array());
    this.query(`COPY (${sql}) TO '${name}' (FORMAT ${format}, USE_TMP_FILE false)`);
    const bytes = this.#bindings.copyFileToBuffer(name);
    this.#bindings.dropFile(name);
    return bytes;
  }

  /** Makes a copy of a table in another database. */
  copy(name, other) {
    this.#enter();
    const file = this.#connection.useUnsafe((bindings, id) =>
      bindings.runQuery(id, `FROM ${name}`),
    );
    other.#enter();
    other.#connection.insertArrowFromIPCStream(file.subarray(ARROW_MAGIC_BYTES), { name });
  }
}
