// The address that a call is about to open, judged before any tab opens for it.
import type { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { tail } from "../../core/text.js";
import type { Rules } from "../../policy/rules.js";
import type { Call } from "../call.js";
import type { Parts } from "../parts.js";
import type { Task } from "../tasks.js";
import { refusePrivateInput } from "./public-tools.js";
import { obtainAddress } from "./site-asks.js";

const told = new WeakMap<Task, Rules>();
const passes = new WeakMap<Call, string[]>();
/** Navigations that wait for the owner, and so have no turn on a tab yet. */
const waiting = new Map<Call, Deadline>();

/** What the owner allowed for this call's address, which its tab then need not ask again. */
export function passesOf(call: Call): readonly string[] {
  return passes.get(call) ?? [];
}

/** Each change of the files that leaves something amiss is told to each task once. */
function tellProblems({ task }: Call, { policies }: Parts, rules: Rules): void {
  if (told.get(task) === rules) return;
  told.set(task, rules);
  const { problems, untrusted } = policies.report(task.project);
  for (const problem of rules.closed ? [] : problems)
    task.tell(`note: a policy file is broken, so the rules before it still hold. Tell the owner: ${tail(problem)}`);
  if (untrusted.length > 0)
    task.tell("note: what this project's policy file loosens has no effect until the owner runs tabwarden trust");
}

function withdrawEarlier({ root, task, tab, input }: Call): void {
  for (const [earlier, deadline] of waiting) {
    const isSameTab = earlier.tab ? earlier.tab === tab : input.tab === undefined;
    if (earlier.task !== task || earlier.root === root || !isSameTab) continue;
    deadline.abort(new Failure("timeout", "this call was withdrawn by a new navigation. Nothing was opened."));
  }
}

export async function decideDestination(call: Call, parts: Parts, deadline: Deadline): Promise<void> {
  const { task, tab, caller, intent } = call;
  const { url, need } = intent;
  const profile = tab?.profile ?? intent.profile ?? caller.profile;
  const rules = (): Rules => parts.policies.of(task.project, profile);
  const current = rules();
  tellProblems(call, parts, current);
  if (current.deniesRequests) await Promise.all(parts.profiles.running().map(([, { gate }]) => gate.watchEverything()));
  if (url === undefined) return;
  refusePrivateInput(current, url, url, "Nothing was opened.");
  const { verdict, rule } = current.judge(url);
  if (need === "departure" && verdict !== "deny") withdrawEarlier(call);
  if (verdict === "allow") {
    if (rule.startsWith("allow:")) call.authorities.add("allow-list");
    return;
  }
  if (need === "departure") waiting.set(call, deadline);
  try {
    const wish = { url, rules, hasPass: (key: string) => passesOf(call).includes(key), outcome: "Nothing was done." };
    passes.set(call, [...passesOf(call), ...(await obtainAddress(parts, () => ({ task, deadline, call }), wish))]);
  } finally {
    waiting.delete(call);
  }
}
