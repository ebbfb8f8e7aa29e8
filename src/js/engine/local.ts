import { DeckleError } from "../error.js";
import type { OpenStore, Store } from "../source/store.js";
import type { Call, Engine, FileInfo, Hints, Hooks, TableInfo } from "./engine.js";
import { Instance } from "./instance.js";

export type Compile = () => Promise<WebAssembly.Module>;

/** How a table was made. Every operation is repeatable, so another instance can make it again. */
interface Recipe {
  call: Call;
  parent: Recipe | undefined;
  /** Which of the call's tables this is. */
  position: number;
  /** Its id in the instances that have it. */
  ids: WeakMap<Instance, number>;
  /** The table's owner, and each call that is running on it. */
  holders: number;
}

/**
 * An open file on this thread. Its instance is replaced after a trap: the file is then opened
 * again, and each table is made again when next used.
 */
export class LocalEngine implements Engine {
  readonly #openStore: OpenStore;
  readonly #compile: Compile;
  readonly #recipes = new Map<number, Recipe>();
  #nextId = 0;
  #opened: { store: Store; hints: Hints; instance: Instance } | undefined;

  constructor(openStore: OpenStore, compile: Compile) {
    this.#openStore = openStore;
    this.#compile = compile;
  }

  async open(hints: Hints, hooks: Hooks): Promise<FileInfo> {
    const store = await this.#openStore(hooks);
    try {
      const { info, instance } = await this.#start(store, hints, hooks);
      hooks.signal?.throwIfAborted();
      this.#opened = { store, hints, instance };
      return info;
    } catch (error) {
      store.close?.();
      throw error;
    }
  }

  async run(call: Call, hooks: Hooks): Promise<unknown> {
    return (await this.#perform(call, hooks)).value;
  }

  async derive(call: Call, hooks: Hooks): Promise<TableInfo[]> {
    const { value, instance, parent } = await this.#perform(call, hooks);
    return ([value].flat() as TableInfo[]).map((info, position) => {
      const id = this.#nextId++;
      const ids = new WeakMap([[instance, info.id]]);
      this.#recipes.set(id, { call, parent, position, ids, holders: 1 });
      return { ...info, id };
    });
  }

  closeTable(id: number): void {
    this.#letGo(this.#recipes.get(id));
    this.#recipes.delete(id);
  }

  close(): void {
    this.#opened?.store.close?.();
    this.#opened = undefined;
    this.#recipes.clear();
  }

  async #start(store: Store, hints: Hints, hooks: Hooks) {
    const instance = await Instance.create(await this.#compile(), store, hints.workers);
    return { instance, info: (await instance.run("open", [hints], hooks)) as FileInfo };
  }

  /** A sound instance that has the file open. */
  async #instance({ signal }: Hooks): Promise<Instance> {
    const opened = this.#opened;
    if (!opened) throw new DeckleError("closed", "The file is closed. Open it again.");
    if (opened.instance.failure) {
      opened.instance = (await this.#start(opened.store, opened.hints, { signal })).instance;
    }
    return opened.instance;
  }

  async #perform(call: Call, hooks: Hooks) {
    const parent = call.table === undefined ? undefined : this.#recipes.get(call.table);
    if (parent) parent.holders++;
    try {
      const instance = await this.#instance(hooks);
      return { value: await runOn(instance, parent, call, hooks), instance, parent };
    } finally {
      this.#letGo(parent);
    }
  }

  #letGo(recipe: Recipe | undefined): void {
    const instance = this.#opened?.instance;
    if (!recipe || --recipe.holders > 0 || !instance) return;
    const id = recipe.ids.get(instance);
    if (id !== undefined) instance.closeTable(id);
    recipe.ids.delete(instance);
  }
}

async function runOn(instance: Instance, table: Recipe | undefined, call: Call, hooks: Hooks) {
  const args = table ? [await idIn(instance, table, hooks), ...call.args] : call.args;
  return instance.run(call.method, args, hooks);
}

/** Makes a table again if need be, after those that it came from. Their chain may be very long. */
async function idIn(instance: Instance, table: Recipe, { signal }: Hooks): Promise<number> {
  const lost: Recipe[] = [];
  for (let at: Recipe | undefined = table; at && !at.ids.has(instance); at = at.parent)
    lost.push(at);
  for (const recipe of lost.reverse()) {
    const made = await runOn(instance, recipe.parent, recipe.call, { signal });
    recipe.ids.set(instance, ([made].flat()[recipe.position] as TableInfo).id);
  }
  return table.ids.get(instance) as number;
}
