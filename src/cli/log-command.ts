import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Command, Option } from "commander";
import { count, quote, tail } from "../core/text.js";
import type { AuditLine } from "../store/audit-format.js";
import type { Verification } from "../store/audit-reading.js";
import { Home } from "../store/home.js";

const FOLLOW_EVERY_MS = 200;

function described({ time, agent, task, tool, tab, origin, element, outcome, authority, note }: AuditLine): string {
  const words = [time, agent, task, tool, tab, origin].flatMap((word) => (word ? tail(String(word)) : []));
  const about = element ? ` ${quote(String(element))}` : "";
  const remarks = [authority, note].flatMap((remark) => (remark ? ` [${tail(String(remark))}]` : []));
  return `${words.join(" ")}${about}: ${tail(String(outcome))}${remarks.join("")}`;
}

function verdict({ lines, torn, head, broken }: Verification): string {
  if (broken) return `broken at ${broken.at}: ${broken.reason}. Sound before that: ${count(lines, "line")}.`;
  const notes = torn.map((at) => `\n${at} was cut short, as by a crash`);
  return `ok: ${count(lines, "line")}${head ? `; the last has the hash ${head}` : ""}${notes.join("")}`;
}

async function print(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

async function showLog({
  verify,
  follow,
  json,
}: Partial<Record<"verify" | "follow" | "json", boolean>>): Promise<void> {
  // Every other command is spared the loading of `crypto`.
  const { AuditReader, verifyAudit } = await import("../store/audit-reading.js");
  const folder = new Home().folder("audit");
  if (verify) {
    const found = verifyAudit(folder);
    process.exitCode = found.ok ? 0 : 1;
    return print(`${json ? JSON.stringify(found) : verdict(found)}\n`);
  }
  const reader = new AuditReader(folder);
  if (json && !follow) {
    let lines = 0;
    await print("[");
    for (const line of reader.next()) await print(`${lines++ > 0 ? ",\n" : ""}${JSON.stringify(line)}`);
    return print("]\n");
  }
  for (;;) {
    for (const line of reader.next()) await print(`${json ? JSON.stringify(line) : described(line)}\n`);
    if (!follow) return;
    await sleep(FOLLOW_EVERY_MS);
  }
}

export function addLogCommand(program: Command): void {
  program
    .command("log")
    .description("print the audit log, or check it")
    .option("--verify", "check the chain of hashes; exit 1 at a broken link")
    .addOption(new Option("--follow", "go on printing lines as they are added").conflicts("verify"))
    .option("--json", "print JSON: an array, or with --follow an object a line")
    .action(showLog);
}
