import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache, digest, Failure, install, installFromConda, probe, root, which } from "./shell.mjs";

const TORCH = "2.13.0";
const TORCH_GEOMETRIC = "2.8.1";

export const JUPYTER_PYTHON = join(cache, "jupyter/bin/python");

/** Makes the virtual environment of reference readers and linters, and gives its interpreter. */
export const setUpPython = () => setUpEnvironment("python", "requirements.txt");

/** Makes the virtual environment in which the Python package is tested, and gives its interpreter. */
export const setUpJupyter = () => setUpEnvironment("jupyter", "requirements-jupyter.txt");

/**
 * @param {string} folder
 * @param {string} list
 */
function setUpEnvironment(folder, list) {
  const requirements = join(root, "scripts/setup", list);
  const home = join(cache, folder);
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

/** Gives an interpreter that has torch and NumPy. PyPI's torch brings gigabytes of CUDA on Linux. */
export function setUpTorch() {
  const folder = `torch-${TORCH}`;
  const hasConda = Boolean(which("micromamba"));
  const python = hasConda ? join(cache, folder, "bin/python") : setUpPython();
  const version = "import importlib.metadata as m; print(m.version('torch'))";
  if (probe(python, ["-c", version])?.startsWith(TORCH)) return python;

  if (hasConda) installFromConda(folder, [`pytorch-cpu=${TORCH}`, "python=3.11", "numpy"]);
  else install("torch", [python, "-m", "pip", "install", "--quiet", `torch==${TORCH}`]);
  return python;
}

/** Gives the same interpreter as `setUpTorch`, with PyTorch Geometric too. */
export function setUpTorchGeometric() {
  const python = setUpTorch();
  const version = "import importlib.metadata as m; print(m.version('torch-geometric'))";
  if (probe(python, ["-c", version]) === TORCH_GEOMETRIC) return python;

  const requirement = `torch-geometric==${TORCH_GEOMETRIC}`;
  install("PyTorch Geometric", [python, "-m", "pip", "install", "--quiet", requirement]);
  return python;
}
