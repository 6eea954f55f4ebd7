import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { Failure } from "../core/errors.js";

const COMMANDS = [
  "google-chrome",
  "google-chrome-stable",
  "chromium",
  "chromium-browser",
  "microsoft-edge",
  "microsoft-edge-stable",
  "brave-browser",
  "brave",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];
const WINDOWS_APPS = [
  "Google/Chrome/Application/chrome.exe",
  "Chromium/Application/chrome.exe",
  "Microsoft/Edge/Application/msedge.exe",
  "BraveSoftware/Brave-Browser/Application/brave.exe",
];

/** Where the set-up script puts a browser that it had to download. */
export const DOWNLOADED_BROWSERS: string = join(homedir(), ".cache", "tabwarden", "browsers");

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findCommand(name: string): string | undefined {
  // Desktop apps start their MCP servers with a bare PATH.
  const folders = [...(process.env.PATH ?? "").split(delimiter), "/usr/bin", "/usr/local/bin", "/snap/bin"].filter(
    Boolean,
  );
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

function installed(): string[] {
  if (process.platform === "darwin") {
    return MAC_APPS.flatMap((app) =>
      ["/", homedir()].map((root) => join(root, "Applications", `${app}.app`, "Contents", "MacOS", app)),
    );
  }
  if (process.platform !== "win32") return COMMANDS.flatMap((command) => findCommand(command) ?? []);
  const roots = [process.env.PROGRAMFILES, process.env["PROGRAMFILES(X86)"], process.env.LOCALAPPDATA];
  return WINDOWS_APPS.flatMap((app) => roots.flatMap((root) => (root ? [join(root, app)] : [])));
}

function downloaded(): string[] {
  if (!existsSync(DOWNLOADED_BROWSERS)) return [];
  return readdirSync(DOWNLOADED_BROWSERS, { recursive: true, encoding: "utf8" })
    .filter((path) => /(^|[/\\])(chrome|chrome\.exe|Google Chrome for Testing)$/.test(path))
    .map((path) => join(DOWNLOADED_BROWSERS, path));
}

/** The browser to manage: the configured one, else TABWARDEN_BROWSER, else one that is installed. */
export function findBrowser(configured?: string): string {
  const named = configured ?? (process.env.TABWARDEN_BROWSER || undefined);
  if (named !== undefined) {
    const path = isExecutable(named) ? named : findCommand(named);
    if (path) return path;
    const source = configured === undefined ? "TABWARDEN_BROWSER" : "browser.executable in config.yaml";
    throw new Failure(
      "unsupported",
      `${source} names ${named}, which is not an executable file. Correct it, or remove it to use an installed browser.`,
    );
  }
  const found = installed().find(isExecutable) ?? downloaded().find(isExecutable);
  if (found) return found;
  throw new Failure(
    "unsupported",
    "no Chrome, Chromium, Edge or Brave was found. Install one (on Debian: sudo apt-get install chromium), or set TABWARDEN_BROWSER to its path.",
  );
}
