import assert from "node:assert/strict";
import { test } from "node:test";
import { launchFirefox } from "../support/browsers.mjs";
import { pythonJson, tempDir } from "../support/index.mjs";
import { becomes, columnText, eventually, example, PATIENCE, servePage } from "./driver.mjs";

test("Firefox opens a file, selects groups, reaches their last item and exports them", async (t) => {
  const extraPrefsFirefox = { "browser.download.folderList": 2, "browser.download.dir": tempDir() };
  const [browser, server] = await Promise.all([
    launchFirefox({ timeout: PATIENCE, extraPrefsFirefox }),
    servePage(),
  ]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(server.url);

  const path = example("groups.h5");
  const { sizes, last } = pythonJson(
    `import sys, json, h5py, numpy as np
file = h5py.File(sys.argv[1])
pointers = file["pointers"][:]
sizes = np.diff(pointers)[[17, 204, 90]].tolist()
print(json.dumps({"sizes": sizes, "last": str(file["value_0"][pointers[91] - 1])}))`,
    [path],
  );
  const column = (title) => page.$eval("[role=grid]", columnText, title);

  await (await page.waitForSelector("input[type=file]")).uploadFile(path);
  await (await page.waitForSelector("[aria-label='Select rows']")).type("17, 204, 90\n");
  await becomes(() => column("size"), sizes.map(String));

  await page.click("button[title='A row for each item']");
  await becomes(async () => (await column("group"))[0], "17");
  await page.focus("[role=grid]");
  await page.keyboard.down("Control");
  await page.keyboard.press("End");
  await page.keyboard.up("Control");
  await becomes(
    async () => [(await column("group")).at(-1), (await column("value_0")).at(-1)],
    ["90", last],
  );

  await page.click("[aria-label=Undo]");
  await becomes(() => column("size"), sizes.map(String));
  await page.click("button[title='Save as .h5']");
  await eventually(async () =>
    assert.match(
      await page.$eval("body", (body) => body.textContent),
      /Saved 3 rows as groups-subset\.h5/,
    ),
  );
});
