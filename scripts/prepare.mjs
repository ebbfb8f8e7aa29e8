// npm runs this before it packs, when a project installs deckle from git, and after a plain
// `npm install` in the checkout. The last needs no build, and should not wait minutes for one.
import { realpathSync } from "node:fs";
import { relative } from "node:path";
import { main, root, run } from "./setup/shell.mjs";

const startedOutside = relative(root, realpathSync(process.env.INIT_CWD ?? root)).startsWith("..");
const packing = ["pack", "publish"].includes(process.env.npm_command ?? "");

// `npm pack --json` owns the standard output.
if (startedOutside || packing)
  await main(() => run("node", ["scripts/build.mjs"], { stdio: [0, 2, 2] }));
