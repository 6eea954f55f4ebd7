// Facts, playbooks and saved runs at the command line.
import * as z from "zod";
import { Failure } from "../../core/errors.js";
import { tail } from "../../core/text.js";
import { playbookLine, playbookText } from "../../flows/playbooks.js";
import { SavedRuns } from "../../flows/saved-runs.js";
import { checkSteps } from "../../tools/run/check.js";
import { toVariables, varsInput } from "../../tools/run/tool.js";
import { knowledge } from "../memory.js";
import { type Command, defineCommand } from "./define.js";

const named = z.object({ name: z.string().trim() });

function orElse(lines: string[], none: string): string[] {
  return lines.length > 0 ? lines : [none];
}

const factCommands: Command[] = [
  defineCommand({
    name: "fact set",
    owners: false,
    audited: true,
    input: named.extend({ value: z.string() }),
    run({ name, value }, { parts }) {
      parts.memory.facts.set(name, value);
      return { json: { name, value }, lines: [`stored ${name}; agents type it as {{fact:${name}}}`] };
    },
  }),
  defineCommand({
    name: "fact list",
    owners: false,
    input: z.object({}),
    run(_, { parts }) {
      const facts = parts.memory.facts.list();
      const lines = facts.map(({ name, value }) => `${name}: ${tail(value)}`);
      return { json: facts, lines: orElse(lines, "no facts; store one with tabwarden fact set NAME VALUE") };
    },
  }),
  defineCommand({
    name: "fact remove",
    owners: false,
    audited: true,
    input: named,
    run({ name }, { parts }) {
      parts.memory.facts.remove(name);
      return { json: { name }, lines: [`removed ${name}`] };
    },
  }),
];

const playbookCommands: Command[] = [
  defineCommand({
    name: "playbook list",
    owners: false,
    input: z.object({}),
    run(_, { parts }) {
      const all = parts.memory.playbooks.list();
      return { json: all, lines: orElse(all.map(playbookLine), "no playbooks; browser_run keeps one with save_as") };
    },
  }),
  defineCommand({
    name: "playbook show",
    owners: false,
    input: named,
    run({ name }, { parts: { memory } }) {
      const playbook = memory.playbooks.read(name);
      const path = memory.playbooks.files.path(name);
      const vars = Object.fromEntries([...playbook.vars].map(([one, value]) => [one, value ?? null]));
      return { json: { name, path, ...playbook, vars }, lines: [`# ${path}`, playbookText(playbook).trimEnd()] };
    },
  }),
  defineCommand({
    name: "playbook remove",
    owners: false,
    audited: true,
    input: named,
    run({ name }, { parts }) {
      parts.memory.playbooks.remove(name);
      return { json: { name }, lines: [`removed ${name}`] };
    },
  }),
  // The next two serve `playbook run`.
  defineCommand({
    name: "playbook check",
    owners: false,
    input: z.object({ runs: z.array(z.object({ steps: z.array(z.unknown()), vars: varsInput })).max(100) }),
    run({ runs }, { parts, files, project, profile }) {
      const memory = knowledge(parts, project, profile);
      const faults = runs.map(({ steps, vars }) => {
        try {
          checkSteps(steps, toVariables(vars), { memory, files });
          return null;
        } catch (error) {
          if (error instanceof Failure) return error.details.map((line) => line.replace(/\.?$/, ".")).join(" ");
          throw error;
        }
      });
      return { json: { faults, limit: parts.allocator.limitOf(project).effective }, lines: [] };
    },
  }),
  defineCommand({
    name: "playbook begin",
    owners: false,
    input: z.object({ agent: z.string().startsWith("playbook-") }),
    async run({ agent }, { parts: { tasks } }) {
      const earlier = tasks.all().filter((task) => task.agent === agent && !task.lasting);
      if (earlier.some(({ callers }) => callers.size > 0))
        throw new Failure("repeated", "another command is running this file. Nothing was done. Let it finish.");
      // A killed command leaves rows that wait for a tab or for the owner.
      await Promise.all(earlier.map((task) => tasks.end(task, { discard: true })));
      return { json: null, lines: [] };
    },
  }),
];

const runsCommand = defineCommand({
  name: "runs",
  owners: false,
  input: z.object({}),
  run(_, { parts, project }) {
    const all = new SavedRuns(parts.home, project).list();
    return {
      json: all.map(({ name, run, line }) => ({ name, ...(run ?? { problem: line }) })),
      lines: orElse(
        all.map(({ line }) => line),
        "no saved runs in this project; browser_task save keeps one",
      ),
    };
  },
});

export const flowCommands: Command[] = [...factCommands, ...playbookCommands, runsCommand];
