// A page while the owner has it, and what is wiped from its records before an agent has it again.
import type { Session } from "../cdp/connection.js";
import { ignore, within } from "../core/deadline.js";
import type { OwnerInput } from "../injected/protocol.js";
import type { Page } from "./page.js";
import { WORLD } from "./scripts.js";

/** The engine reports input to this function where it finds one. The page's own world never has it. */
const BINDING = "reportOwnerInput";
const PATIENCE_MS = 2000;
const LOAD_MS = 10_000;
const RETRY_MS = 50;

export function listenToOwner(page: Page, session: Session): void {
  session.on("Runtime.bindingCalled", ({ name, payload }) => {
    if (name === BINDING) page.host.ownerInput(JSON.parse(payload) as OwnerInput);
  });
}

/** The owner gets real file choosers, and their input is reported. */
export function setOwnersTurn(session: Session, owners: boolean): Promise<unknown> {
  return Promise.all([
    session.send("Page.setInterceptFileChooserDialog", { enabled: !owners }),
    owners && session.send("Runtime.addBinding", { name: BINDING, executionContextName: WORLD }),
  ]);
}

export function sessionsOf(page: Page): Session[] {
  return [...new Set([page.session, ...page.frames.documents().map(({ session }) => session)])];
}

export async function beginOwnersTurn(page: Page): Promise<void> {
  await within(Promise.all(sessionsOf(page).map((session) => setOwnersTurn(session, true).catch(ignore))), PATIENCE_MS);
}

/** Going back would show the owner's pages, and could send their form again. */
async function clearHistory(page: Page): Promise<void> {
  const { session, life } = page;
  // A page reports its commit before the browser has entered it, and a reset in between keeps the entry before it.
  for (const end = performance.now() + LOAD_MS / 2; performance.now() < end; await life.sleep(RETRY_MS)) {
    await session.send("Page.resetNavigationHistory").catch(ignore);
    const { entries = [] } = (await session.send("Page.getNavigationHistory").catch(ignore)) ?? {};
    if (entries.length === 1 && (entries[0]?.url || "about:blank") === page.url) return;
  }
}

/** A load that the owner began ends as theirs. Input that the page has reported arrives before its answer to this. */
export async function endOwnersTurn(page: Page, navigated: () => boolean): Promise<void> {
  // An HTTP sign-in prompt that was left open would hold the page for ever.
  if (!(await page.changed.until(() => page.life.aborted || !page.navigation.destination, LOAD_MS))) page.stopLoading();
  const ended = sessionsOf(page).flatMap((session) => [
    setOwnersTurn(session, false),
    session.send("Runtime.removeBinding", { name: BINDING }),
  ]);
  await Promise.all([
    within(Promise.allSettled(ended), PATIENCE_MS),
    navigated() && within(clearHistory(page).catch(ignore), LOAD_MS),
  ]);
}

/** Of the requests, only the bare answer that the page now shows is kept. */
export function forgetSince(page: Page, since: number): void {
  const { network, console, news, navigation } = page;
  const own = network.documentOf(navigation.loaderId);
  const kept = network.exchanges.filter(({ startedAt }) => startedAt < since);
  if (own && own.startedAt >= since) kept.push(Object.assign(own, { hasBody: false, requestHeaders: {}, told: "all" }));
  network.exchanges.splice(0, Number.POSITIVE_INFINITY, ...kept);
  console.messages.splice(0, Number.POSITIVE_INFINITY, ...console.messages.filter(({ at }) => at < since));
  news.take();
  page.screencast.forget();
  page.askedUrl = undefined;
}
