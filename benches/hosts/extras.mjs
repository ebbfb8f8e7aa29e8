import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { setUpPython } from "../../scripts/setup/python.mjs";
import { cache, digest, install, root } from "../../scripts/setup/shell.mjs";

/** Gives a folder of the Python packages that only the benchmark needs. The tests never see it. */
export function setUpExtras() {
  const requirements = join(root, "benches/requirements.txt");
  const folder = join(cache, `python-benches-${digest([readFileSync(requirements)])}`);
  if (existsSync(folder)) return folder;

  const draft = `${folder}.${process.pid}`;
  const pip = [setUpPython(), "-m", "pip", "install", "--quiet"];
  install("the benchmark's Python packages", [...pip, "--target", draft, "-r", requirements]);
  renameSync(draft, folder);
  return folder;
}
