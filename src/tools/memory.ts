import * as z from "zod";
import { Failure } from "../core/errors.js";
import { clip, excerpt, proseLines, quote } from "../core/text.js";
import { playbookLine, playbookText } from "../flows/playbooks.js";
import { runLines } from "../flows/saved-runs.js";
import { defineTool, type Tool } from "./define.js";
import type { MemoryAccess } from "./memory-access.js";
import { Misuse } from "./parse.js";

const KINDS = ["fact", "playbook", "run"] as const;

function everything({ facts, playbooks, runs, secretNames }: MemoryAccess): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [`${title}: none`];
  return [
    ...section(
      "facts, for {{fact:NAME}}",
      facts.list().map(({ name, value }) => `${name}: ${quote(excerpt(value, 100))}`),
    ),
    ...section("secrets, for {{secret:NAME}}", secretNames()),
    ...section("playbooks, for browser_run", playbooks.list().map(playbookLine)),
    ...section(
      "saved runs, for browser_task resume",
      runs.list().map(({ line }) => line),
    ),
  ];
}

/** What a name means. `playbook:NAME` settles it where several things have that name. */
function meanings(given: string, memory: MemoryAccess): { kinds: (typeof KINDS)[number][]; name: string } {
  const [, named, name = given] = /^(fact|playbook|run|secret):\s*(.+)$/.exec(given) ?? [];
  const has = {
    fact: memory.facts.find(name) !== undefined,
    playbook: memory.playbooks.files.names().includes(name),
    run: memory.runs.files.names().includes(name),
  };
  const kinds = KINDS.filter((kind) => has[kind] && (named ?? kind) === kind);
  if (kinds.length > 0) return { kinds, name };
  if (memory.secretNames().includes(name))
    throw new Failure(
      "policy",
      `${name} is a secret, which only the owner manages and nobody reads. Type it as {{secret:${name}}}.`,
    );
  throw new Failure("not_found", `no playbook or saved run has that name, and ${memory.facts.whyMissing(name)}.`);
}

function show(given: string, memory: MemoryAccess): string[] {
  const { kinds, name } = meanings(given, memory);
  return kinds.flatMap((kind) => {
    if (kind === "fact") return `fact ${name}: ${quote(memory.facts.get(name))}`;
    const lines =
      kind === "run"
        ? runLines(memory.runs.read(name))
        : proseLines(playbookText(memory.playbooks.read(name)).trimEnd());
    return [`${kind} ${name}:`, ...lines.map((line) => `  ${line}`)];
  });
}

function remove(given: string, memory: MemoryAccess): string {
  const {
    kinds: [kind = "fact", ...others],
    name,
  } = meanings(given, memory);
  if (others.length > 0)
    throw new Failure(
      "ambiguous",
      `several things are named ${quote(clip(name, 64))}. Nothing was removed. Pass ${[kind, ...others].map((one) => `${one}:${name}`).join(" or ")}.`,
    );
  ({ fact: memory.facts, playbook: memory.playbooks, run: memory.runs })[kind].remove(name);
  return `removed the ${kind} ${name}`;
}

export const memoryTool: Tool = defineTool({
  name: "browser_memory",
  description:
    "The owner's facts (name, address…), playbooks, saved runs and the names of secrets. set stores a fact that the owner told you; ask them for a missing one, never invent it.",
  effect: ({ action }) => (action === "list" || action === "get" ? "read" : "manage"),
  input: z.object({
    action: z.enum(["list", "get", "set", "remove"]),
    name: z.string().trim().min(1).optional(),
    value: z.string().optional(),
  }),
  cli: { positionals: ["action", "name", "value"] },
  intent: () => ({ need: "nothing" }),
  async run({ action, name, value }, { memory }) {
    if (action === "list") return { lines: everything(memory) };
    if (name === undefined) throw new Misuse(`browser_memory ${action} needs name. Nothing was done.`);
    if (action === "get") return { lines: show(name, memory) };
    if (action === "remove") return { lines: [remove(name, memory)] };
    if (value === undefined) throw new Misuse("browser_memory set needs value. Nothing was done.");
    if (memory.redact(value) !== value)
      throw new Failure(
        "policy",
        "that value holds a password or a secret, and every agent can read a fact. Nothing was stored.",
      );
    const fact = name.replace(/^fact:\s*/, "");
    memory.facts.set(fact, value);
    return { lines: [`stored the fact ${fact}; type it as {{fact:${fact}}}`] };
  },
});
