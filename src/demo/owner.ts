import { randomUUID } from "node:crypto";
import { Link } from "../wire/link.js";
import type { CommandOutcome } from "../wire/messages.js";
import type { StepRecord } from "./agent.js";
import type { Audience } from "./audience.js";
import type { Stage } from "./stage.js";

/** Plays the owner of the throwaway home, with a key that no agent is given. */
export class Owner {
  readonly key: string = randomUUID();
  /** A person who may answer in the demo's place. */
  audience: Audience | undefined;

  constructor(
    readonly stage: Stage,
    readonly onStep: (step: StepRecord) => void,
  ) {}

  /** Reads what waits, and says yes to one request, for once, unless a person answers it. */
  async answer(id: string): Promise<void> {
    const saw = (await this.#command("requests")).lines.map((line) => line.trim());
    if (await this.audience?.answer(id))
      return this.onStep({ does: "reads the request, and answers it", tool: "dashboard", ok: true, saw });
    await this.#command("approve", { id, scope: "once" });
    this.onStep({ does: "reads the request, and approves it once", tool: `tabwarden approve ${id}`, ok: true, saw });
  }

  async waits(id: string): Promise<boolean> {
    const requests = (await this.#command("requests")).json as { id: string }[];
    return requests.some((request) => request.id === id);
  }

  async dashboardAddress(): Promise<string> {
    return (await this.#command("dashboard")).lines.join();
  }

  async isWatching(): Promise<boolean> {
    return Boolean((await this.#linked((link) => link.request("status", null))).dashboard?.viewers);
  }

  async #command(name: string, input: object = {}): Promise<CommandOutcome> {
    const { project } = this.stage;
    const identity = { agent: "owner", profile: "default", project, cwd: project, lasting: true };
    const call = { name, input, identity, proof: { key: this.key } };
    const reply = await this.#linked((link) => link.request("command", call));
    if ("needs" in reply) throw new Error("the daemon did not take the owner's key");
    return reply;
  }

  async #linked<T>(use: (link: Link) => Promise<T>): Promise<T> {
    const link = await Link.connect(this.stage.home);
    if (!link) throw new Error("the daemon has stopped");
    return use(link).finally(() => link.close());
  }
}
