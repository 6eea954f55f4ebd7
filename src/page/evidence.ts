// What the browser saw happen, as result lines. Each thing is told once.

import { LATE, within } from "../core/deadline.js";
import type { FailureClass } from "../core/errors.js";
import { clip, count, quote, squash, tail } from "../core/text.js";
import { unansweredChallenge } from "./challenge.js";
import { type Diagnosis, diagnose, signInPrompt } from "./diagnosis.js";
import { type Exchange, hasEnded, header, isAwaited, responseBody } from "./network.js";
import type { NewsItem } from "./news.js";
import type { Page } from "./page.js";

const MAX_REQUESTS = 8;
const MAX_ERRORS = 5;
const ADVICE: Partial<Record<FailureClass, string>> = {
  captcha: "only a person may answer it, so do not try or reload; hand the tab over with browser_ask_owner",
  robots: "the site does not want automated visitors here; use another source, or tell the owner",
};

export function hasFailed({ status = 0, error, canceled }: Exchange): boolean {
  return status >= 400 || (error !== undefined && !canceled);
}

export function writes({ method }: Exchange): boolean {
  return !["GET", "HEAD", "OPTIONS"].includes(method);
}

/** A failure is known from its status, though its body may never end; so is the answer to one told as pending. */
function isDecided(exchange: Exchange): boolean {
  return hasEnded(exchange) || hasFailed(exchange) || (exchange.told === "pending" && exchange.status !== undefined);
}

export function outcomeOf({ status, error, canceled }: Exchange): string {
  if (error && !canceled && (status ?? 0) < 400) return `failed (${error})`;
  return String(status ?? (canceled ? "canceled" : "pending"));
}

function shortUrl(url: string, pageUrl: string): string {
  const { origin } = new URL(url);
  return clip(pageUrl.startsWith(`${origin}/`) ? url.slice(origin.length) : url, 200);
}

async function requestLine(exchange: Exchange, pageUrl: string): Promise<string> {
  const prompt = signInPrompt({ status: exchange.status, header: (name) => header(exchange.responseHeaders, name) });
  const line = `request: ${clip(exchange.method, 20)} ${shortUrl(exchange.url, pageUrl)} ${outcomeOf(exchange)}${prompt ? ` (${prompt})` : ""}`;
  if ((exchange.status ?? 0) < 400 || !/Fetch|XHR/.test(exchange.type)) return line;
  const body = await within(responseBody(exchange), 500);
  const start = body === LATE ? "" : squash(body?.subarray(0, 2000).toString() ?? "");
  return start ? `${line} ${tail(clip(start, 300))}` : line;
}

function withOverflow(lines: string[], total: number, tool: string): string[] {
  return total > lines.length ? [...lines, `… and ${total - lines.length} more; ${tool} has them`] : lines;
}

export interface Evidence {
  lines: string[];
  news: NewsItem[];
  /** A request that writes was sent. */
  wrote: boolean;
}

/**
 * The failed and writing requests, uncaught errors, downloads and popups that no result has told.
 * With `actionStart`, only those of that action, its unfinished requests included.
 */
export async function takeEvidence(page: Page, actionStart?: number): Promise<Evidence> {
  const own = page.network.documentOf(page.navigation.loaderId);
  // The failure line tells of the page's own address.
  if (own && !writes(own)) own.told = "all";
  const awaited = actionStart === undefined ? [] : page.network.awaited(actionStart);
  const noteworthy = page.network.exchanges.filter((exchange) => {
    if (exchange.told === "all" || !(isAwaited(exchange) || exchange.type === "EventSource")) return false;
    if (actionStart !== undefined && (exchange.startedAt < actionStart || exchange.background)) return false;
    if (!isDecided(exchange)) return awaited.includes(exchange) && exchange.told === undefined;
    return hasFailed(exchange) || exchange.told === "pending" || (writes(exchange) && !exchange.background);
  });
  for (const exchange of noteworthy) exchange.told = isDecided(exchange) ? "all" : "pending";
  const shown =
    noteworthy.length > MAX_REQUESTS
      ? noteworthy.toSorted((a, b) => Number(hasFailed(b)) - Number(hasFailed(a)))
      : noteworthy;
  const requests = await Promise.all(shown.slice(0, MAX_REQUESTS).map((exchange) => requestLine(exchange, page.url)));

  const errors = page.console.messages.filter(
    ({ uncaught, told, at }) => uncaught && !told && at >= (actionStart ?? 0),
  );
  for (const error of errors) error.told = true;
  const errorLines = [...new Set(errors.map(({ text }) => `uncaught: ${tail(clip(text, 300))}`))];

  const news = page.news.take();
  const lines = [
    ...news.flatMap(({ kind, text, failure }) => [`${kind}: ${text}`, ...(failure ? [`failure: ${failure}`] : [])]),
    ...withOverflow(requests, noteworthy.length, "browser_network_requests"),
    ...withOverflow(errorLines.slice(0, MAX_ERRORS), errorLines.length, "browser_console_messages"),
  ];
  return { lines, news, wrote: noteworthy.some(writes) };
}

/** Whether the current page is the answer to a form, or was redirected to by one. */
export function wasPosted({ network, navigation }: Page): boolean {
  return network.exchanges.some((hop) => hop.id === navigation.loaderId && writes(hop));
}

/** Loading it again sends nothing. That is not known of a borrowed page, nor of one whose request has left the record. */
export function isSafeToReload(page: Page): boolean {
  return page.network.documentOf(page.navigation.loaderId) !== undefined && !wasPosted(page);
}

/** The address whose GET led to the current page, through any redirects. */
export function askedUrlOf({ askedUrl, network, navigation }: Page): string | undefined {
  const first = network.exchanges.find(({ id }) => id === navigation.loaderId);
  return askedUrl ?? (first && !writes(first) ? first.url : undefined);
}

/** Why the current page is not the one that was asked for, going by its response and the last look at it. */
export function pageFailure(page: Page): Diagnosis | undefined {
  const { network, navigation, frames } = page;
  const exchange = network.documentOf(navigation.loaderId);
  return diagnose({
    url: page.url,
    askedUrl: askedUrlOf(page),
    status: exchange?.status,
    header: (name) => header(exchange?.responseHeaders, name),
    mimeType: exchange?.mimeType,
    ...(navigation.unreachable
      ? { netError: exchange?.error ?? "the page did not load" }
      : { outline: frames.main.document?.outline, challenge: unansweredChallenge(page) }),
  });
}

export function failureLines(page: Page): string[] {
  const failure = pageFailure(page);
  page.toldFailure = failure && `${page.navigation.commits} ${failure.kind}`;
  if (!failure) return [];
  const advice = ADVICE[failure.kind];
  return [`failure: ${failure.kind} (${failure.evidence})`, ...(advice ? [`note: ${advice}`] : [])];
}

/** The same, unless a result has already told it of this document. */
export function newFailureLines(page: Page): string[] {
  const told = page.toldFailure;
  const lines = failureLines(page);
  return page.toldFailure === told ? [] : lines;
}

/** What an action with no visible effect did start, so that the agent does not simply repeat it. */
export function doubts(
  page: Page,
  actionStart: number,
  documents: readonly { laterMs: number }[],
  hasEvidence: boolean,
): string[] {
  const laterMs = documents.find((document) => document.laterMs > 0)?.laterMs;
  const requests = page.network.causedSince(actionStart).length;
  const error = page.console.messages.find(({ level, at }) => level === "error" && at >= actionStart);
  return [
    !hasEvidence &&
      requests > 0 &&
      `note: the page made ${count(requests, "request")}; browser_network_requests lists them`,
    !hasEvidence && error && `note: the console has the error ${quote(clip(error.text, 200))}`,
    laterMs && `note: the page set a timer of ${laterMs} ms; wait for it before repeating this`,
  ].filter((note) => typeof note === "string");
}
