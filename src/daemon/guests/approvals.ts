// The requests that a guest with the role `approve` sees and may answer.
import type { GuestCard } from "../../dashboard/guest-views.js";
import type { Scope } from "../../owner/requests.js";
import type { OpenQuestion } from "../policy/open-question.js";
import type { Guest } from "./guest.js";
import { ForGuest } from "./refusals.js";
import { whyWithheld } from "./sight.js";

/**
 * Not an upload or a drop, which name the owner's files; nor a script, which can read their cookies and passwords; nor a
 * borrow, a takeover or an admission.
 */
const KINDS = /^(pay|delete|publish|send|submit|open|sensitive|sensitive_action|dialog_accept|drag)$/;

function tabFor(guest: Guest, { task, request, question }: OpenQuestion): string | undefined {
  const tab = task.holds.tabOf(request.id);
  const isDrop = question.kind === "drag" && !question.action.startsWith("drag ");
  if (guest.role !== "approve" || !tab || !KINDS.test(question.kind) || isDrop || task.guest === guest)
    return undefined;
  return guest.sees(tab) && whyWithheld(guest, tab) === undefined ? tab.id : undefined;
}

export function cardsFor(guest: Guest): GuestCard[] {
  const { ownerRequests, consent } = guest.parts;
  return ownerRequests.list().flatMap(({ id, kind, agent, origin, summary, details, scopes, askedAt }) => {
    const open = consent.open(id);
    const tab = open && tabFor(guest, open);
    if (!tab) return [];
    // The rule that made it a question is one of the owner's settings.
    const notes = (open.showing?.notes ?? details).filter((note) => !note.startsWith("why: "));
    const fields = open.showing?.fields ?? [];
    const offered = scopes.filter((scope) => scope !== "always");
    return { id, kind, agent, origin, tab, summary, fields, notes, scopes: offered, askedAt };
  });
}

/** Without a scope, it is a no. */
export function answerAsGuest(guest: Guest, id: string, scope: Scope | undefined, note?: string): void {
  const card = cardsFor(guest).find((one) => one.id === id);
  if (!card) throw new ForGuest("not_found", "no such request waits for you. It may have been answered or withdrawn.");
  if (scope && !card.scopes.includes(scope))
    throw new ForGuest(
      "denied",
      `you can approve this only with the scope ${card.scopes.join(" or ")}. It still waits.`,
    );
  const { ownerRequests, dashboard } = guest.parts;
  const by = `guest ${guest.name}` as const;
  const entry = { tab: card.tab, origin: card.origin ?? undefined, element: [id, scope].join(" ").trim() };
  guest.audit(scope ? "approve" : "deny", "ok", entry);
  ownerRequests.answer(id, scope ? { verdict: "approved", scope, by } : { verdict: "denied", note, by });
  dashboard.refresh();
}
