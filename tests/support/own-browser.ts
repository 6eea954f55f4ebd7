// Real Chromium with the real extension, as the owner's everyday browser. It has none of a managed browser's switches.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { vi } from "vitest";
import { Connection } from "../../src/cdp/connection.ts";
import { pipeTransport } from "../../src/cdp/transport.ts";
import { EXTENSION_ID } from "../../src/core/extension.ts";

const ORIGIN = `chrome-extension://${EXTENSION_ID}/`;

/** Unlike `expect.poll`, this works in a hook too. */
const until = (find) =>
  vi.waitFor(async () => (await find()) || Promise.reject(new Error(`never true: ${find}`)), 30_000);

/** Starts it for a world, whose `destroy` closes it. Starting it again after `close` is a restart of the browser. */
export async function startOwnBrowser(world, { args = [], env = {}, extensions = [] } = {}) {
  const folder = join(world.folder, "everyday");
  const downloads = join(world.folder, "Downloads");
  const setup = await world.cli(["setup", "extension", "--user-data-dir", folder, "--json"]);
  const { extensionDir } = JSON.parse(setup.stdout);
  mkdirSync(join(folder, "Default"), { recursive: true });
  // The offer to save a password would cover the page.
  const preferences = { download: { default_directory: downloads }, credentials_enable_service: false };
  writeFileSync(join(folder, "Default", "Preferences"), JSON.stringify(preferences));
  const child = spawn(
    createRequire(import.meta.url)("../../dist/browsers.cjs").findBrowser(),
    [
      `--user-data-dir=${folder}`,
      `--load-extension=${[extensionDir, ...extensions]}`,
      "--remote-debugging-pipe",
      "--no-first-run",
      "--disable-background-networking",
      "--disable-component-update",
      "--password-store=basic",
      ...(env.DISPLAY ? [] : ["--headless", "--screen-info={1920x1080}"]),
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      ...args,
      "about:blank",
    ],
    { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"], env: { ...world.env, TABWARDEN_HOME: "", ...env } },
  );
  const exited = once(child, "exit");
  const connection = new Connection(pipeTransport(child.stdio[3], child.stdio[4]));
  const { browser } = connection;

  async function target(matches) {
    const find = async () => (await browser.send("Target.getTargets")).targetInfos.find(matches);
    return (await until(find)).targetId;
  }
  const worker = (part = ORIGIN) => target(({ type, url }) => type === "service_worker" && url.includes(part));

  async function visit(targetId, use) {
    const { sessionId } = await browser.send("Target.attachToTarget", { targetId, flatten: true });
    try {
      return await use(connection.session(sessionId));
    } finally {
      await browser.send("Target.detachFromTarget", { sessionId }).catch(() => {});
    }
  }

  function evaluateIn(targetId, expression) {
    return visit(targetId, async (session) => {
      const options = { expression, awaitPromise: true, returnByValue: true, userGesture: true };
      const { result, exceptionDetails } = await session.send("Runtime.evaluate", options);
      if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
      return result.value;
    });
  }

  const targetOf = async (tabId) => (await own.chrome("debugger.getTargets")).find((one) => one.tabId === tabId).id;

  /** A worker has its API only once it runs, and one that is starting or stopping may never answer. */
  const started = () => {
    const question = `!globalThis.isOld && chrome.storage.session.get("id").then(({ id }) => id)`;
    return until(() => Promise.race([own.inWorker(question), sleep(2000, false, { ref: false })]));
  };

  const own = {
    pid: child.pid,
    downloads,
    /** The browser's own DevTools session. */
    browser,
    /** The id of the first target that matches, once there is one; and a lent session of a target. */
    target,
    visit,
    /** The value of an expression in the extension's worker, or in the one whose address holds `part`. */
    inWorker: async (expression, part) => evaluateIn(await worker(part), expression),
    /** Does what the owner would by hand, through the extension API: `chrome("tabs.update", id, { pinned: true })`. */
    chrome: (name, ...values) => own.inWorker(`chrome.${name}(...${JSON.stringify(values)})`),
    tabs: (query = {}) => own.chrome("tabs.query", query),
    /** Opens a tab, in a new window with `{ window: true }`, and gives it once it has loaded. */
    async open(url, { window = false, ...options } = {}) {
      const { id } = window
        ? (await own.chrome("windows.create", { url, ...options })).tabs[0]
        : await own.chrome("tabs.create", { url, ...options });
      return until(async () => {
        const tab = await own.chrome("tabs.get", id);
        return tab.status === "complete" && tab.url && !tab.pendingUrl && tab;
      });
    },
    /** Some of the others may be closing already. */
    closeAllBut: (kept) =>
      until(async () => {
        const others = (await own.tabs()).filter(({ id }) => id !== kept.id);
        for (const { id } of others) await own.chrome("tabs.remove", id).catch(() => {});
        return others.length === 0;
      }),
    /** The value of an expression in a tab, as after a gesture. */
    value: async (tabId, expression) => evaluateIn(await targetOf(tabId), expression),
    /** Lends a DevTools session of a tab, as for real input. */
    withSession: async (tabId, use) => visit(await targetOf(tabId), use),
    /** Whether the extension's debugger is attached to a tab. */
    isDebugged: (tabId) =>
      own.chrome("debugger.sendCommand", { tabId }, "Page.getNavigationHistory").then(
        () => true,
        (error) => !/not attached|No tab|Cannot access/.test(error.message),
      ),
    /** A headless browser has no bar to click, so this does what the click does: it detaches, and tells the worker. */
    dismissBar: () =>
      own.inWorker(`chrome.debugger.getTargets().then((all) => Promise.allSettled(all.map(async ({ tabId }) => {
        await chrome.debugger.detach({ tabId });
        chrome.debugger.onDetach.dispatch({ tabId }, "canceled_by_user");
      })))`),
    /** Resolves once its successor runs. */
    async stopWorker() {
      await own.inWorker("globalThis.isOld = true");
      await browser.send("Target.closeTarget", { targetId: await worker() });
      await started();
    },
    /** Resolves once the running daemon has the browser. */
    connected: () => until(async () => (await world.status()).browsers.some(({ profile }) => profile === "own")),
    async close() {
      browser.send("Browser.close").catch(() => {});
      const timer = setTimeout(() => child.kill("SIGKILL"), 10_000);
      await exited;
      clearTimeout(timer);
    },
  };
  world.cleanups.push(own.close);
  await started();
  return own;
}
