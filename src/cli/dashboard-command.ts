import type { Command } from "commander";
import { openInBrowser } from "../wire/open-in-browser.js";
import { printOutcome, sendCommand } from "./send-command.js";

export function addDashboardCommand(program: Command): void {
  program
    .command("dashboard")
    .description("watch the agents, step in and answer requests, in a local page (the owner's)")
    .option("--print", "print its one-time address instead of opening it")
    .option("--json", "print {url, expiresAt} instead of opening it")
    .action(async ({ print, json }: { print?: boolean; json?: boolean }, command: Command) => {
      const outcome = await sendCommand(command, "dashboard");
      if (print || json) return printOutcome(command, outcome);
      const [url = ""] = outcome.lines;
      if (await openInBrowser(url)) return console.log("the dashboard is opening in your browser");
      const { port } = new URL(url);
      console.log(`No browser could be opened here. Open this address, which works once:\n${url}`);
      console.log(`From another machine, first run: ssh -L ${port}:127.0.0.1:${port} THIS-MACHINE`);
    });
}
