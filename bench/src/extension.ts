// The same actions in the owner's everyday browser, through the extension, and in a managed one, over its pipe.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { OFFLINE_SWITCHES, SANDBOXED } from "./chromium.js";
import { Instance } from "./instance.js";
import { Entrant, type Line, runRow } from "./rounds.js";
import { click, save } from "./rows/click.js";
import { fill } from "./rows/fill.js";
import { navigate, timeNavigation } from "./rows/navigate.js";
import type { Site } from "./site/site.js";
import { cli, tabwarden } from "./tools/tabwarden.js";
import type { Place, Tool } from "./tools/tool.js";

export const OVER_PIPE: string = tabwarden.id;
export const THROUGH_EXTENSION = "extension";

/** Its browser has no debugging connection, and none of a managed browser's switches. */
function inOwnBrowser(): Tool & { launch(instance: Instance): Promise<void> } {
  let data = "";
  let browser: { child: ChildProcess; exited: Promise<unknown> } | undefined;
  return {
    ...tabwarden,
    id: THROUGH_EXTENSION,
    configure(place: Place) {
      data = join(place.folder, "everyday");
      const server = tabwarden.configure(place);
      return { ...server, args: [...server.args, "--profile", "own"] };
    },
    async launch({ server, chromium }) {
      const setup = await cli(server, "setup", "extension", "--user-data-dir", data, "--json");
      const { extensionDir } = JSON.parse(setup) as { extensionDir: string };
      const switches = [
        `--user-data-dir=${data}`,
        `--load-extension=${extensionDir}`,
        "--headless",
        "--screen-info={1920x1080}",
        "--no-first-run",
        "--password-store=basic",
        ...OFFLINE_SWITCHES,
        ...(SANDBOXED ? [] : ["--no-sandbox"]),
      ];
      // In a session of its own, as the daemon's is: Linux shares the processor out by session.
      const child = spawn(chromium, [...switches, "about:blank"], { stdio: "ignore", env: server.env, detached: true });
      browser = { child, exited: once(child, "exit") };
    },
    async stop(server) {
      try {
        await tabwarden.stop?.(server);
      } finally {
        browser?.child.kill();
        await browser?.exited;
      }
    },
  };
}

export async function runExtension(chromium: string, site: Site, runs?: number): Promise<Line[]> {
  const tool = inOwnBrowser();
  const own = new Instance(tool, chromium);
  await tool.launch(own);
  await timeNavigation(own, site, () => own.start());
  const throughExtension = new Entrant(tool, chromium, true);
  throughExtension.running = own;
  const entrants = [new Entrant(tabwarden, chromium, true), throughExtension];
  const lines: Line[] = [];
  for (const row of [navigate, click, save, fill]) lines.push(...(await runRow(row, runs ?? row.runs, entrants, site)));
  await Promise.all(entrants.map((entrant) => entrant.stop()));
  return lines;
}
