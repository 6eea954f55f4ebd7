import { randomUUID } from "node:crypto";
import { Link } from "../wire/link.js";
import type { CommandOutcome } from "../wire/messages.js";
import type { StepRecord } from "./agent.js";
import type { Stage } from "./stage.js";

/** Plays the owner of the throwaway home, with a key that no agent is given. */
export class Owner {
  readonly key: string = randomUUID();

  constructor(
    readonly stage: Stage,
    readonly onStep: (step: StepRecord) => void,
  ) {}

  /** Reads what waits, and says yes to one request, for once. */
  async approve(id: string): Promise<void> {
    const { lines } = await this.#command("requests", {});
    await this.#command("approve", { id, scope: "once" });
    const saw = lines.map((line) => line.trim());
    this.onStep({ does: "reads the request, and approves it once", tool: `tabwarden approve ${id}`, ok: true, saw });
  }

  async #command(name: string, input: object): Promise<CommandOutcome> {
    const { home, project } = this.stage;
    const link = await Link.connect(home);
    if (!link) throw new Error("the daemon has stopped");
    try {
      const identity = { agent: "owner", profile: "default", project, cwd: project, lasting: true };
      const reply = await link.request("command", { name, input, identity, proof: { key: this.key } });
      if ("needs" in reply) throw new Error("the daemon did not take the owner's key");
      return reply;
    } finally {
      link.close();
    }
  }
}
