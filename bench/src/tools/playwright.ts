import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE_SWITCHES, SANDBOXED } from "../chromium.js";
import { packageVersion, peerFolder } from "../paths.js";
import { TURNS } from "../site/application.js";
import type { Tool } from "./tool.js";

const PACKAGE = peerFolder("@playwright/mcp");

function playwrightWith(id: string, label: string, options: string[]): Tool {
  return {
    id,
    label,
    version: () => packageVersion(PACKAGE),
    baseline: true,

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
        ...options,
      ];
      return { command: process.execPath, args, cwd: folder, env: { ...env, NO_UPDATE_NOTIFIER: "1" } };
    },

    driver(mcp) {
      const snapshot = (): Promise<string> => mcp.call("browser_snapshot");
      const thenSnapshot = async (tool: string, input: Record<string, unknown>): Promise<string> => {
        await mcp.call(tool, input);
        return snapshot();
      };
      return {
        navigate: (url) => thenSnapshot("browser_navigate", { url }),
        snapshot,
        click: (target) => thenSnapshot("browser_click", { target }),
        fill: (target, text) => thenSnapshot("browser_type", { target, text }),
        async apply(scripted) {
          if (scripted) {
            const lines = TURNS.flat().map(([verb, selector, value]) => {
              const method = verb === "select" ? "selectOption" : verb;
              return `await page.locator(${JSON.stringify(selector)}).${method}(${JSON.stringify(value) ?? ""});`;
            });
            const code = `async (page) => { ${lines.join(" ")} return page.locator("h1").innerText(); }`;
            return mcp.call("browser_run_code_unsafe", { code });
          }
          let seen = "";
          for (const turn of TURNS) {
            const fields = turn.flatMap(([verb, target, value = "true"]) =>
              verb === "fill" || verb === "check"
                ? [{ name: target, target, value, type: verb === "fill" ? "textbox" : "checkbox" }]
                : [],
            );
            if (fields.length > 0) await mcp.call("browser_fill_form", { fields });
            for (const [verb, target, value] of turn) {
              if (verb === "click") await mcp.call("browser_click", { target });
              if (verb === "select") await mcp.call("browser_select_option", { target, values: [value] });
            }
            seen = await snapshot();
          }
          return seen;
        },
        look: snapshot,
      };
    },
  };
}

/** Its fastest form: no fixed sleep after an action. The rows look again if a change comes late. */
export const playwright: Tool = playwrightWith("playwright", "Playwright MCP, no settle", ["--timeout-settle=0"]);

/** With the 500 ms sleep that it has unless told otherwise. */
export const playwrightSettling: Tool = playwrightWith("playwright-settle", "Playwright MCP, default settle", []);
