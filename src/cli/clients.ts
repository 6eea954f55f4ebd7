import { existsSync } from "node:fs";
import { Home } from "../store/home.js";
import { type AgentClient, DaemonClient } from "../wire/client.js";
import type { Identity } from "../wire/messages.js";

/** Whether its profile stands for the tabs that another daemon shares. */
export function isJoined({ profile, anyProfile }: Identity): boolean {
  return !anyProfile && existsSync(new Home().membership(profile));
}

export async function clientFor(identity: Identity): Promise<AgentClient> {
  if (!isJoined(identity)) return new DaemonClient(new Home(), identity);
  return (await import("../join/join.js")).joinedClient(new Home(), identity.profile);
}
