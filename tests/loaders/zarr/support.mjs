import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { toList } from "deckle";
import { answerRange, listen, python, root } from "../../support/index.mjs";
import { comparable } from "../../support/plain.mjs";

const env = { ...process.env, PYTHONPATH: join(root, "tests/support") };

/** Runs a script of this folder, and parses the JSON that it prints. */
export function run(script, ...args) {
  return JSON.parse(python(join(import.meta.dirname, script), args, { env }) || "null");
}

export const listed = async (values) => comparable(toList(await values));

/** Exports a table to a path, and gives the warnings. */
export async function exportTo(table, path, options) {
  const warnings = [];
  await table.exportTo(path, { ...options, onWarning: (warning) => warnings.push(warning) });
  return warnings;
}

/** Serves a folder as a bucket does, and notes each request. `refusals` has statuses by path. */
export async function bucket(folder) {
  const [requests, refusals] = [[], new Map()];
  const server = await listen(async (request, response) => {
    const path = decodeURIComponent(request.url);
    requests.push({ path, range: request.headers.range });
    const bytes = await readFile(join(folder, path)).catch(() => undefined);
    const status = refusals.get(path) ?? (bytes ? undefined : 404);
    if (status) response.writeHead(status).end();
    else answerRange(request, response, { bytes });
  });
  return { ...server, requests, refusals };
}
