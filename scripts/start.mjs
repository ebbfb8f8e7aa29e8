// Sets up, builds, and serves the page. Arguments go to the `deckle` command.
import { main, run } from "./setup/shell.mjs";

await main(() => {
  run("node", ["scripts/build.mjs"]);
  process.chdir(process.env.INIT_CWD ?? ".");
  return import(new URL("../dist/cli.js", import.meta.url).href);
});
