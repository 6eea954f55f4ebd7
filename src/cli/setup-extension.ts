import { resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { type Installed, installExtension } from "../setup/install.js";
import { expandTilde, Home } from "../store/home.js";

/** A folder picker hides the home, whose name starts with a dot. */
const PASTE_KEY: Record<string, string> = { darwin: "Cmd+Shift+G", linux: "Ctrl+L" };

function folder(given: string): string {
  if (!given.trim()) throw new InvalidArgumentError("Name the parent of the Profile Path at chrome://version.");
  return resolve(expandTilde(given));
}

function explain({ extensionDir, extension, places }: Installed): string[] {
  const pasteKey = PASTE_KEY[process.platform];
  const lead = {
    new: "One step is left, which a browser lets only you take:",
    updated: "The extension has changed: press its Reload button at chrome://extensions. If it is not there yet:",
    unchanged: "The extension is up to date. If your browser does not have it yet:",
  };
  return [
    ...places.map(
      ({ browser, manifest, registryKey }) => `Installed the host for ${browser}: ${registryKey ?? manifest}`,
    ),
    "",
    lead[extension],
    "  1. Open chrome://extensions (edge://extensions, brave://extensions) and turn on Developer mode.",
    `  2. Choose Load unpacked, and pick this folder${pasteKey ? ` (${pasteKey} lets you paste it)` : ""}:`,
    `     ${extensionDir}`,
    "",
    "Pin its icon, which opens the side panel and counts waiting requests. tabwarden doctor checks the connection.",
    "Agents need your yes for each site in this browser, unless you list it under allow in policy.yaml.",
  ];
}

export function addSetupExtension(setup: Command): void {
  setup
    .command("extension")
    .description("let agents work in your everyday Chrome, Chromium, Edge or Brave; run it again after an upgrade")
    .option("--user-data-dir <dir>", "for the browser with this data folder, in place of all that are found", folder)
    .option("--json", "print {extensionDir, hostManifest, hosts, warnings}")
    .action(({ userDataDir, json }: { userDataDir?: string; json?: boolean }) => {
      const installed = installExtension(new Home(), userDataDir);
      const { extensionDir, places: hosts, warnings } = installed;
      if (json) return console.log(JSON.stringify({ extensionDir, hostManifest: hosts[0]?.manifest, hosts, warnings }));
      for (const warning of warnings) console.error(`note: ${warning}`);
      console.log(explain(installed).join("\n"));
    });
}
