// Runs JupyterLab on loopback, and drives its notebooks in Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setUpJupyter } from "../../scripts/setup/python.mjs";
import { becomes, eventually, PATIENCE } from "../browser/driver.mjs";
import { launchChromium } from "../support/browsers.mjs";
import { listen, tempDir } from "../support/index.mjs";

const SETTINGS = {
  ServerApp: {
    ip: "127.0.0.1",
    port_retries: 0,
    allow_root: true,
    terminals_enabled: false,
    jpserver_extensions: { jupyter_lsp: false },
  },
  LabApp: {
    open_browser: false,
    expose_app_in_browser: true,
    // These three would ask the internet.
    news_url: null,
    check_for_updates_class: "jupyterlab.NeverCheckForUpdate",
    extension_manager: "readonly",
  },
};

async function freePort() {
  const server = await listen(() => {});
  server.close();
  return new URL(server.url).port;
}

/** Otherwise JupyterLab offers its news, over a corner of the notebook. */
function declineNews(home) {
  const folder = join(home, ".jupyter/lab/user-settings/@jupyterlab/apputils-extension");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "notification.jupyterlab-settings"), '{ "fetchNews": "false" }');
}

/** Starts JupyterLab with the packages in `site`, and with no Node on its PATH. */
export async function startLab(site) {
  const [home, folder, port, token] = [tempDir(), tempDir(), await freePort(), randomUUID()];
  const python = setUpJupyter();
  writeFileSync(join(home, "settings.json"), JSON.stringify(SETTINGS));
  declineNews(home);
  const flags = [`--config=${join(home, "settings.json")}`, `--port=${port}`];
  const server = spawn(python, ["-m", "jupyterlab", ...flags], {
    cwd: folder,
    env: { HOME: home, PATH: dirname(python), PYTHONPATH: site, JUPYTER_TOKEN: token },
    stdio: ["ignore", "ignore", "pipe"],
  });
  process.on("exit", () => server.kill());
  const ended = once(server, "exit");
  let log = "";
  server.stderr.on("data", (text) => {
    log += text;
  });
  await eventually(() => assert.match(log, /is running at/));
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1440, height: 1000 } });
  page.setDefaultTimeout(PATIENCE);
  await page.goto(`http://127.0.0.1:${port}/lab?token=${token}`);
  const notebook = new Notebook(page, folder);
  await notebook.isRestored();
  notebook.stop = async () => {
    await browser.close();
    server.kill();
    await ended;
  };
  return notebook;
}

/** The notebook in front. */
class Notebook {
  #count = 0;

  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
  }

  async isRestored() {
    await this.page.waitForFunction(() => globalThis.jupyterapp);
    await this.page.evaluate(() => jupyterapp.restored.then(() => {}));
  }

  command(name, args = {}) {
    const execute = ([name, args]) => jupyterapp.commands.execute(name, args).then(() => {});
    return this.page.evaluate(execute, [name, args]);
  }

  /** Opens a new notebook with these cells and a kernel of its own, in place of the last. */
  async open(...sources) {
    await this.page.evaluate(async () => {
      const last = jupyterapp.shell.currentWidget;
      await last?.sessionContext?.shutdown();
      last?.dispose();
    });
    const path = `notebook-${++this.#count}.ipynb`;
    this.path = join(this.folder, path);
    const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
    const cells = sources.map((source, at) => ({ ...cell, id: `cell-${at}`, source }));
    const metadata = { kernelspec: { name: "python3", display_name: "Python 3" } };
    writeFileSync(this.path, JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }));
    await this.command("docmanager:open", { path });
    await this.hasKernel();
  }

  hasKernel() {
    return this.page.waitForFunction(
      () => jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle",
    );
  }

  /** What each cell has printed or raised. */
  outputs() {
    return this.page.evaluate(() =>
      jupyterapp.shell.currentWidget.model.toJSON().cells.map(({ outputs = [] }) =>
        outputs
          .map(({ text = "", ename, evalue }) => (ename ? `${ename}: ${evalue}` : text))
          .join("")
          .trim(),
      ),
    );
  }

  /** Runs a new last cell, and gives what it printed or raised. */
  async run(source) {
    await this.page.evaluate((source) => {
      const { model, content } = jupyterapp.shell.currentWidget;
      model.sharedModel.addCell({ cell_type: "code", source, metadata: { trusted: true } });
      content.activeCellIndex = model.cells.length - 1;
      content.deselectAll();
    }, source);
    await this.command("notebook:run-cell");
    return (await this.outputs()).at(-1);
  }

  /** Runs a cell that is to print and raise nothing. */
  async do(source) {
    assert.equal(await this.run(source), "");
  }

  /** The value of a Python expression, with arrays as lists. */
  async value(expression) {
    const dump = `import json; print(json.dumps(${expression}, default=lambda a: a.tolist()))`;
    const printed = await this.run(dump);
    assert.doesNotMatch(printed, /^\w+Error: /);
    return JSON.parse(printed);
  }

  /** One of the notebook's viewers, from the top or, below 0, from the bottom. */
  viewer(position = -1) {
    return new Viewer(this.page.locator("deckle-viewer").nth(position));
  }
}

class Viewer {
  constructor(element) {
    this.element = element;
    this.caption = element.locator("xpath=../following-sibling::*[@role='status']");
  }

  /** JupyterLab does not draw a cell that is out of sight. */
  scrollTo() {
    return this.element.evaluate((viewer) => viewer.scrollIntoView());
  }

  says(caption) {
    return eventually(async () => assert.match(await this.caption.textContent(), caption));
  }

  async hasRows(count) {
    await this.scrollTo();
    const grid = this.element.getByRole("grid", { name: "Rows" });
    return becomes(() => grid.getAttribute("aria-rowcount"), `${count + 1}`);
  }

  async click(name) {
    await this.scrollTo();
    return this.element.getByRole("button", { name, exact: true }).first().click();
  }

  async clickRow(position, ...modifiers) {
    await this.scrollTo();
    const row = this.element.locator(`[role=rowgroup] [aria-rowindex="${position + 2}"]`);
    return row.getByRole("gridcell").first().click({ modifiers });
  }

  /** Types key by key, so that the notebook has every chance to take one for a command. */
  async filter(expression) {
    await this.scrollTo();
    await this.element.getByLabel("Filter", { exact: true }).click();
    await this.element.page().keyboard.type(`${expression}\n`);
  }
}
