// Why a client's shell or file tool should not run. This reads what an agent wrote, so it is a guard rail and no sandbox.
import type { Command } from "commander";
import { isOurProgram } from "../core/program-name.js";
import { isInHome, pathOf } from "./home-paths.js";
import { ownersCommand } from "./owners-commands.js";
import { parseScript } from "./shell.js";

export interface ToolUse {
  tool: string;
  input: Record<string, unknown>;
  cwd: string;
}

const HOME =
  "That path is in tabwarden's home, which holds the owner's logins, secrets and rules. Use tabwarden's tools, or ask the owner.";
const KEY = "TABWARDEN_OWNER_KEY is the owner's key, and no agent may read or use it. Ask the owner.";
const MAX_NESTING = 4;

/** Programs that run the text that they are given. */
const RUNNER =
  /(?:^|[\\/])(?:(?:ba|z|da|k|fi)?sh|eval|script|expect|su|ssh|watch|tmux|screen|pwsh|powershell|cmd)(?:\.exe)?$/i;
const INTERPRETER = /(?:^|[\\/])(?:node|python[\d.]*|perl|ruby|php|deno|bun)(?:\.exe)?$/i;
/** Programs whose arguments are never a command. */
const TALKER = /^(?:echo|printf|grep|rg|man|which|ls|cat)$/;
const PATH_KEYS = ["file_path", "notebook_path", "path"];
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

function usesKey(words: string[]): boolean {
  const pattern = /^TABWARDEN_OWNER_KEY=|\$(?:\{|env:)?TABWARDEN_OWNER_KEY/;
  return words.some((word) => pattern.test(word) || (word === "TABWARDEN_OWNER_KEY" && words[0] === "printenv"));
}

function commandRefusal(program: Command, words: string[]): string | undefined {
  if (TALKER.test(words[0] ?? "")) return undefined;
  for (const [at, word] of words.entries()) {
    if (!isOurProgram(word)) continue;
    const name = ownersCommand(program, words.slice(at + 1));
    if (name) return `tabwarden ${name} is the owner's command. Ask them to run it in a terminal of their own.`;
    // The rest is this command's own arguments, such as text to type.
    if (at === 0) break;
  }
  return undefined;
}

function scriptRefusal(program: Command, source: string, start: string, depth: number): string | undefined {
  const { commands, documents } = parseScript(source);
  const isDirect = (words: string[]): boolean => isOurProgram(words[0] ?? "") || isOurProgram(words[1] ?? "");
  const runs = (pattern: RegExp): boolean =>
    commands.some(({ words }) => !isDirect(words) && words.some((word) => pattern.test(word)));
  const [runsText, runsCode] = [runs(RUNNER), runs(INTERPRETER)];
  let cwd = start;
  for (const { words, redirections } of commands) {
    if (usesKey([...words, ...redirections])) return KEY;
    const refusal = commandRefusal(program, words);
    if (refusal) return refusal;
    const named = (isOurProgram(words[0] ?? "") ? words.slice(2) : words)
      .filter((word) => !word.startsWith("TABWARDEN_HOME="))
      .map((word) => word.replace(/^[\w-]+=@?|^@/, ""));
    if ([...named, ...redirections].some((word) => isInHome(word, cwd))) return HOME;
    if (words[0] === "cd" || words[0] === "pushd") cwd = pathOf(words[1] ?? "~", cwd);
  }
  if (depth === MAX_NESTING || !(runsText || runsCode)) return undefined;
  const allWords = commands.flatMap(({ words, redirections }) => [...words, ...redirections]);
  const texts = [...documents, ...allWords.filter((word) => /[\s(]/.test(word))];
  // In another language, a command or a path is within a string.
  const inner = runsCode ? [...texts, ...texts.flatMap((text) => text.split(/["'`]/))] : texts;
  for (const text of new Set(inner)) {
    const refusal = scriptRefusal(program, text, cwd, depth + 1);
    if (refusal) return refusal;
  }
  return undefined;
}

export function refusalOf(program: Command, { tool, input, cwd }: ToolUse): string | undefined {
  const given = input.command ?? input.cmd;
  const script = Array.isArray(given) ? given.join(" ") : typeof given === "string" ? given : "";
  const paths = [
    ...[...PATH_KEYS, ...(tool === "Glob" ? ["pattern"] : [])].map((key) => input[key]),
    ...[...script.matchAll(PATCHED_FILE)].map(([, path]) => path?.trim()),
  ];
  if (paths.some((path) => typeof path === "string" && isInHome(path, cwd))) return HOME;
  return tool === "apply_patch" ? undefined : scriptRefusal(program, script, cwd, 0);
}
