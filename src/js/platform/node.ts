// How files and the wasm are reached in Node. The build picks this or browser.ts as "#platform".
import { readFile } from "node:fs/promises";
import { basename, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { LocalEngine } from "../engine/local.js";
import { toPath } from "../export/path.js";
import { HUB } from "../source/hub-address.js";
import { listStore, type Member } from "../source/members.js";
import {
  type Access,
  type FileInput,
  isList,
  listed,
  toFileOrigin,
  toOrigin,
} from "../source/origin.js";
import { LocalFiles, look } from "../source/path.js";
import { RemoteFiles } from "../source/remote.js";
import { loneStore, type OpenStore, type Store } from "../source/store.js";
import { openOrigin, toMember } from "../source/stores.js";
import { walk } from "../source/walk.js";
import { type Connect, fetchWasm, hintsOf, type WriteToPath } from "./shared.js";

export async function loadWasm(place: string): Promise<WebAssembly.Module> {
  const path = pathOf(place);
  return path === undefined ? fetchWasm(place) : WebAssembly.compile(await readFile(path));
}

export const connect: Connect = (input, given, compile) => {
  const [access, path] = [withEnvironment(given), pathOf(input)];
  const inputs = isList(input) ? listed(input) : [input as FileInput];
  const paths = inputs.flatMap((own) => pathOf(own) ?? []).map((own) => resolve(own));
  if (paths.length === 0) {
    const origin = toOrigin(input, access);
    const engine = new LocalEngine(async (options) => openOrigin(await origin, options), compile);
    return { hints: hintsOf(origin), engine, paths };
  }
  const open: OpenStore = async ({ signal }) => {
    const files = new LocalFiles();
    const store = await (path === undefined
      ? mixedStore(inputs, access, files, signal)
      : pathStore(path, files, signal));
    return { ...store, verify: files.verify, close: files.close };
  };
  return { hints: { name: path && basename(path) }, engine: new LocalEngine(open, compile), paths };
};

export const writeToPath: WriteToPath = (produce, place, inputs) => {
  const path = pathOf(place);
  return path ? toPath(produce, path, inputs) : undefined;
};

async function pathStore(path: string, files: LocalFiles, signal?: AbortSignal): Promise<Store> {
  if (!look(path).isDirectory()) return loneStore(files.source(path));
  // The process may change its directory before a file is first read.
  const root = resolve(path);
  return {
    kind: "folder",
    keys: await walk(root, signal),
    open: (key) => files.source(join(root, key)),
  };
}

/** A list with paths in it. A folder stands for its files, but for a writer's own, as in `_temporary/`. */
async function mixedStore(
  inputs: FileInput[],
  access: Access,
  files: LocalFiles,
  signal?: AbortSignal,
): Promise<Store> {
  const [members, remote] = [[] as Member[][], new RemoteFiles()];
  const member = (path: string) => ({
    path: path.replaceAll(sep, "/"),
    open: () => files.source(path),
  });
  const byName = new Intl.Collator("en", { numeric: true }).compare;
  for (const input of inputs) {
    const path = pathOf(input);
    if (path === undefined) members.push([toMember(toFileOrigin(input, access), remote)]);
    else {
      const keys = look(path).isDirectory() ? (await walk(path, signal)).sort(byName) : [""];
      members.push(
        keys
          .filter((key) => !/(^|\/)_[^/=.]*\//.test(key))
          .map((key) => member(resolve(path, key))),
      );
    }
  }
  return listStore(members.flat());
}

/** The variables that `huggingface_hub` reads. Their token goes to no other Hub than theirs. */
function withEnvironment({ hub, token, headers }: Access): Access {
  const usual = process.env.HF_ENDPOINT || HUB;
  const hasOwn = Object.keys(headers ?? {}).some((name) => /^authorization$/i.test(name));
  const isUsual = (hub ?? usual) === usual && !hasOwn;
  return {
    headers,
    hub: hub ?? usual,
    token: token ?? (isUsual ? process.env.HF_TOKEN : undefined),
  };
}

function pathOf(input: unknown): string | undefined {
  if (typeof input !== "string" && !(input instanceof URL)) return undefined;
  const text = String(input);
  if (text.startsWith("file://")) return fileURLToPath(text);
  return /^([a-z][a-z\d+.-]+:\/\/|blob:|data:)/i.test(text) ? undefined : text;
}
