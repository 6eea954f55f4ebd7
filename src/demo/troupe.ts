import { messageOf } from "../core/errors.js";
import { Agent, type StepRecord } from "./agent.js";
import type { Narrator } from "./narrator.js";
import type { Owner } from "./owner.js";
import { SCRIPTS, type Script } from "./scripts.js";
import type { Stage } from "./stage.js";

export interface AgentReport {
  name: string;
  goal: string;
  tab: string | null;
  ok: boolean;
  steps: StepRecord[];
  error?: string;
}

/** All the agents, working at once. One that fails does not stop the others. */
export class Troupe {
  readonly #members: { script: Script; agent: Agent; error?: string }[];
  readonly #tabs = new Map<string, string>();

  constructor(
    narrator: Narrator,
    readonly owner: Owner,
  ) {
    this.#members = SCRIPTS.map((script) => ({
      script,
      agent: new Agent(script.name, async (step) => {
        narrator.step(script.name, step);
        await owner.audience?.follow();
      }),
    }));
  }

  get replies(): string[] {
    return this.#members.flatMap(({ agent }) => agent.replies);
  }

  async perform(stage: Stage, siteUrl: string): Promise<AgentReport[]> {
    // Every tab is open before the work starts, because one script reaches for another's tab.
    await this.#each(async (agent, { path, goal }) => {
      await agent.connect(stage, goal);
      const reply = await agent.step({
        does: "opens a tab of its own",
        tool: "browser_navigate",
        input: { url: siteUrl + path },
        expect: [/^t\d+ http/],
      });
      this.#tabs.set(agent.name, reply.slice(0, reply.indexOf(" ")));
    });
    await this.#each((agent, script) => script.run(agent, { tabs: this.#tabs, owner: this.owner }));
    return this.#members.map(({ script: { name, goal }, agent: { steps }, error }) => ({
      name,
      goal,
      tab: this.#tabs.get(name) ?? null,
      ok: error === undefined,
      steps,
      error,
    }));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#members.map(({ agent }) => agent.close()));
  }

  async #each(work: (agent: Agent, script: Script) => Promise<void>): Promise<void> {
    await Promise.all(
      this.#members.map(async (member) => {
        try {
          if (member.error === undefined) await work(member.agent, member.script);
        } catch (error) {
          member.error = messageOf(error);
        }
      }),
    );
  }
}
