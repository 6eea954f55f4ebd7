// Cloudflare's tunnels: a quick one, whose address Cloudflare picks, or one that the owner has created and routed.
import { devNull } from "node:os";
import type { NearEnd, Reading, TunnelProgram } from "./program.js";

export interface CloudflaredTunnel {
  kind: "cloudflared";
  named?: { name: string; origin: string } | undefined;
}

/** In the banner's frame. A failure names api.trycloudflare.com, outside one. */
const QUICK_ADDRESS = /\|\s+(https:\/\/[a-z\d-]+\.trycloudflare\.com)\s/;
const CONNECTION =
  /\b(Registered tunnel connection|Unregistered tunnel connection|Connection terminated)\b.*connIndex=(\d)/;
const CHATTER = /^\S+ (INF|DBG) |Configuration file .* was empty/;

function reader(fixedOrigin: string | undefined): (line: string) => Reading | undefined {
  let origin = fixedOrigin;
  const connections = new Set<string>();
  return (line) => {
    origin ??= QUICK_ADDRESS.exec(line)?.[1];
    const [, event, index = ""] = CONNECTION.exec(line) ?? [];
    if (!event) return CHATTER.test(line) ? undefined : { words: line.replace(/^\d{4}-\S+ /, "") };
    if (event.startsWith("Registered")) connections.add(index);
    else connections.delete(index);
    if (connections.size === 0) return { lost: true };
    return origin ? { up: origin } : undefined;
  };
}

export function cloudflaredProgram({ named }: CloudflaredTunnel, near: NearEnd): TunnelProgram {
  const url = ["--url", `http://${near.host}:${near.port}`];
  return {
    command: "cloudflared",
    args: [
      // Ingress rules in the owner's config.yml would outrank --url, and publish whatever else they name.
      ...["tunnel", "--config", devNull, "--no-autoupdate"],
      // At level debug it logs each request's headers, and so the keys.
      ...["--loglevel", "info", "--metrics", "127.0.0.1:0"],
      ...(named ? ["run", ...url, named.name] : url),
    ],
    label: named ? `cloudflared tunnel ${named.name}` : "cloudflared quick tunnel",
    addressChanges: !named,
    reader: () => reader(named?.origin),
    howToInstall: "Install it from https://github.com/cloudflare/cloudflared/releases",
    nextStep: () =>
      named
        ? `Check that cloudflared tunnel info ${named.name} finds it; cloudflared tunnel login and tunnel create set one up.`
        : "Check that this machine can reach Cloudflare, on ports 443 and 7844.",
  };
}
