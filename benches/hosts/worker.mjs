// A reader in a browser's worker.
import { stepsOf } from "./steps.mjs";

const perform = stepsOf(`./${self.name}.js`);
addEventListener("message", async ({ data }) => postMessage(await perform(data)));
