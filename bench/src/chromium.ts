import { createRequire } from "node:module";
import { join } from "node:path";
import { ROOT } from "./paths.js";

/** Given to every tool's browser: nothing but the loopback site is within its reach. */
export const OFFLINE_SWITCHES: readonly string[] = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-proxy-server",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** Chromium's sandbox cannot run as root. tabwarden drops it only then, and the peers are told to do the same. */
export const SANDBOXED: boolean = process.getuid?.() !== 0;

/** The browser that tabwarden itself would choose. */
export function findChromium(): string {
  const built = createRequire(import.meta.url)(join(ROOT, "dist", "browsers.cjs")) as { findBrowser(): string };
  return built.findBrowser();
}
