import assert from "node:assert/strict";
import { after, test } from "node:test";
import { open, toList } from "deckle";
import { fixture, workload } from "../support/index.mjs";

const file = await open(fixture("samples/csr_data.h5"));
const table = await file.table();
after(() => file.close());

async function gathered(batches) {
  const all = [];
  for await (const batch of batches) all.push(batch);
  return all;
}
const joined = (batches, name) => batches.flatMap((batch) => toList(batch[name]));

test("batches hold all rows in order, and only the last is short", async () => {
  const batches = await gathered(file.table().batches({ size: 30 }));
  assert.deepEqual(
    batches.map((batch) => batch["1"].shape[0]),
    [30, 30, 20],
  );
  for (const { name } of table.columns) {
    assert.deepEqual(joined(batches, name), toList(await table.read(name)));
  }
  assert.deepEqual(await gathered(table.filter("size < 0").batches()), []);
});

test("a seed shuffles as it does in a split, whatever the memory", async () => {
  const large = await open(workload("dense.npy"), { memory: 64e6 });
  const rows = await large.table();
  const [{ name }] = rows.columns;
  const sides = await rows.split({ seed: 7 });
  const expected = (await Promise.all(sides.map((side) => side.read(name)))).flatMap(toList);
  const batches = await gathered(rows.batches({ size: 999, columns: name, seed: 7 }));
  assert.deepEqual(joined(batches, name), expected);
  assert.notDeepEqual(expected, toList(await rows.read(name)));
  await large.close();
});

test("a loop that stops early, is aborted or loses its file leaves nothing running", async () => {
  for await (const batch of table.batches({ size: 1 })) {
    assert.equal(batch["0"].shape[0], 1);
    break;
  }
  const controller = new AbortController();
  const aborted = table.batches({ size: 1, signal: controller.signal });
  await aborted.next();
  controller.abort();
  await assert.rejects(aborted.next(), { code: "aborted" });

  const other = await open(workload("dense.npy"));
  const orphan = other.table().batches({ size: 1 });
  await orphan.next();
  await other.close();
  await assert.rejects(gathered(orphan), { code: "closed" });
});

test("bad options are refused", async () => {
  await assert.rejects(gathered(table.batches({ size: 0 })), { code: "argument" });
  await assert.rejects(gathered(table.batches({ size: 1.5 })), { code: "argument" });
  await assert.rejects(gathered(table.batches({ columns: ["none"] })), { code: "not-found" });
});
