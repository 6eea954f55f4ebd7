// What an address needs before an agent may have it, and getting that from the owner.
import { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip, quote, tail } from "../../core/text.js";
import type { Permission } from "../../owner/grants.js";
import type { Judgement, Rules } from "../../policy/rules.js";
import { sanitizeUrl } from "../../policy/sanitize.js";
import { judgeUrl, originOf } from "../../policy/urls.js";
import type { Parts } from "../parts.js";
import type { Asker, Question } from "./consent.js";

/** How often a waiting request is held against the policy files. */
const RECHECK_MS = 250;

export function keyOf({ kind, subject }: Permission): string {
  return `${kind} ${subject}`;
}

/** An address for a message: its origin, which is all that the rules' refusal needs to give away. */
export function siteOf(url: string): string {
  return tail(clip(originOf(url) ?? url, 200));
}

export function forbidden(url: string, rule: string, outcome: string): Failure {
  const web = judgeUrl(url);
  if (!web.allow) return new Failure("policy", `${web.reason}. ${outcome} To see a local file, serve it over http.`);
  return new Failure(
    "policy",
    `the owner's policy forbids ${siteOf(url)} (${tail(rule)}). ${outcome} Do not try to reach it another way; tell the owner if you need it.`,
  );
}

/** The questions that stand between an agent and an address, grants aside. */
export function questionsFor(url: string, { verdict, rule, sensitive, unlisted }: Judgement): Question[] {
  if (verdict !== "ask") return [];
  const origin = originOf(url) ?? url;
  const address = `address: ${tail(clip(origin + (/^\w+:\/\/[^/]*(.*)/.exec(sanitizeUrl(url))?.[1] ?? ""), 300))}`;
  const open: Question = {
    kind: "open",
    subject: origin,
    origin,
    action: `open ${siteOf(url)}`,
    details: [address, `why: ${sensitive ? "it is not under allow" : rule}`],
    scopes: ["once", "task", "always"],
    rule: `Adding ${quote(clip(origin, 200))} to allow in policy.yaml`,
  };
  if (sensitive === undefined) return [open];
  const read: Question = {
    kind: "sensitive",
    subject: sensitive,
    origin,
    action: `open the sensitive site ${siteOf(url)}`,
    details: [
      address,
      `a yes lets this task read ${quote(sensitive)}; approve --with-actions lets it click and submit there too`,
    ],
    scopes: ["task", "once"],
    alsoGrants: unlisted ? [{ kind: open.kind, subject: open.subject }] : [],
    actions: [{ kind: "sensitive_action", subject: sensitive }],
    rule: `It matches the sensitive pattern ${quote(sensitive)}, so only the owner's yes, with unattended: false in config.yaml,`,
  };
  return unlisted ? [read, open] : [read];
}

export interface Wish {
  url: string;
  rules(): Rules;
  /** Whether an earlier yes, given once, still covers it. */
  hasPass(key: string): boolean;
  /** What a refusal by the rules says was not done. */
  outcome: string;
}

/** Asks, unless an edit of the policy files makes the question moot first; then it gives false. */
async function askUnlessEdited(parts: Parts, asker: Asker, wish: Wish, question: Question): Promise<boolean> {
  const deadline = new Deadline(asker.deadline);
  const moot = new Error("the rules have changed");
  const watch = setInterval(() => {
    const questions = questionsFor(wish.url, wish.rules().judge(wish.url));
    if (!questions.some((one) => keyOf(one) === keyOf(question))) deadline.abort(moot);
  }, RECHECK_MS);
  try {
    await parts.consent.obtain({ ...asker, deadline }, question);
    return true;
  } catch (error) {
    if (error === moot) return false;
    throw error;
  } finally {
    clearInterval(watch);
    deadline.dispose();
  }
}

/** Resolves once the address is allowed, with the keys of what the owner allowed; throws `policy` or `denied`. */
export async function obtainAddress(parts: Parts, asker: () => Asker, wish: Wish): Promise<string[]> {
  const passes: string[] = [];
  for (;;) {
    const judgement = wish.rules().judge(wish.url);
    if (judgement.verdict === "deny") throw forbidden(wish.url, judgement.rule, wish.outcome);
    const question = questionsFor(wish.url, judgement).find(
      (one) => !passes.includes(keyOf(one)) && !wish.hasPass(keyOf(one)),
    );
    if (!question) return passes;
    const who = asker();
    // A grant covers its own question only; the owner's yes covers all that the card said.
    const covered = parts.consent.granted(who.task, question) ? [question] : [question, ...(question.alsoGrants ?? [])];
    if (await askUnlessEdited(parts, who, wish, question)) passes.push(...covered.map(keyOf));
  }
}
