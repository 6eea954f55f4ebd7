import { execFile } from "node:child_process";
import { ignore } from "../core/deadline.js";
import type { OwnerRequest } from "./requests.js";

/** Best effort: `tabwarden requests` lists a request whether or not the desktop showed it. */
export function notifyDesktop({ id, summary }: OwnerRequest): void {
  if (process.platform === "linux")
    execFile("notify-send", ["--", `tabwarden ${id}`, summary], { timeout: 5000 }, ignore);
}
