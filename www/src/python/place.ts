/** Where Python finds a file, or the files of a folder: beside the script, or on the Hub. */
import type { HubPlace } from "deckle";
import { literal, packed } from "./spelling";

/** A dataset on the Hub. `huggingface_hub` finds the user's token by itself. */
export interface OnHub extends HubPlace {
  /** Unless it is the usual Hub. */
  endpoint?: string;
}

export const UNPACKING = [
  "folder = tempfile.TemporaryDirectory()",
  "path = unpacked(path, folder.name)",
];

function hubCall(name: string, { repository, revision, endpoint }: OnHub, what: string): string {
  const parts = [
    literal(repository),
    what,
    'repo_type="dataset"',
    revision !== undefined && `revision=${literal(revision)}`,
    endpoint !== undefined && `endpoint=${literal(endpoint)}`,
  ].filter((part) => part !== false);
  return packed(`huggingface_hub.${name}(`, parts, ")");
}

/** The expression for the path of a lone file. */
export const fileCode = (name: string, hub: OnHub | undefined) =>
  hub ? hubCall("hf_hub_download", hub, literal(hub.path)) : literal(name);

/** The expression for the path of the file whose key is in the variable `name`. */
export function memberCode(folder: string, hub: OnHub | undefined): string {
  const root = hub ? hub.path : folder;
  const path = root ? `${literal(`${root}/`)} + name` : "name";
  return hub ? hubCall("hf_hub_download", hub, path) : path;
}
