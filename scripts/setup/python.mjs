import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache, digest, Failure, install, probe, root } from "./shell.mjs";

/** Makes the virtual environment of reference readers and linters, and gives its interpreter. */
export function setUpPython() {
  const requirements = join(root, "scripts/setup/requirements.txt");
  const home = join(cache, "python");
  const python = join(home, "bin/python");
  const stamp = join(home, `installed-${digest([readFileSync(requirements)])}`);
  if (existsSync(stamp)) return python;

  if (!existsSync(join(home, "bin/pip"))) {
    if (probe("python3", ["-c", "import sys; print(sys.version_info >= (3, 11))"]) !== "True") {
      throw new Failure("the tests need Python 3.11 or later on PATH as python3");
    }
    install(`a Python environment in ${home}`, ["python3", "-m", "venv", home]);
  }
  install("the Python packages", [python, "-m", "pip", "install", "--quiet", "-r", requirements]);
  writeFileSync(stamp, "");
  return python;
}
