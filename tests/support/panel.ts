// The extension's side panel in the owner's browser, worked with real input over the browser's pipe.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, onTestFinished } from "vitest";
import { EXTENSION_ID, PANEL_PAGE } from "../../src/core/extension.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
export const PANEL_URL = `chrome-extension://${EXTENSION_ID}/${PANEL_PAGE}`;

/** Runs in the page. */
function centreOfControl(name) {
  const control = [...document.querySelectorAll("button, a, label")].find(
    (one) => (one.ariaLabel ?? one.textContent.trim()) === name && one.ariaDisabled !== "true",
  );
  control?.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = control?.getBoundingClientRect() ?? {};
  return control && { x: x + width / 2, y: y + height / 2 };
}

/** Runs in the page. Notes whether a click reaches the control, and keeps one that misses from any other. */
function watchClick(name) {
  window.hasClicked = false;
  window.stopWatching = new AbortController();
  const note = (event) => {
    if (window.hasClicked) return;
    const control = event.target.closest("button, a, label");
    window.hasClicked = (control?.ariaLabel ?? control?.textContent.trim()) === name && control.ariaDisabled !== "true";
    if (window.hasClicked) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", note, { capture: true, signal: window.stopWatching.signal });
}

/** Runs in the page. A toast leaves after a while, and a slow test must not miss it. */
function keepToasts() {
  window.toasts = new Set();
  const keep = () => window.toasts.add(document.querySelector(".toast")?.textContent ?? "");
  new MutationObserver(keep).observe(document, { subtree: true, childList: true, characterData: true });
}

/** One page of it, for one test. That test fails if the page throws or breaks its CSP. */
async function attach(own, targetId) {
  const finished = {};
  finished.promise = new Promise((resolve) => Object.assign(finished, { resolve }));
  const session = await new Promise((lend, refuse) =>
    own.visit(targetId, (lent) => lend(lent) ?? finished.promise).catch(refuse),
  );
  const faults = [];
  session.on("Runtime.exceptionThrown", ({ exceptionDetails }) => faults.push(exceptionDetails));
  session.on("Log.entryAdded", ({ entry }) => entry.source === "security" && faults.push(entry.text));
  await Promise.all([session.send("Runtime.enable"), session.send("Log.enable")]);

  const panel = {
    session,
    async value(expression) {
      const options = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
      const { result, exceptionDetails } = await session.send("Runtime.evaluate", options);
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
      return result.value;
    },
    text: () => panel.value("[document.body?.innerText, ...(window.toasts ?? [])].join(' ')"),
    shows: (text) => expect.poll(panel.text).toContain(text),
    /** Waits until a control of that name takes a press. */
    async placeOf(name) {
      let place = null;
      const find = async () => {
        place = await panel.value(`(${centreOfControl})(${JSON.stringify(name)})`);
        return place;
      };
      await expect.poll(find, { message: name }).toBeDefined();
      return place;
    },
    mouse: (type, place) => session.send("Input.dispatchMouseEvent", { type, ...place, button: "left", clickCount: 1 }),
    /** Presses again if news from the daemon has moved the control from under the pointer. */
    async click(name) {
      for (let tries = 0; tries < 10; tries++) {
        const place = await panel.placeOf(name);
        await panel.value(`(${watchClick})(${JSON.stringify(name)})`);
        await panel.mouse("mousePressed", place);
        await panel.mouse("mouseReleased", place);
        if (await panel.value("stopWatching.abort(), hasClicked")) return;
      }
      expect.fail(`no click reached ${name}`);
    },
    /** Presses again if the guard refuses, as it does when the debugging bar happens to leave just then. */
    async clickUntil(name, text, midway = "") {
      const attempt = async () => {
        const place = await panel.value(`(${centreOfControl})(${JSON.stringify(name)})`);
        if (place && !(await panel.text()).includes(text)) {
          await panel.mouse("mousePressed", place);
          await panel.value(midway);
          await panel.mouse("mouseReleased", place);
        }
        return panel.text();
      };
      await expect.poll(attempt).toContain(text);
    },
    async unlock(key) {
      await panel.shows("Enter your key");
      await panel.value("document.querySelector('input[type=password]').select()");
      await session.send("Input.insertText", { text: key });
      await panel.click("Unlock");
    },
    /** No violation in light or dark, and nothing wider than the panel. */
    async expectAccessible() {
      if (!(await panel.value("'axe' in window"))) await panel.value(AXE);
      const check = async () => {
        const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
        const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
        return document.documentElement.scrollWidth > innerWidth ? [...found, "it scrolls sideways"] : found;
      };
      for (const value of ["dark", "light"]) {
        await session.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value }] });
        await expect.poll(() => panel.value("document.documentElement.dataset.theme")).toBe(value);
        await expect.poll(() => panel.value(`(${check})()`), { timeout: 40_000, message: value }).toEqual([]);
      }
    },
    async close() {
      finished.resolve();
      await own.browser.send("Target.closeTarget", { targetId }).catch(() => {});
    },
  };
  onTestFinished(async () => {
    await panel.close();
    expect(faults).toEqual([]);
  });
  await expect.poll(() => panel.value("document.querySelector('main') !== null")).toBe(true);
  await panel.value(`(${keepToasts})()`);
  return panel;
}

let opened = 0;

/** The panel's page as a tab, as narrow as a panel. */
export async function openPanelTab(own) {
  const url = `${PANEL_URL}?${++opened}`;
  await own.open(url);
  const panel = await attach(own, await own.target((target) => target.url === url));
  const size = { width: 360, height: 900, deviceScaleFactor: 1, mobile: false };
  await panel.session.send("Emulation.setDeviceMetricsOverride", size);
  return panel;
}

/** The real side panel of a window. Opening one takes a gesture in one of the extension's pages. */
export async function openSidePanel(own, windowId) {
  const opener = await own.open(`${PANEL_URL}?opener`, { windowId, active: false });
  await own.value(opener.id, `chrome.sidePanel.open({ windowId: ${windowId} })`);
  await own.chrome("tabs.remove", opener.id);
  return attach(own, await own.target(({ url }) => url === PANEL_URL));
}
