// `npm test` runs every stage. `npm test -- clippy node` runs those named, on the last build.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import { setUpChromium, setUpFirefox } from "./setup/browsers.mjs";
import { setUpPackages } from "./setup/packages.mjs";
import { JUPYTER_PYTHON, setUpJupyter, setUpPython, setUpTorchGeometric } from "./setup/python.mjs";
import { setUpRust, setUpRustLinters, setUpWasmPack, WASM_TARGET } from "./setup/rust.mjs";
import { Failure, main, root } from "./setup/shell.mjs";

/** @param {string} folder */
const nodeTests = (folder) => `node --test --test-reporter=spec ${folder}/*.test.mjs`;

/** @type {Record<string, { needs: (() => unknown)[], commands: string[] }>} */
const STAGES = {
  build: { needs: [], commands: ["node scripts/build.mjs"] },
  rustfmt: { needs: [setUpRust, setUpRustLinters], commands: ["cargo fmt --all --check"] },
  clippy: {
    needs: [setUpRust, setUpRustLinters],
    commands: [
      "cargo clippy --all-targets -- -D warnings",
      `cargo clippy --target ${WASM_TARGET} -- -D warnings`,
    ],
  },
  biome: { needs: [], commands: ["biome ci --error-on-warnings"] },
  ruff: { needs: [setUpPython], commands: ["ruff check", "ruff format --check"] },
  tsc: { needs: [], commands: ["tsc", "tsc --project www"] },
  mypy: {
    needs: [setUpPython, setUpJupyter],
    commands: [
      "mypy",
      `mypy --config-file python/pyproject.toml --python-executable "${JUPYTER_PYTHON}"`,
    ],
  },
  rust: { needs: [setUpRust, setUpPython], commands: ["cargo test"] },
  wasm: {
    needs: [setUpRust, setUpWasmPack, setUpChromium, setUpFirefox],
    commands: ["wasm-pack test --headless --chrome --firefox --mode no-install --test wasm"],
  },
  conformance: { needs: [], commands: ["npm run conformance -- tests/fixtures/conformance"] },
  node: { needs: [setUpPython], commands: [nodeTests("tests/node")] },
  loaders: { needs: [setUpPython, setUpTorchGeometric], commands: [nodeTests("tests/loaders")] },
  browser: {
    needs: [setUpPython, setUpTorchGeometric, setUpChromium, setUpFirefox],
    commands: [nodeTests("tests/browser")],
  },
  notebook: {
    needs: [setUpRust, setUpJupyter, setUpChromium],
    commands: [`"${JUPYTER_PYTHON}" -m pytest --quiet python`, nodeTests("tests/notebook")],
  },
  packaging: { needs: [setUpRust, setUpChromium], commands: [nodeTests("tests/packaging")] },
};

const SUMMARY_LINE =
  /^test result: |^ℹ (tests|pass|fail|cancelled|skipped) |^(\d+ failed, )?\d+ passed\b/;

/**
 * Runs a command, shows its output, and keeps the runner's summary lines.
 * @param {string} command
 * @param {string[]} summary
 */
async function passes(command, summary) {
  console.log(`\n$ ${command}`);
  const child = spawn(command, { cwd: root, shell: true, stdio: ["ignore", "pipe", "inherit"] });
  createInterface(child.stdout).on("line", (line) => {
    console.log(line);
    if (SUMMARY_LINE.test(stripVTControlCharacters(line))) summary.push(line);
  });
  const [status] = await once(child, "close");
  return status === 0;
}

await main(async () => {
  const known = Object.keys(STAGES);
  const names = process.argv.length > 2 ? process.argv.slice(2) : known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new Failure(`there is no stage "${unknown}". Choose from: ${known.join(" ")}`);
  const stages = Object.entries(STAGES).filter(([name]) => names.includes(name));

  setUpPackages();
  for (const setUp of new Set(stages.flatMap(([, stage]) => stage.needs))) setUp();

  const report = [];
  for (const [name, { commands }] of stages) {
    const started = Date.now();
    /** @type {string[]} */
    const summary = [];
    let ok = true;
    for (const command of commands) ok = (await passes(command, summary)) && ok;
    const seconds = Math.round((Date.now() - started) / 1000);
    report.push(`== ${name}: ${ok ? "ok" : "FAILED"} (${seconds} s)`, ...summary);
    if (!ok) process.exitCode = 1;
    if (!ok && name === "build") break;
  }
  console.log(`\n${report.join("\n")}`);
});
