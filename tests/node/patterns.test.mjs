// Regular expressions, with Python's `re` as the reference.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open, toList } from "deckle";
import { reference } from "../support/plain.mjs";

const python = reference("patterns.py");
const quoted = (text) => `'${text.replace(/[\\']/g, "\\$&")}'`;
const search = (table, pattern) => table.filter(`matches(text, ${quoted(pattern)})`).indices();

async function replace(table, pattern, template) {
  const out = `replace(text, ${quoted(pattern)}, ${quoted(template)}, regex=True)`;
  return toList(await table.withColumns({ out }).read("out"));
}

async function tableOf(context, texts) {
  const lines = texts.map((text) => `${JSON.stringify({ text })}\n`);
  const file = await open(new File(lines, "texts.jsonl"));
  context.after(() => file.close());
  return file.table();
}

test("seeded patterns find and replace what re does, or are refused", async (context) => {
  const table = await tableOf(context, python.texts);
  let refused = 0;
  const refusal = (error) => {
    assert.equal(error.code, "unsupported", error.message);
    refused += 1;
  };
  for (const { pattern, template, found, replaced } of python.cases) {
    if (!found) {
      await assert.rejects(search(table, pattern), { code: /syntax|unsupported/ }, pattern);
      continue;
    }
    const same = (expected) => (actual) => assert.deepEqual([...actual], expected, pattern);
    await search(table, pattern).then(same(found), refusal);
    await replace(table, pattern, template).then(same(replaced), refusal);
  }
  assert.ok(refused < python.cases.length / 10, `${refused} were refused`);
});

test("classes and letter case are Python's for every character", async (context) => {
  const table = await tableOf(context, [python.everything]);
  for (const [pattern, left] of Object.entries(python.left)) {
    assert.ok((await replace(table, pattern, ""))[0] === left, pattern);
  }
});

test("a replacement has Python's escapes and groups", async (context) => {
  const table = await tableOf(context, ["ab"]);
  const template = String.raw`\g<last>\1\2\g<0>\n\\\-\101`;
  assert.deepEqual(await replace(table, "(a)(x)?(?P<last>b)", template), ["baab\n\\\\-A"]);
  await assert.rejects(replace(table, "(a)", "\\2"), /group "2", which the pattern lacks/);
  await assert.rejects(replace(table, "a", "\\d"), { code: "syntax" });
});

test("what linear time rules out is named", async (context) => {
  const table = await tableOf(context, ["ab"]);
  const cases = {
    "(a)\\1": /back-references/,
    "(?P<n>a)(?P=n)": /back-references/,
    "a(?!b)": /look-ahead/,
    "(?<=a)b": /look-behind/,
    "a*+": /possessive/,
    "(?>a)": /atomic/,
    "(a{999}){999}": /too large/,
    "\\w{9000}": /too large/,
    "a{99999999999}": /too large/,
    ["(".repeat(5000)]: /nested deeper/,
  };
  for (const [pattern, message] of Object.entries(cases)) {
    await assert.rejects(search(table, pattern), message, pattern.slice(0, 20));
  }
  await assert.rejects(replace(table, "(a*)*", ""), /may be empty/);
});

test("patterns that take quadratic time or worse elsewhere end", {
  timeout: 60_000,
}, async (context) => {
  const table = await tableOf(context, [`é${"A".repeat(300_000)}`]);
  assert.equal((await search(table, "(A+)+\\bB")).length, 0);
  assert.ok((await replace(table, "A.*[^A]|A", "b"))[0] === `é${"b".repeat(300_000)}`);
});
