import { chmodSync, existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OFFLINE_SWITCHES, SANDBOXED } from "../chromium.js";
import { packageVersion, peerFolder } from "../paths.js";
import { execute } from "../processes.js";
import { type Move, TURNS } from "../site/application.js";
import { movesOf, STAGES } from "../site/checkout.js";
import { atRest, IN_POPUP } from "./scripts.js";
import type { Tool } from "./tool.js";

const PACKAGE = peerFolder("agent-browser");
const MAX_LOOKS = 100;

/** It clicks at once, so it has to be told to wait for a list that is still moving. */
function commandsOf(moves: Move[]): string[][] {
  return moves.flatMap(([verb, selector, value]) => [
    ...(IN_POPUP.test(selector) ? [["wait", "--fn", atRest(selector)]] : []),
    [verb, selector, ...(value === undefined ? [] : [value])],
  ]);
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

  /** A session each, pinned to its tab. The session that starts the browser follows new tabs, so it is no agent's. */
  async share(server, index) {
    const { command, cwd, env } = server;
    if (index === 0) await execute(command, ["open", "about:blank"], { cwd, env });
    const url = (await execute(command, ["get", "cdp-url"], { cwd, env })).stdout.trim();
    const session = { AGENT_BROWSER_SESSION: `agent${index}`, AGENT_BROWSER_CDP: url, AGENT_BROWSER_PIN_TAB: "1" };
    return { ...server, env: { ...env, ...session } };
  },

  driver(mcp) {
    /** Each MCP call spawns a process, so an action and its look share one. Gives a field of the last result. */
    async function batch(field: string, ...commands: string[][]): Promise<string> {
      const reply = await mcp.call("agent_browser_batch", { commands, omitCommand: true });
      const steps = JSON.parse(reply) as { success: boolean; result: Record<string, unknown> | null }[];
      const shown = steps.at(-1)?.result?.[field];
      if (typeof shown !== "string" || steps.some(({ success }) => !success)) {
        const failed = steps.filter(({ success }) => !success);
        const told = JSON.stringify(failed[0] ?? steps.at(-1));
        throw new Error(`agent_browser_batch failed: ${told.slice(0, 1000)}`);
      }
      return shown;
    }
    const thenControls = (...commands: string[][]): Promise<string> =>
      batch("snapshot", ...commands, ["snapshot", "-i"]);
    return {
      navigate: (url) => batch("snapshot", ["open", url], ["snapshot"]),
      // By default it lists only the controls, without the page's text.
      snapshot: () => mcp.call("agent_browser_snapshot", { interactive: false }),
      click: (ref, shownIn) => batch("text", ["click", `@${ref}`], ["get", "text", shownIn]),
      fill: (ref, value) => batch("value", ["fill", `@${ref}`, value], ["get", "value", `@${ref}`]),
      async apply(url, scripted) {
        const turns = [[["open", url]], ...TURNS.map(commandsOf)];
        let seen = "";
        for (const turn of scripted ? [turns.flat()] : turns) seen = await thenControls(...turn);
        return seen;
      },
      async checkOut(url, scripted) {
        // Its click does not wait for the next page. A script must wait; an agent can look again.
        const turns = STAGES.map((stage, index) => ({
          commands: commandsOf(movesOf(stage)),
          next: STAGES[index + 1]?.title ?? "Receipt",
        }));
        if (scripted) {
          const all = turns.flatMap(({ commands, next }) => [...commands, ["wait", "--text", next]]);
          return batch("text", ["open", url], ...all, ["get", "text", "h1"]);
        }
        let seen = await thenControls(["open", url]);
        for (const { commands, next } of turns) {
          seen = await thenControls(...commands);
          for (let looks = 0; !seen.includes(next) && looks < MAX_LOOKS; looks++) seen = await thenControls();
        }
        return seen;
      },
      // Given the address, `read` fetches it without the browser.
      find: (url, filter, scripted) =>
        scripted
          ? mcp.call("agent_browser_read", { url, filter })
          : batch("content", ["open", url], ["read", "--filter", filter]),
      look: (selector) => mcp.call("agent_browser_get_text", { selector }),
    };
  },

  async stop({ command, cwd, env }) {
    // Without a daemon, `close` would start one. The session that owns the browser goes last.
    const sessions = readdirSync(cwd).flatMap((name) => /^(default|agent\d+)\.pid$/.exec(name)?.[1] ?? []);
    for (const session of sessions.sort()) await execute(command, ["--session", session, "close"], { cwd, env });
  },
};
