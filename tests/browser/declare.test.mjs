// The form for layouts that deckle does not know.
import { test } from "node:test";
import { useApp, written } from "./driver.mjs";

const app = useApp();

const tick = (group, name) =>
  app.page.getByRole("group", { name: group }).getByRole("checkbox", { name }).check();

test("a suggested layout is applied only when asked for", async () => {
  const code = "np.savez(path, offsets=[0, 2, 2, 7], tokens=np.arange(7))";
  await app.start(written("tokens.npz", code));
  await app.click("Read offsets as pointers?");
  await app.click("Show the table");
  await app.shows("size", [2, 0, 5]);
});

test("with as many items as groups, the form asks which arrays describe groups", async () => {
  const code = `with h5py.File(path, "w") as file:
    file["set/cuts"], file["set/token"], file["set/score"] = [0, 2, 2, 3], [7, 8, 9], [10, 20, 30]`;
  await app.start(written("even.h5", code));
  await app.page.getByRole("treeitem", { name: /^set/ }).click();
  await app.click("Declare a layout");
  await app.click("Show the table");
  await app.sees(/as many items, so/);
  await app.page.getByLabel("There are as many items as groups").check();
  await tick(/for each group/, /^score/);
  await app.click("Show the table");
  await app.shows("size", [2, 0, 1]);
  await app.shows("score", [10, 20, 30]);
});
