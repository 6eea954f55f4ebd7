// The agents that are paused by themselves. They are known by name, since an agent can end its task and begin another.
import { rmSync } from "node:fs";
import * as z from "zod";
import { Failure } from "../../core/errors.js";
import type { Home } from "../../store/home.js";
import { VersionedFile } from "../../store/versioned.js";

const MAX_PAUSED = 1000;
const entry = z.object({ project: z.string(), agent: z.string(), task: z.string() });
const schema = z.object({ agents: z.array(entry) });

/** `task` is the one that it had when it was paused. */
export type PausedAgent = z.infer<typeof entry>;
type Agent = Pick<PausedAgent, "project" | "agent">;

/** An agent's pause is its subagents' too. */
export function covers(paused: Agent, { project, agent }: Agent): boolean {
  return paused.project === project && (agent === paused.agent || agent.startsWith(`${paused.agent}/`));
}

export class PausedAgents {
  list: readonly PausedAgent[] = [];
  /** The file could not be read, so it may name any agent. */
  unknown = false;
  readonly #file: VersionedFile<z.infer<typeof schema>>;

  constructor(home: Home) {
    this.#file = new VersionedFile(home.file("paused-agents.json"), 1, schema);
    try {
      this.list = this.#file.read()?.agents ?? [];
    } catch {
      this.unknown = true;
    }
  }

  has(agent: Agent): boolean {
    return this.list.some((paused) => covers(paused, agent));
  }

  add(agent: PausedAgent): void {
    if (this.list.some((paused) => covers(paused, agent) && paused.agent === agent.agent)) return;
    if (this.list.length >= MAX_PAUSED)
      throw new Failure(
        "queue_full",
        `${MAX_PAUSED} agents are paused. Nothing was changed. Pause all agents instead.`,
      );
    this.list = [...this.list, agent];
  }

  /** Ends the pauses that hold this agent, or all, and returns them. */
  remove(agent?: Agent): PausedAgent[] {
    const ended = this.list.filter((paused) => !agent || covers(paused, agent));
    this.list = this.list.filter((paused) => !ended.includes(paused));
    if (!agent) this.unknown = false;
    this.save();
    return ended;
  }

  save(): void {
    if (this.unknown) return;
    if (this.list.length > 0) this.#file.write({ agents: [...this.list] });
    else rmSync(this.#file.path, { force: true });
  }
}
