import { createRequire } from "node:module";
import { join } from "node:path";
import { aptInstall, IS_ROOT } from "./apt.mjs";
import { fail, ROOT, say } from "./run.mjs";

/** The product's own search, so that the set-up and the daemon agree. @returns {typeof import("../../src/browser/find.js")} */
export function builtFinder() {
  return createRequire(import.meta.url)(join(ROOT, "dist", "browsers.cjs"));
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** Why there is no browser to use, if so. */
function whyNoBrowser() {
  try {
    builtFinder().findBrowser();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function downloadBrowser() {
  const { Browser, detectBrowserPlatform, install, resolveBuildId } = await import("@puppeteer/browsers");
  const platform = detectBrowserPlatform();
  if (!platform) throw new Error("there is no build for this platform");
  const cacheDir = builtFinder().DOWNLOADED_BROWSERS;
  say(`downloading Chrome for Testing into ${cacheDir}`);
  const buildId = await resolveBuildId(Browser.CHROME, platform, "stable");
  await install({ browser: Browser.CHROME, platform, buildId, cacheDir });
}

export async function ensureBrowser() {
  const missing = whyNoBrowser();
  if (!missing) return;
  // A browser that the user named is not ours to replace.
  if (process.env.TABWARDEN_BROWSER) fail(missing);
  // Only root runs the browser without its sandbox.
  if (!aptInstall(IS_ROOT ? ["chromium"] : ["chromium", "chromium-sandbox"])) {
    await downloadBrowser().catch((error) => say(`the download failed: ${messageOf(error)}`));
  }
  const stillMissing = whyNoBrowser();
  if (stillMissing) fail(stillMissing);
}
