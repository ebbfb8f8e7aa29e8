import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cache, install, installFromCargo, installFromConda, which } from "./shell.mjs";

const findChromium = () => which("chromium", "chromium-browser", "google-chrome", "chrome");

/**
 * Downloads a maker's build into a folder of the cache, and puts a launcher for it on PATH.
 * @param {string} folder
 * @param {"chrome" | "chromedriver" | "firefox"} program
 */
function download(folder, program) {
  const home = join(cache, folder);
  const path = install(
    `${program} in ${home}`,
    ["browsers", "install", `${program}@stable`, "--path", home, "--format", "{{path}}"],
    { stdio: ["ignore", "pipe", "inherit"], timeout: 10 * 60_000 },
  );
  mkdirSync(join(home, "bin"), { recursive: true });
  const launcher = `#!/bin/sh\nexec "${path.trim()}" "$@"\n`;
  writeFileSync(join(home, "bin", program), launcher, { mode: 0o755 });
}

/** Supplies Chromium and its driver, and gives the browser's path. */
export function setUpChromium() {
  if (!findChromium() || !which("chromedriver")) {
    if (process.getuid?.() === 0 && which("apt-get")) {
      const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
      install("the list of system packages", ["apt-get", "update", "-qq"]);
      // What Chromium recommends includes daemons for printing and network discovery.
      const packages = [
        "--no-install-recommends",
        "chromium",
        "chromium-driver",
        "fonts-liberation",
      ];
      install("Chromium", ["apt-get", "install", "-yqq", ...packages], { env });
    } else {
      // Both, because a driver works with one version of the browser only.
      download("chrome", "chrome");
      download("chrome", "chromedriver");
    }
  }
  return which("chrome") ?? findChromium();
}

/** Supplies Firefox and its driver, and gives the browser's path. */
export function setUpFirefox() {
  if (!(which("firefox") && which("geckodriver")) && which("micromamba")) {
    installFromConda("firefox", ["firefox", "geckodriver"]);
  }
  if (!which("firefox")) download("firefox", "firefox");
  if (!which("geckodriver")) installFromCargo("firefox", "geckodriver");
  return which("firefox");
}
