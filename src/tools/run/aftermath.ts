// What a run stays for after a step, where a single call would return and leave it to the next.
import { Action, catchUp } from "../../page/action.js";
import { writes } from "../../page/evidence.js";
import { focused } from "../../page/locate.js";
import type { Exchange } from "../../page/network.js";
import type { Visit } from "../../page/visit.js";
import { type Caused, unanswered } from "./verdict.js";

const ANSWER_MS = 30_000;
const TIMER_SLACK_MS = 300;

export function exchangesSince({ page }: Visit, start: number): Exchange[] {
  return page.network.exchanges.filter(
    ({ startedAt, background, type }) => startedAt >= start && !background && /Document|Fetch|XHR/.test(type),
  );
}

/** What the page has done since the step's own report. */
async function lateLines(visit: Visit): Promise<string[]> {
  const told = visit.since.length;
  await catchUp(visit, {});
  return visit.since.splice(told);
}

/** A form checks, and may change, a text as its field is left. Nothing else leaves the last one before it is read back. */
export async function leaveField(visit: Visit, comeBack: boolean): Promise<string[]> {
  const field = await focused(visit, await visit.mainDocument(), false);
  const action = new Action(visit);
  if (!field || !(await visit.ask(field.document, "leaveFormText", field.handle))) return [];
  await action.settle();
  if (comeBack) await visit.ask(field.document, "takeFocus", field.handle);
  return lateLines(visit);
}

/** A page may show "Saving…" and send its form only when a timer is up. Ending the run then would lose it. */
export async function awaitLateSend(visit: Visit, start: number, limitMs: number): Promise<string[]> {
  const { laterMs } = visit;
  const hasSent = (): boolean => exchangesSince(visit, start).some((one) => writes(one) || one.type === "Document");
  if (laterMs === 0 || hasSent()) return [];
  if (laterMs > limitMs) return [`note: nothing has been sent yet, and the page set a timer of ${laterMs} ms`];
  const action = new Action(visit);
  visit.waitingFor = "the page to send the form";
  await visit.page.changed.until(hasSent, laterMs + TIMER_SLACK_MS, visit.deadline);
  await action.settle();
  return lateLines(visit);
}

export async function awaitAnswer(visit: Visit, submit: Caused): Promise<string[]> {
  if (unanswered(submit).length === 0) return [];
  visit.waitingFor = "the site to answer the form";
  await visit.page.changed.until(() => unanswered(submit).length === 0, ANSWER_MS, visit.deadline);
  return lateLines(visit);
}
