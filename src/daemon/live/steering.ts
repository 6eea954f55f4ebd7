// The live view's address bar, its history buttons and its dialogs.
import { ignore, LATE, within } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { prepareToLeave } from "../../page/navigate.js";
import type { Page } from "../../page/page.js";
import { judgeUrl, normalizeUrl } from "../../policy/urls.js";
import type { Tab } from "../tabs/tab.js";
import { takeOver } from "../takeover/by-owner.js";

/** The answer does not wait for a slow site. */
const ANSWER_MS = 2000;
const START_MS = 1000;
const LONGEST_LOAD_MS = 120_000;

/**
 * The owner is never asked about their own address. Where the tab's agent may not go, by the address or by a redirect,
 * the tab is taken over first, so that the agent sees nothing of it.
 */
async function lead(tab: Tab, page: Page, url: string, go: () => Promise<unknown>): Promise<void> {
  const { sites } = tab.host;
  const { navigation, changed, session, life } = page;
  if (sites.barsFrame(url)) await takeOver(tab);
  if (tab.host.isOwners) return void (await go());

  const way: NonNullable<typeof sites.ownersWay> = {};
  let loader: string | undefined;
  // Only the first is the owner's: the page may start one of its own at any moment.
  const stop = session.on("Page.frameStartedNavigating", (started) => {
    if (started.frameId !== page.targetId || started.loaderId === loader) return;
    const isFirst = loader === undefined;
    loader = started.loaderId;
    if (isFirst && started.url.split("#")[0] === url.split("#")[0]) sites.ownersWay = way;
    else if (sites.ownersWay === way) sites.ownersWay = undefined;
  });
  try {
    await go();
    await changed.until(() => loader !== undefined, START_MS, life);
    await changed.until(() => !navigation.destination, LONGEST_LOAD_MS, life);
  } finally {
    stop();
    if (sites.ownersWay === way) sites.ownersWay = undefined;
  }
  if (!way.stoppedAt) return;
  await takeOver(tab);
  await session.send("Page.navigate", { url: way.stoppedAt });
}

async function depart(tab: Tab, page: Page, url: string, go: () => Promise<unknown>): Promise<void> {
  tab.presence.touch();
  if (!(await prepareToLeave(page)))
    throw new Failure("unresponsive", "the page does not answer, so it cannot be left. Wait, or close the tab.");
  const going = lead(tab, page, url, go);
  if ((await within(going, ANSWER_MS)) === LATE) going.catch(ignore);
}

export function ownersAddress(given: string): string {
  const url = normalizeUrl(given);
  const verdict = judgeUrl(url);
  if (verdict.allow) return url;
  throw new Failure("policy", `${verdict.reason}. Nothing was opened. Type one like https://example.com/page.`);
}

export function openAddress(tab: Tab, page: Page, url: string): Promise<void> {
  return depart(tab, page, url, () => page.session.send("Page.navigate", { url }));
}

export async function goInHistory(tab: Tab, page: Page, go: "back" | "forward" | "reload"): Promise<void> {
  const { session } = page;
  if (go === "reload") return depart(tab, page, page.url, () => session.send("Page.reload", {}));
  const { currentIndex, entries } = await session.send("Page.getNavigationHistory");
  const index = currentIndex + (go === "back" ? -1 : 1);
  const entry = entries[index];
  if (!entry || (index === 0 && entry.url === "about:blank"))
    throw new Failure("not_found", `${tab.id} has no ${go === "back" ? "earlier" : "later"} page.`);
  return depart(tab, page, entry.url, () => session.send("Page.navigateToHistoryEntry", { entryId: entry.id }));
}

export async function closeDialog(
  tab: Tab,
  page: Page,
  accept: boolean,
  text: string | undefined,
  guest?: string,
): Promise<void> {
  const { dialog, session } = page;
  if (!dialog) throw new Failure("not_found", `no dialog is open in ${tab.id}; it may have been answered.`);
  tab.presence.touch(guest);
  if (accept && text && text !== dialog.defaultPrompt) {
    // A prompt does not say whether it asks for a password.
    if (tab.takeover) tab.takeover.hear({ byHand: true, value: text });
    else if (/pass|pin\b|code|secret|token/i.test(dialog.message)) page.host.notePassword(text, true);
  }
  await session.send("Page.handleJavaScriptDialog", { accept, promptText: text ?? dialog.defaultPrompt ?? "" });
}
