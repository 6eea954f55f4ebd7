// Draws the extension's icons, which must be bitmaps, from the dashboard's. Run it after a build when that changes.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @param {string} path */
const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const { findBrowser } = createRequire(import.meta.url)(inRoot("dist/browsers.cjs"));
const browser = await chromium.launch({ executablePath: findBrowser() });
const page = await browser.newPage();
await page.setContent(`<style>body{margin:0}svg{display:block}</style>${readFileSync(inRoot("src/ui/icon.svg"))}`);
for (const size of [16, 32, 48, 128]) {
  await page.setViewportSize({ width: size, height: size });
  await page.screenshot({ path: inRoot(`src/extension/icons/icon-${size}.png`), omitBackground: true });
}
await browser.close();
