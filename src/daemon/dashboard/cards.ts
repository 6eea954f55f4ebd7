import type { Card } from "../../dashboard/views.js";
import type { OwnerRequest } from "../../owner/requests.js";
import type { Parts } from "../parts.js";

function lastPicture({ tabs, timeline }: Parts, request: OwnerRequest | undefined): Buffer | undefined {
  const tab = request?.tab ? tabs.get(request.tab) : undefined;
  return tab && tab.task.agent === request?.agent ? timeline.camera.last(tab) : undefined;
}

export async function pictureOfCard(parts: Parts, id: string): Promise<Buffer | undefined> {
  const request = parts.ownerRequests.list().find((one) => one.id === id);
  return parts.consent.open(id)?.showing?.picture ?? lastPicture(parts, request);
}

export function cardsOf(parts: Parts): Card[] {
  return parts.ownerRequests.list().map((request) => {
    const { id, kind, agent, project, origin, tab, summary, details, scopes, askedAt } = request;
    const { question, showing } = parts.consent.open(id) ?? {};
    return {
      id,
      kind,
      agent,
      project,
      origin,
      tab,
      summary,
      fields: showing?.fields ?? [],
      notes: showing?.notes ?? details,
      scopes,
      offersActions: Boolean(question?.actions),
      hasPicture: showing ? showing.hasPicture : lastPicture(parts, request) !== undefined,
      askedAt,
    };
  });
}
