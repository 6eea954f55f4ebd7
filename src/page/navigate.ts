import { ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Action } from "./action.js";
import { pageFailure } from "./evidence.js";
import { passDialog } from "./gate.js";
import type { Page } from "./page.js";
import { expandForDialog } from "./placeholders.js";
import { retryWhileTransient } from "./retry.js";

/** Clears the way for a navigation. Returns whether the page can make one; one that is stuck has to be replaced. */
export async function prepareToLeave(page: Page): Promise<boolean> {
  const { session, dialog } = page;
  if (dialog) {
    await session.send("Page.handleJavaScriptDialog", { accept: false }).catch(ignore);
    page.news.add("note", `the open ${dialog.type} dialog was dismissed`);
  }
  page.stopLoading();
  return page.answers(page.unresponsive ? 300 : 3000);
}

export async function navigate(action: Action, url: string): Promise<void> {
  const { visit } = action;
  const { page } = visit;
  action.begin(`asked for ${clip(url, 300)}`);
  const { errorText, isDownload, loaderId } = await visit.step(() => page.session.send("Page.navigate", { url }));
  if (!isDownload && errorText !== "net::ERR_ABORTED") page.askedUrl = url;
  action.isNavigation = !errorText;
  if (!errorText) action.did[0] = `opened ${clip(url, 300)}`;
  if (isDownload) page.news.expect("download", action.start.at, 3000);
  else if (errorText === "net::ERR_ABORTED")
    action.did.push("note: the navigation ended without a new page, as it does for an empty answer");
  else if (loaderId)
    await page.changed.until(() => page.navigation.commits > action.start.commits, 10_000, visit.deadline);
  if (!errorText || errorText === "net::ERR_ABORTED" || pageFailure(page)?.kind !== "network") return;
  await retryWhileTransient(action);
  const failure = pageFailure(page);
  if (failure?.kind !== "network") {
    action.did[0] = `opened ${clip(url, 300)}`;
    return;
  }
  await action.report();
  throw new Failure(
    "network",
    `${clip(url, 300)} did not load: ${failure.evidence}. Check the address, and that its server is running.`,
    action.did.splice(0).slice(1),
  );
}

export async function goBack(action: Action): Promise<void> {
  const { visit } = action;
  const { page } = visit;
  const { currentIndex, entries } = await visit.step(() => page.session.send("Page.getNavigationHistory"));
  const entry = entries[currentIndex - 1];
  if (!entry || (currentIndex === 1 && entry.url === "about:blank")) {
    throw new Failure("not_found", "this tab has no earlier page. Nothing was done. Open one with browser_navigate.");
  }
  await page.host.sites.admit(entry.url, visit.deadline);
  const from = page.url;
  action.begin("went back");
  action.isNavigation = true;
  await visit.step(() => page.session.send("Page.navigateToHistoryEntry", { entryId: entry.id }));
  const { navigation } = page;
  const begun = (): boolean =>
    navigation.destination !== undefined || navigation.commits > action.start.commits || page.url !== from;
  await page.changed.until(begun, entry.url === from ? 300 : 3000, visit.deadline);
}

export async function answerDialog(action: Action, accept: boolean, promptText: string | undefined): Promise<void> {
  const { visit } = action;
  const { dialog, session } = visit.page;
  if (!dialog)
    throw new Failure(
      "not_found",
      "no dialog is open in this tab. Nothing was done. For a dialog drawn by the page, click its buttons.",
    );
  if (accept) await passDialog(visit, dialog, promptText);
  const answer = accept && promptText ? await expandForDialog(visit, dialog, promptText) : promptText;
  // The keychain can be slow, and another frame's dialog must not get the answer.
  if (visit.page.dialog !== dialog)
    throw new Failure("not_found", "the dialog closed before it was answered. Nothing was done.");
  const subject = dialog.message ? ` ${quote(clip(dialog.message, 100))}` : "";
  action.begin(`${accept ? "accepted" : "dismissed"} the ${dialog.type} dialog${subject}`);
  action.counts.ambient = true;
  // The dialog may have stopped the page in the middle of loading, before any result showed it.
  action.start.commits = visit.page.seen.commits;
  await visit.step(() =>
    session.send("Page.handleJavaScriptDialog", { accept, promptText: answer ?? dialog.defaultPrompt ?? "" }),
  );
  if (dialog.type === "beforeunload" && accept) {
    const { navigation, changed } = visit.page;
    await changed.until(
      () => navigation.destination !== undefined || navigation.commits > action.start.commits,
      1000,
      visit.deadline,
    );
  }
}
