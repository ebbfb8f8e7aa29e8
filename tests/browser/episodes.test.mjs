// An episode's channels over time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { becomes, useApp, written } from "./driver.mjs";
import { Plot } from "./plot.mjs";

const app = useApp();
const plot = new Plot(app);

// A value is 100 times its episode, plus 10 times its channel, plus its step.
const robot = written(
  "robot.hdf5",
  `with h5py.File(path, "w") as file:
    for k, steps in enumerate([5, 8, 0]):
        values = 100 * k + 10 * np.arange(20) + np.arange(steps)[:, None]
        demo = file.create_group(f"data/demo_{k}")
        demo.update({"actions": values[:, :2], "obs/state": values, "dones": values[:, 0] > 3})`,
);

test("each channel of the cursor's episode is a line over its steps", async () => {
  await plot.start(robot);
  await app.sees("Row 0: 5 steps.");
  await plot.reads([3, 5], ["step 3", "actions[0] 3", "actions[1] 13"]);
  await app.click("Next row");
  await app.sees("Row 1: 8 steps.");
  await plot.reads([7, 110], ["step 7", "actions[0] 107", "actions[1] 117"]);
  await app.click("Next row");
  await app.sees("Row 2: 0 steps.");
});

test("any ragged column can be chosen, and every one of its channels reached", async () => {
  await plot.start(robot, "Over time: obs/state");
  await becomes(async () => (await plot.legend()).length, 18);
  await app.choose("Channels", { label: "18 to 19" });
  await plot.reads([2, 185], ["step 2", "obs/state[18] 182", "obs/state[19] 192"]);
  await app.choose("Show", { label: "Over time: dones" });
  await plot.reads([4, 0.5], ["step 4", "dones True"]);
  assert.deepEqual(await plot.legend(), []);
});
