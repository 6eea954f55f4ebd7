import { createRequire } from "node:module";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll } from "vitest";
import { ROOT } from "../support/world.ts";

const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

/** Playwright, on the browser that tabwarden runs. `oracle.page` is there once the tests run. */
export function usePlaywright() {
  const oracle = {};
  beforeAll(async () => {
    const { findBrowser } = createRequire(import.meta.url)(join(ROOT, "dist", "browsers.cjs"));
    oracle.browser = await chromium.launch({ executablePath: findBrowser(), args: OFFLINE });
    oracle.page = await oracle.browser.newPage();
  });
  afterAll(() => oracle.browser?.close());
  return oracle;
}
