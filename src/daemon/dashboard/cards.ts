import type { Card } from "../../dashboard/views.js";
import type { Parts } from "../parts.js";

export function cardsOf({ ownerRequests, consent }: Parts): Card[] {
  return ownerRequests.list().map(({ id, kind, agent, project, origin, tab, summary, details, scopes, askedAt }) => ({
    id,
    kind,
    agent,
    project,
    origin,
    tab,
    summary,
    fields: [],
    notes: details,
    scopes,
    offersActions: Boolean(consent.open(id)?.question.actions),
    hasPicture: false,
    askedAt,
  }));
}
