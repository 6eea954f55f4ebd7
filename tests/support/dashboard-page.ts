import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, onTestFinished } from "vitest";
import { insist } from "./scenes.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/**
 * The dashboard in a browser profile of its own, for one test. That test fails if the page throws, breaks its CSP or
 * asks another origin for anything.
 */
export async function openDashboard(browser, address, { clock = false, ...options } = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const { host } = new URL(address);
  const faults = [];
  const isForeign = (url) => new URL(url).host !== host;
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => isForeign(request.url()) && faults.push(request.url()));
  /** The page's actions so far. */
  const sent = [];
  page.on("websocket", (socket) => {
    if (isForeign(socket.url())) faults.push(socket.url());
    socket.on("framesent", ({ payload }) => sent.push(JSON.parse(payload)));
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  if (clock) await page.clock.install();
  await page.goto(address);
  const answers = () => sent.filter(({ action }) => action === "card.approve" || action === "card.deny").length;
  return Object.assign(page, {
    /** Clicks a card's button, and again if the card had moved just before, so that the click did not count. */
    async answer(button) {
      const before = answers();
      await insist(
        () => button.click(),
        () => answers() > before,
      );
    },
    inputsOf: (wanted) => sent.filter(({ action }) => action === wanted).map(({ input }) => input),
    button: (name) => page.getByRole("button", { name, exact: true }),
    link: (name) => page.getByRole("link", { name }),
    field: (name) => page.getByLabel(name, { exact: true }),
    shows: (text) => page.getByText(text).first().waitFor(),
  });
}

/** No violation in light or dark, and nothing wider than a phone. */
export async function expectAccessible(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE);
  const wide = page.viewportSize();
  for (const [colorScheme, size] of [
    ["dark", { width: 360, height: 740 }],
    ["light", wide],
  ]) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    const check = async () => {
      const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
      const found = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      return document.documentElement.scrollWidth > innerWidth ? [...found, "it scrolls sideways"] : found;
    };
    // Live data may change under axe's hands; a real violation stays.
    await expect
      .poll(() => page.evaluate(check), { timeout: 40_000, message: `${page.url()} in ${colorScheme}` })
      .toEqual([]);
  }
}

export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}
