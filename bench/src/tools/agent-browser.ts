import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE_SWITCHES, SANDBOXED } from "../chromium.js";
import { packageVersion, peerFolder } from "../paths.js";
import { execute } from "../processes.js";
import { TURNS } from "../site/application.js";
import type { Tool } from "./tool.js";

const PACKAGE = peerFolder("agent-browser");
/** What is in a popup, or under one that is closing. */
const IN_POPUP = /flatpickr|sl-(select|option)|choices|results/;

function atRest(selector: string): string {
  const shows = `document.querySelector(${JSON.stringify(selector)})?.checkVisibility({ visibilityProperty: true })`;
  return `${shows} && [document, document.querySelector("sl-select").shadowRoot].every((root) => !root.getAnimations().length)`;
}

/** Started directly, which spares it the start of its Node wrapper. */
function nativeBinary(): string {
  const { platform, arch } = process;
  const musl = platform === "linux" && existsSync("/etc/alpine-release") ? "-musl" : "";
  const name = platform === "win32" ? "win32-x64.exe" : `${platform}${musl}-${arch}`;
  const path = join(PACKAGE, "bin", `agent-browser-${name}`);
  // Its install script, which is not run, would set this.
  chmodSync(path, 0o755);
  return path;
}

export const agentBrowser: Tool = {
  id: "agent-browser",
  label: "agent-browser",
  version: () => packageVersion(PACKAGE),
  defaultArgs: ["mcp"],

  configure({ folder, chromium, env }) {
    // An empty file of its own keeps the user's settings out.
    const config = join(folder, "config.json");
    writeFileSync(config, "{}");
    return {
      command: nativeBinary(),
      // The debug profile has the batch tool.
      args: ["mcp", "--tools", "core,debug"],
      cwd: folder,
      env: {
        ...env,
        AGENT_BROWSER_CONFIG: config,
        AGENT_BROWSER_SOCKET_DIR: folder,
        AGENT_BROWSER_EXECUTABLE_PATH: chromium,
        AGENT_BROWSER_ARGS: [...OFFLINE_SWITCHES, ...(SANDBOXED ? [] : ["--no-sandbox"])].join("\n"),
        AGENT_BROWSER_NO_VERSION_CHECK: "1",
        AGENT_BROWSER_NO_WEBMCP: "1",
      },
    };
  },

  driver(mcp) {
    /** Each MCP call spawns a process, so an action and its look share one. Gives a field of the last result. */
    async function batch(field: string, ...commands: string[][]): Promise<string> {
      const reply = await mcp.call("agent_browser_batch", { commands });
      const steps = JSON.parse(reply) as { success: boolean; result: Record<string, unknown> | null }[];
      const shown = steps.at(-1)?.result?.[field];
      if (typeof shown !== "string" || steps.some(({ success }) => !success)) {
        const failed = steps.filter(({ success }) => !success);
        throw new Error(
          `agent_browser_batch failed: ${JSON.stringify(failed.length > 0 ? failed : steps).slice(0, 1000)}`,
        );
      }
      return shown;
    }
    return {
      navigate: (url) => batch("snapshot", ["open", url], ["snapshot"]),
      // By default it lists only the controls, without the page's text.
      snapshot: () => mcp.call("agent_browser_snapshot", { interactive: false }),
      click: (ref, shownIn) => batch("text", ["click", `@${ref}`], ["get", "text", shownIn]),
      fill: (ref, value) => batch("value", ["fill", `@${ref}`, value], ["get", "value", `@${ref}`]),
      async apply(scripted) {
        let seen = "";
        for (const turn of scripted ? [TURNS.flat()] : TURNS) {
          // It clicks at once, so it has to be told to wait for a list that is still moving.
          const commands = turn.flatMap(([verb, selector, value]) => [
            ...(IN_POPUP.test(selector) ? [["wait", "--fn", atRest(selector)]] : []),
            [verb, selector, ...(value === undefined ? [] : [value])],
          ]);
          seen = await batch("snapshot", ...commands, ["snapshot", "-i"]);
        }
        return seen;
      },
      look: (selector) => mcp.call("agent_browser_get_text", { selector }),
    };
  },

  async stop({ command, cwd, env }) {
    // Without a daemon, `close` would start one.
    if (existsSync(join(cwd, "default.pid"))) await execute(command, ["close"], { cwd, env });
  },
};
