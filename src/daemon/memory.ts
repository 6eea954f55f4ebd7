// What a home remembers for its agents, and a tool's view of it.
import { Facts } from "../flows/facts.js";
import { Playbooks } from "../flows/playbooks.js";
import type { Home } from "../store/home.js";
import type { MemoryAccess } from "../tools/define.js";
import type { Call } from "./call.js";
import type { Parts } from "./parts.js";
import { forbidden } from "./policy/site-asks.js";

export class Memory {
  readonly facts: Facts;
  readonly playbooks: Playbooks;

  constructor(home: Home) {
    this.facts = new Facts(home);
    this.playbooks = new Playbooks(home);
  }
}

export function memoryAccess({ task, caller }: Call, parts: Parts): MemoryAccess {
  const { facts, playbooks } = parts.memory;
  return {
    facts,
    playbooks,
    secretNames: () => parts.secrets.list().map(({ name }) => name),
    redact: (text) => task.redactor.apply(text),
    admit(url) {
      const { verdict, rule } = parts.policies.of(task.project, caller.profile).judge(url);
      if (verdict === "deny") throw forbidden(url, rule, "Nothing was done.");
    },
  };
}
