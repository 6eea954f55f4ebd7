// What each agent does, over and over: take a tab, work in it, and give it up.
import type { Agent, Step } from "./agent.js";
import { BUTTONS } from "./pages.js";
import { deckOf, type Random } from "./random.js";

const MIX = deckOf({ click: 8, type: 3, script: 1, snapshot: 4, find: 2, read: 2, scroll: 1, checkpoint: 2, fact: 1 });
/** Twenty agents stay within a home's 500 facts. */
const FACTS_EACH = 24;

export class Errands {
  #facts = 0;

  constructor(
    readonly agent: Agent,
    readonly random: Random,
    readonly origin: string,
  ) {}

  async run(): Promise<void> {
    const { agent } = this;
    while (!agent.ledger.isOver) {
      if (await this.#errand()) continue;
      // What failed is never tried again. The agent drops that errand, with whatever it had typed.
      while (!agent.ledger.isOver && !(await agent.act({ tool: "close" })));
    }
    await agent.leave();
  }

  async #errand(): Promise<boolean> {
    const visit = this.agent.newId();
    const steps = [
      { tool: "navigate", input: { url: `${this.origin}/desk/${visit}` } },
      ...Array.from({ length: 6 + this.random.below(BUTTONS - 5) }, (_, index) => this.#work(visit, index)),
      ...this.#ending(),
    ];
    for (const step of steps) if (!(await this.agent.act(step))) return false;
    return true;
  }

  #work(visit: string, index: number): Step {
    const id = `${visit}.${index}`;
    switch (this.random.pick(MIX)) {
      case "click":
        return { id, trace: "write", tool: "click", input: { target: `Add ${index}` } };
      case "type":
        return { id, trace: "write", tool: "type", input: { target: "Note", text: id, submit: true } };
      case "script":
        return { id, trace: "write", tool: "evaluate", input: { function: `() => store("${id}")` } };
      case "checkpoint":
        return { id, trace: "checkpoint", tool: "tabs", input: { action: "checkpoint", note: id } };
      case "fact":
        if (this.#facts++ >= FACTS_EACH) return { tool: "task", input: { action: "status" } };
        return { id, trace: "fact", tool: "memory", input: { action: "set", name: `f${this.#factName()}`, value: id } };
      case "find":
        return { tool: "find", input: { text: `Part ${index}` } };
      case "scroll":
        return { tool: "scroll" };
      case "read":
        return { tool: "read" };
      default:
        return { tool: "snapshot" };
    }
  }

  #factName(): string {
    return `${this.#facts} of ${this.agent.name}`;
  }

  #ending(): Step[] {
    const id = this.agent.newId();
    const steps = [
      { do: "fill", target: "Reference", value: id },
      { do: "click", target: "File it" },
    ];
    const form: Step = { id, trace: "write", tool: "run", input: { steps } };
    const endings: Step[][] = [
      [form, { tool: "snapshot" }, { tool: "close" }],
      [form, { tool: "task", input: { action: "end", outcome: "filed" } }],
      [{ tool: "tabs", input: { action: "release" } }],
      [{ tool: "tabs", input: { action: "close" } }],
    ];
    return this.random.pick(endings) ?? [];
  }
}
