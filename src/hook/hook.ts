// The plugin's hooks. Claude Code and Codex send the same JSON, and read the same answer.
import type { Command } from "commander";
import { messageOf } from "../core/errors.js";
import { refusalOf } from "./guard.js";

const MAX_INPUT = 32_000_000;

const NOTE = `tabwarden's browser_* tools drive a real browser that you share with other agents and its owner; the tabwarden skill explains them.
Tabs are limited: release each when done, and end with browser_close. "pending r7" is no error: tell the owner if it waits for them, then browser_wait_for that id.
Approvals, sign-ins, CAPTCHAs and secrets are the owner's. Never run their commands, or touch tabwarden's home.`;

function answer(hookEventName: string, fields: object): void {
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } }));
}

async function standardInput(): Promise<string> {
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    text += chunk;
    if (text.length > MAX_INPUT) throw new Error("it is too long");
  }
  return text.replace(/^\ufeff/, "");
}

async function refusal(program: Command): Promise<string | undefined> {
  try {
    const { tool_name: tool, tool_input: input, cwd = process.cwd() } = JSON.parse(await standardInput());
    if (typeof tool !== "string") throw new Error("it has no tool_name");
    return refusalOf(program, { tool, input: typeof input === "string" ? { command: input } : { ...input }, cwd });
  } catch (error) {
    return `tabwarden's hook could not read this call (${messageOf(error)}). Ask the owner to update tabwarden, or to turn its plugin off.`;
  }
}

export async function runHook(event: string, program: Command): Promise<void> {
  if (event === "session-start") return answer("SessionStart", { additionalContext: NOTE });
  const reason = await refusal(program);
  // Silence leaves the call to the client's own rules; "allow" would overrule them.
  if (reason) answer("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: reason });
}
