// What a card is called, and the answers that it offers.
import type { Card, Scope } from "../../dashboard/views.js";

export interface Choice {
  scope: Scope;
  label: string;
  key: string;
  done: string;
}

const KINDS: Record<string, string> = {
  pay: "Payment",
  delete: "Deletion",
  publish: "Publishing",
  send: "Sending",
  submit: "Form",
  open: "Site access",
  borrow: "Borrow a tab",
  guest: "Guest",
  takeover: "Your turn",
  blocked_queue: "Blocked queue",
};

const REACHES: Record<string, string> = {
  pay: "every payment on this site, of any amount",
  delete: "every deletion on this site",
  publish: "all publishing on this site",
  send: "all sending on this site, to anyone",
  submit: "every form on this site",
};

const APPROVALS: Record<Scope, Choice> = {
  once: { scope: "once", label: "Approve once", key: "A", done: "Approved once" },
  task: { scope: "task", label: "Approve for this task", key: "T", done: "Approved for this task" },
  always: { scope: "always", label: "Approve always", key: "Shift+A", done: "Approved always. Settings can revoke it" },
};

export function kindOf({ kind }: Card): string {
  return KINDS[kind] ?? kind.replaceAll("_", " ");
}

export function isNotice({ kind }: Card): boolean {
  return kind === "blocked_queue";
}

/** What a yes beyond `once` lets the agent do without asking again. */
export function reachOf({ kind, scopes }: Card): string | undefined {
  const wide = scopes.filter((scope) => scope !== "once").map((scope) => (scope === "task" ? "for this task" : scope));
  const reach = REACHES[kind];
  return reach && wide.length > 0 ? `A yes ${wide.join(" or ")} allows ${reach}.` : undefined;
}

export function choicesOf(card: Card): Choice[] {
  if (card.kind === "takeover") return [{ ...APPROVALS.once, label: "Hand back", done: "Handed back" }];
  if (card.kind === "guest") return [{ ...APPROVALS.once, label: "Let in", done: "Let in" }];
  if (isNotice(card)) return [{ ...APPROVALS.once, label: "Dismiss", done: "Dismissed" }];
  return card.scopes.map((scope) => APPROVALS[scope]);
}
