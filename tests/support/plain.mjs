import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { root, tempDir } from "./files.mjs";
import { python } from "./python.mjs";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** What `toList` gave, in the terms that JSON has: see plain.py. */
export function comparable(value) {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (value instanceof Uint8Array) return decoder.decode(value);
  if (Array.isArray(value)) return value.map(comparable);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, comparable(item)]));
}

const PRELUDE = `
import json, sys
import anndata, h5py, numpy as np, pandas as pd
from scipy import sparse
from plain import plain
`;

/** Runs a script of tests/support or tests/node/python, and parses the JSON that it prints. */
export function reference(script, args = []) {
  const env = { ...process.env, PYTHONPATH: join(root, "tests/support") };
  const program = script.endsWith(".py")
    ? join(root, "tests/node/python", script)
    : PRELUDE + script;
  return JSON.parse(python(program, args, { env }) || "null");
}

/** Writes a Blob to a scratch file, and gives its path. */
export async function saved(blob, name) {
  const path = join(tempDir(), name);
  await writeFile(path, new Uint8Array(await blob.arrayBuffer()));
  return path;
}

/** Equal but for rounding. */
export function assertClose(actual, expected, message) {
  if (typeof expected !== "number") return assert.equal(comparable(actual), expected, message);
  const tolerance = 1e-9 * Math.max(1, Math.abs(expected));
  assert.ok(Math.abs(actual - expected) <= tolerance, `${message}: ${actual} is not ${expected}`);
}
