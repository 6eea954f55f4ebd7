// What the native host proves itself with, so that reaching the socket is not enough to pose as the owner's browser.
import { readFileSync, writeFileSync } from "node:fs";
import type { Home } from "./home.js";

const VERSION = 1;

export function readRelayToken(home: Home): string | undefined {
  try {
    const { version, token } = JSON.parse(readFileSync(home.file("relay.json"), "utf8"));
    return version === VERSION && typeof token === "string" && token ? token : undefined;
  } catch {
    return undefined;
  }
}

export function ensureRelayToken(home: Home): void {
  if (readRelayToken(home)) return;
  const token = process.getBuiltinModule("node:crypto").randomBytes(32).toString("base64url");
  writeFileSync(home.file("relay.json"), `${JSON.stringify({ version: VERSION, token })}\n`, { mode: 0o600 });
}

export function isRelayToken(home: Home, offered: unknown): boolean {
  const { createHash, timingSafeEqual } = process.getBuiltinModule("node:crypto");
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const token = readRelayToken(home);
  return token !== undefined && typeof offered === "string" && timingSafeEqual(digest(token), digest(offered));
}
