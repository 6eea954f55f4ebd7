// What the timeline says of a call. It takes only known kinds of line, since a result may hold anything.
import type { Failure } from "../../core/errors.js";
import { clip, count, MASK, quote } from "../../core/text.js";
import { isPrivateUrl, sanitizeUrl } from "../../policy/sanitize.js";
import { isTokenLike } from "../../policy/tokens.js";
import type { Call, Envelope } from "../call.js";
import { safeText } from "../tabs/checkpoints.js";
import type { Task } from "../tasks.js";

export type Noted = Envelope & Partial<Pick<Call, "root" | "input" | "intent" | "effect" | "begun">>;

export interface Account {
  summary: string;
  evidence: string[];
}

const MAX_LINE = 300;
const MAX_DID = 10;
const MAX_EVENTS = 12;
const MAX_CHANGES = 6;
const EVENT = /^(?:effect|request|failure|dialog|download|popup|uncaught|invalid|prompt|lost|note|saved|screenshot): /;
const CHANGE = /^[+~-] +- /;
/** The start of a failed request's answer may follow this. */
const REQUEST = /^request: \S+ \S+ (?:failed \([^)]*\)|\S+)/;
const RELATIVE_ADDRESS = /(?<=^|[\s"(=])(?:\/[^\s"<>]+|[\w./-]*[?#][^\s"<>=]+=[^\s"<>]+)/g;
const ANY_SITE = "https://example.com";

/** For the calls whose results are content, and tell nothing of what was done. By tool, or by tool and action. */
const SUMMARIES: Record<string, string> = {
  snapshot: "looked at the page",
  find: "searched the page",
  read: "read the page",
  review: "reviewed the form",
  evaluate: "ran a script",
  take_screenshot: "took a screenshot",
  pdf_save: "saved the page as a PDF",
  console_messages: "read the console",
  network_requests: "listed the page's requests",
  network_request: "looked at a request",
  ask_owner: "handed the tab to the owner, and got it back",
  chat: "worked in a chat's page",
  "chat send": "sent a prompt to chat sites",
  "chat poll": "looked for its chats' answers",
  "memory list": "listed what is remembered",
  "memory get": "looked up something remembered",
  "tabs list": "listed its tabs",
  "tabs select": "switched to this tab",
  "tabs checkpoint": "saved a checkpoint",
  "team list": "looked at who works on what",
  "team inbox": "read its messages",
  "task status": "checked its task",
  "task resume": "resumed a saved run",
};

function safeAddress(address: string): string {
  const url = `${ANY_SITE}${address.startsWith("/") ? "" : "/"}${address}`;
  return isPrivateUrl(url) ? sanitizeUrl(url).replace(ANY_SITE, "") : address;
}

function safeLine(task: Task, line: string): string {
  // Secrets first: one that has lost its digits would not be recognised.
  const masked = task.privateValues.mask(task.redactor.apply(line).replace(/ \[ref=e\d+\]/g, ""));
  const safe = (safeText(task, masked) ?? "")
    .replace(RELATIVE_ADDRESS, safeAddress)
    .replace(/[\w+=.-]{20,}/g, (word) => (isTokenLike(word) ? MASK : word))
    // Key by key, these would spell out a password.
    .replace(/^pressed "(?:Shift\+)?\\?."/u, "pressed a key");
  return clip(safe, MAX_LINE);
}

function evidenceIn(lines: readonly string[]): string[] {
  const events = lines.filter((line) => EVENT.test(line)).map((line) => REQUEST.exec(line)?.[0] ?? line);
  const changes = lines.filter((line) => CHANGE.test(line));
  const rest = changes.length > MAX_CHANGES ? [`… and ${count(changes.length - MAX_CHANGES, "more change")}`] : [];
  return [...events.slice(0, MAX_EVENTS), ...changes.slice(0, MAX_CHANGES), ...rest];
}

/** What an action did, a line a step. */
function didIn(lines: readonly string[]): string[] {
  const end = lines.findIndex((line) => line.startsWith("effect: "));
  return lines.slice(0, Math.max(end, 1)).filter((line) => !EVENT.test(line) && !line.startsWith("result: "));
}

function nameOf({ name, input }: Noted): string {
  return [name.replace(/^browser_/, ""), Object(input).action].filter(Boolean).join(" ");
}

/** The steps of a call have lines of their own, a takeover's page is the owner's, and a memory is content. */
function hasEvidence({ name, intent }: Noted): boolean {
  return intent?.need !== "steps" && name !== "browser_ask_owner" && name !== "browser_memory";
}

function fixedSummary(call: Noted): string | undefined {
  const name = nameOf(call);
  const tellsOfItself = name === "wait_for" || name === "expect" || (name === "read" && call.intent?.need === "steps");
  return tellsOfItself ? undefined : (SUMMARIES[name] ?? (call.effect === "read" ? `used ${name}` : undefined));
}

function ofSuccess(call: Noted, lines: readonly string[]): Account {
  const fixed = fixedSummary(call);
  const [first = `used ${nameOf(call)}`, ...did] = fixed ? [fixed] : didIn(lines);
  const summary = did.length > 0 ? `${first}, and ${did.length} more` : first;
  return { summary, evidence: hasEvidence(call) ? [...did.slice(0, MAX_DID), ...evidenceIn(lines)] : [] };
}

function ofFailure(call: Noted, { code, message, details }: Failure): Account {
  const target = call.intent?.targets?.find(Boolean);
  const tried = [nameOf(call).replaceAll("_", " "), call.url ?? (target && quote(target))].filter(Boolean).join(" ");
  // What a script throws is as much its result as what it returns.
  const why = call.name === "browser_evaluate" && code === "error" ? "the script threw an error" : message;
  return {
    summary: `${tried} ${code === "policy" || code === "denied" ? "was refused" : "failed"}`,
    evidence: [`${code}: ${why.split("\n", 1)[0]}`, ...(hasEvidence(call) ? evidenceIn(details) : [])],
  };
}

export function accountOf(call: Noted, ending: readonly string[] | Failure): Account {
  const { summary, evidence } = "code" in ending ? ofFailure(call, ending) : ofSuccess(call, ending);
  const allowed = [...call.authorities]
    .filter((one) => /^(owner|grant) /.test(one))
    .map((authority) => `allowed by: ${authority}`);
  return {
    summary: safeLine(call.task, summary),
    evidence: [...allowed, ...evidence].map((line) => safeLine(call.task, line)),
  };
}
