import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { setUpChromium, setUpFirefox } from "../../scripts/setup/browsers.mjs";

/** Headless Chromium, as a Playwright browser. */
export function launchChromium(options = {}) {
  return chromium.launch({ executablePath: setUpChromium(), ...options });
}

/** Headless Firefox, as a Puppeteer browser: Playwright drives only its own patched build. */
export function launchFirefox(options = {}) {
  return puppeteer.launch({ browser: "firefox", executablePath: setUpFirefox(), ...options });
}
