// Desktop notifications. They are best effort: `tabwarden requests` lists a request whether or not one was shown.
import { execFile } from "node:child_process";
import { ignore } from "../core/deadline.js";
import { clip, count } from "../core/text.js";
import type { OwnerRequest } from "./requests.js";

const BURST = 5;
const WINDOW_MS = 30_000;

/** The texts reach these scripts as arguments or variables, and never as source. */
const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];
const POWERSHELL = [
  "$m = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]",
  "$x = $m::GetTemplateContent('ToastText02')",
  "$t = $x.GetElementsByTagName('text')",
  "$t.Item(0).InnerText = $env:TABWARDEN_TITLE",
  "$t.Item(1).InnerText = $env:TABWARDEN_BODY",
  String.raw`$a = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'`,
  "$m::CreateToastNotifier($a).Show([Windows.UI.Notifications.ToastNotification]::new($x))",
].join("; ");

export interface Notifier {
  program: string;
  args: string[];
  env?: Record<string, string>;
}

export function notifierFor(platform: NodeJS.Platform, title: string, body: string): Notifier {
  if (platform === "darwin")
    return { program: "osascript", args: [...APPLESCRIPT.flatMap((line) => ["-e", line]), "--", title, body] };
  if (platform === "win32") {
    const env = { TABWARDEN_TITLE: title, TABWARDEN_BODY: body };
    return { program: "powershell.exe", args: ["-NoProfile", "-NonInteractive", "-Command", POWERSHELL], env };
  }
  // notify-send expands backslash escapes in a body, and the desktop then reads it as markup.
  const plain = body.replaceAll("\\", "\\\\").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return { program: "notify-send", args: ["--app-name=tabwarden", "--", title, plain] };
}

/** Shows a few notifications in each half minute, and then one for all the rest. */
export class DesktopNotices {
  #inWindow = 0;

  constructor(readonly show: (title: string, body: string) => void) {}

  announce({ id, summary }: Pick<OwnerRequest, "id" | "summary">): void {
    this.notify(`tabwarden ${id}`, summary, "approve");
  }

  /** `command` is the one that says more. */
  notify(title: string, text: string, command: string): void {
    if (this.#inWindow === 0) setTimeout(() => this.#endWindow(), WINDOW_MS).unref();
    if (++this.#inWindow <= BURST) this.show(title, `${clip(text, 300)}. Run: tabwarden ${command}`);
  }

  #endWindow(): void {
    const unshown = this.#inWindow - BURST;
    this.#inWindow = 0;
    if (unshown > 0) this.show("tabwarden", `${count(unshown, "more notice")} came. Run: tabwarden requests`);
  }
}

/** A machine without a desktop has no notifier either, and then nothing is started. */
export function showOnDesktop(find: (program: string) => string | undefined): DesktopNotices["show"] {
  return (title, body) => {
    const { program, args, env } = notifierFor(process.platform, title, body.replaceAll("\0", ""));
    // Starting a process takes a few milliseconds, which the agent's answer need not wait for.
    setImmediate(() => {
      const path = find(program);
      if (path) execFile(path, args, { timeout: 10_000, windowsHide: true, env: { ...process.env, ...env } }, ignore);
    });
  };
}
