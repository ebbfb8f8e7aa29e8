// A reader in Node, spoken to in lines of JSON.
import { createInterface } from "node:readline";
import { stepsOf } from "./steps.mjs";

const perform = stepsOf(String(process.argv[2]));
for await (const line of createInterface(process.stdin)) {
  console.log(JSON.stringify(await perform(JSON.parse(line))));
}
