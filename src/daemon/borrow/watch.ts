// What the owner does in their browser that ends a loan.
import { OUT_OF_REACH, type PageEnd } from "../../page/ending.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Loan } from "./loan.js";

const CAUSES: Record<PageEnd, string> = {
  closed: "it was closed by the owner or by its page",
  crashed: "its renderer crashed",
  "browser-exited": "the owner's browser exited",
  detached: "the debugger left it",
  dismissed: "the owner dismissed the browser's debugging bar",
  "out-of-reach": `it ${OUT_OF_REACH.cause}`,
  disconnected: "the link to the owner's browser was lost",
  "cut-off": "the connection to its browser was lost",
};

export function pageEnded(tab: Tab, how: PageEnd): void {
  const { loans } = tab.parts;
  const loan = loans.get(tab.id);
  if (loan?.tab !== tab || !loan.isHeld) return;
  if (how === "closed") tab.task.losses.add(tab, how, false, false);
  void (how === "dismissed" ? loans.reclaim(loan, CAUSES[how]) : loans.end(loan, CAUSES[how]));
}

export function watchOwner(parts: Parts): void {
  const { extension } = parts.profiles;
  // While it is on its way back, it is not the owner who moves it.
  const loanOf = (tabId: number): Loan | undefined =>
    parts.loans
      .all()
      .find(
        ({ record, returning }) =>
          record.browserTab === tabId && record.browserRun === extension.greeting?.session && !returning,
      );

  extension.on("connected", () => void parts.loans.resume());
  extension.on("windows.onFocusChanged", (window) => parts.candidates.focused(window));
  extension.on("tabs.onRemoved", (tabId) => {
    parts.candidates.forget(({ browserTab }) => browserTab === tabId);
    const loan = loanOf(tabId);
    if (loan && !loan.isHeld) void parts.loans.end(loan, CAUSES.closed);
  });
  extension.on("tabs.onAttached", (tabId, { newWindowId }) => {
    const loan = loanOf(tabId);
    if (!loan || newWindowId === loan.record.agentWindow) return;
    // The owner has seen to a tab whose return failed.
    if (loan.record.stage === "moving" && loan.life.aborted) loan.record.stage = "moved";
    if (loan.record.stage === "moved") void parts.loans.reclaim(loan, "the owner moved it out of the agent's window");
  });
}
