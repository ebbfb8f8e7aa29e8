// Lists the public API in api.txt, so that a change to it shows in review.
// To accept one: UPDATE_API=1 node --test tests/packaging/api.test.mjs
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import * as deckle from "deckle";
import { root } from "../support/index.mjs";
import { SAMPLE } from "../support/ragged.mjs";

const SNAPSHOT = join(root, "tests/packaging/api.txt");

const membersOf = (owner, object, builtIn = []) =>
  Object.getOwnPropertyNames(object ?? {})
    .filter((name) => !builtIn.includes(name))
    .map((name) => `${owner}.${name}`);

function valueNames([name, value]) {
  return [
    name,
    ...membersOf(name, value, typeof value === "function" ? ["length", "name", "prototype"] : []),
    ...membersOf(`${name}.prototype`, value.prototype, ["constructor"]),
  ];
}

const instanceNames = (owner, object) => [
  ...membersOf(owner, object),
  ...membersOf(owner, Object.getPrototypeOf(object), ["constructor"]),
];

/** The types that a declaration file exports, through `export *` too. */
function typeNames(path) {
  const source = readFileSync(path, "utf8");
  const found = (pattern) => Array.from(source.matchAll(pattern), (match) => match[1]);
  return [
    ...found(/^export (?:interface|type) (\w+)/gm),
    ...found(/^export type \{(.+)\}/gm).flatMap((list) => list.match(/\w+/g)),
    ...found(/^export \{(.+)\}/gm).flatMap((list) => list.match(/(?<=\btype )\w+/g) ?? []),
    ...found(/^export (?:type )?\* from "(.+)\.js"/gm).flatMap((stem) =>
      typeNames(join(dirname(path), `${stem}.d.ts`)),
    ),
  ];
}

test("the public API is the one listed", async () => {
  const file = await deckle.open(SAMPLE);
  const names = [
    ...Object.entries(deckle).flatMap(valueNames),
    ...instanceNames("file", file),
    ...instanceNames("table", await file.table()),
    ...typeNames(join(root, "dist/types/index.d.ts")).map((name) => `type ${name}`),
  ].sort();
  if (process.env.UPDATE_API) writeFileSync(SNAPSHOT, `${names.join("\n")}\n`);
  const listed = readFileSync(SNAPSHOT, "utf8").trimEnd().split("\n");
  assert.deepEqual(
    {
      added: names.filter((name) => !listed.includes(name)),
      removed: listed.filter((name) => !names.includes(name)),
    },
    { added: [], removed: [] },
  );
});

test("browsers get the same exports as Node", async () => {
  assert.deepEqual(Object.keys(await import("../../dist/browser.js")), Object.keys(deckle));
});
