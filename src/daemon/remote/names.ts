// Messages, checkpoints and lost tabs are kept under an agent's name, so a name must stand for the holder of one key.
import type { Guest } from "../guests/guest.js";
import { covers } from "../owner/paused-agents.js";
import type { Parts } from "../parts.js";
import type { Addressee } from "../team/mail.js";

export function agentOfToken(name: string): string {
  return `${name}@remote`;
}

export function agentOfGuest({ name, id }: Guest): string {
  return `${name}@${id.replace("g", "guest")}`;
}

/** What an agent on this machine is called, which is never what one with a key is. */
export function localName(claimed: string): string {
  return claimed.replace(/^[^/]*@(remote|guest\d+)(?=\/|$)/, "$&@local");
}

/** For a new key: what was kept for whoever had its name before, and for their subagents, is not for its holder. */
export function forgetNamesakes({ mail, savedTabs, loans }: Parts, newcomer: Addressee): void {
  for (const keeper of [mail, savedTabs, loans]) keeper.forgetAgents((one) => covers(newcomer, one));
}
