import { existsSync } from "node:fs";
import { Home } from "../store/home.js";
import { type AgentClient, DaemonClient } from "../wire/client.js";
import type { Identity } from "../wire/messages.js";

/** Whether its profile stands for the tabs that another daemon shares, or did until the visit was left. */
export async function isJoined({ profile, anyProfile }: Identity): Promise<boolean> {
  if (anyProfile) return false;
  const home = new Home();
  if (existsSync(home.membership(profile))) return true;
  return existsSync(home.pastMembership(profile)) && !(await import("../join/join.js")).isOwnProfile(home, profile);
}

export async function clientFor(identity: Identity, door: "mcp" | "shell"): Promise<AgentClient> {
  if (!(await isJoined(identity))) return new DaemonClient(new Home(), identity);
  const { joinedClient, savingScreenshots } = await import("../join/join.js");
  const client = joinedClient(new Home(), identity.profile);
  return door === "shell" ? savingScreenshots(client, new Home(), identity) : client;
}
