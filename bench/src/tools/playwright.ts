import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE_SWITCHES, SANDBOXED } from "../chromium.js";
import type { ServerCommand } from "../connection.js";
import { packageVersion, peerFolder } from "../paths.js";
import { type Move, TURNS } from "../site/application.js";
import { movesOf, STAGES } from "../site/checkout.js";
import { linesWith } from "./scripts.js";
import type { Tool } from "./tool.js";

const PACKAGE = peerFolder("@playwright/mcp");
const LISTEN_LIMIT_MS = 30_000;

/** The servers that listen for several clients, by folder. */
const listeners = new Map<string, { child: ChildProcess; exited: Promise<unknown>; url: Promise<URL> }>();

/** One browser, and a context in it for each client. */
function listen({ command, args, cwd, env }: ServerCommand): Promise<URL> {
  const shared = [
    ...args.filter((arg) => !arg.startsWith("--user-data-dir")),
    "--isolated",
    "--host=127.0.0.1",
    "--port=0",
  ];
  const child = spawn(command, shared, { cwd, env, stdio: ["pipe", "ignore", "pipe"] });
  const url = new Promise<URL>((resolve, reject) => {
    let said = "";
    setTimeout(() => reject(new Error(`it did not listen: ${said}`)), LISTEN_LIMIT_MS).unref();
    child.stderr.on("data", (chunk) => {
      said = (said + chunk).slice(-4000);
      const port = /Listening on http:\S+:(\d+)\s/.exec(said)?.[1];
      if (port) resolve(new URL(`http://127.0.0.1:${port}/mcp`));
    });
  });
  listeners.set(cwd, { child, exited: once(child, "exit"), url });
  return url;
}

const byRef = (ref: string): string => `page.locator("aria-ref=${ref}")`;
const goto = (url: string): string => `await page.goto(${JSON.stringify(url)});`;

function codeOf(moves: Move[]): string {
  const lines = moves.map(([verb, selector, value]) => {
    const method = verb === "select" ? "selectOption" : verb;
    return `await page.locator(${JSON.stringify(selector)}).${method}(${JSON.stringify(value) ?? ""});`;
  });
  return lines.join(" ");
}

export const playwright: Tool = {
  id: "playwright",
  label: "Playwright MCP",
  version: () => packageVersion(PACKAGE),

  configure({ folder, chromium, env }) {
    const config = join(folder, "config.json");
    writeFileSync(config, JSON.stringify({ browser: { launchOptions: { args: OFFLINE_SWITCHES } } }));
    const args = [
      join(PACKAGE, "cli.js"),
      `--config=${config}`,
      `--executable-path=${chromium}`,
      `--user-data-dir=${join(folder, "profile")}`,
      "--headless",
      SANDBOXED ? "--sandbox" : "--no-sandbox",
      // An action's own snapshot goes to a file, not into the reply, so the page would be read twice.
      "--snapshot-mode=none",
      "--codegen=none",
      "--no-webmcp",
      // No fixed sleep after an action. The rows look again if a change comes late.
      "--timeout-settle=0",
    ];
    return { command: process.execPath, args, cwd: folder, env: { ...env, NO_UPDATE_NOTIFIER: "1" } };
  },

  share: (server) => listeners.get(server.cwd)?.url ?? listen(server),

  driver(mcp) {
    const snapshot = (): Promise<string> => mcp.call("browser_snapshot");
    const run = (code: string): Promise<string> =>
      mcp.call("browser_run_code_unsafe", { code: `async (page) => { ${code} }` });
    /** Code is its way to batch: a call for each turn and a look at `scope`, or one call for all. */
    async function inTurns(turns: string[], scope: string, scripted: boolean): Promise<string> {
      if (scripted) return run(`${turns.join(" ")} return page.locator("h1").innerText();`);
      let seen = "";
      for (const turn of turns) seen = await run(`${turn} return page.locator("${scope}").ariaSnapshot();`);
      return seen;
    }
    return {
      navigate: (url) => mcp.call("browser_navigate", { url }).then(snapshot),
      snapshot,
      click: (ref, shownIn) => run(`await ${byRef(ref)}.click(); return page.locator("${shownIn}").innerText();`),
      fill: (ref, text) => run(`await ${byRef(ref)}.fill(${JSON.stringify(text)}); return ${byRef(ref)}.inputValue();`),
      apply: (url, scripted) => inTurns([goto(url), ...TURNS.map(codeOf)], "body", scripted),
      checkOut: (url, scripted) => inTurns([goto(url), ...STAGES.map(movesOf).map(codeOf)], "main", scripted),
      async find(url, text, scripted) {
        if (scripted) return run(`${goto(url)} return page.evaluate(() => ${linesWith(text)});`);
        await mcp.call("browser_navigate", { url });
        return mcp.call("browser_find", { text });
      },
      look: (selector) => run(`return page.locator("${selector}").innerText();`),
    };
  },

  async stop({ cwd }) {
    const listener = listeners.get(cwd);
    listeners.delete(cwd);
    listener?.child.kill();
    await listener?.exited;
  },
};
