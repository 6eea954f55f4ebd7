import { spawn } from "node:child_process";

/** An opener that fails does so at once; one that is still running then is the browser itself. */
const FAILS_WITHIN_MS = 1500;

export function openerFor(platform: NodeJS.Platform, preferred: string | undefined, url: string): [string, string[]] {
  if (preferred) return [preferred, [url]];
  if (platform === "darwin") return ["open", [url]];
  // `start` would need a shell, and the protocol handler of url.dll drops an address's fragment.
  if (platform === "win32") return ["powershell.exe", ["-NoProfile", "-Command", `Start-Process '${url}'`]];
  return ["xdg-open", [url]];
}

/** Opens one of tabwarden's own addresses in the desktop's browser, or in `$BROWSER`. Returns whether that worked. */
export function openInBrowser(url: string): Promise<boolean> {
  const [program, args] = openerFor(process.platform, process.env.BROWSER, url);
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: "ignore", detached: process.platform !== "win32", windowsHide: true });
    const timer = setTimeout(resolve, FAILS_WITHIN_MS, true);
    const end = (opened: boolean): void => {
      clearTimeout(timer);
      resolve(opened);
    };
    child.once("error", () => end(false));
    child.once("exit", (status) => end(status === 0));
    child.unref();
  });
}
