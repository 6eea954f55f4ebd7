// The live view's actions: frames, input, the address bar, and taking over.
import { Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import type { ActionName } from "../../dashboard/table.js";
import type { Handlers, Viewer } from "../../dashboard/viewer.js";
import type { Page } from "../../page/page.js";
import { originOf } from "../../policy/urls.js";
import { auditCommand } from "../audit.js";
import { Hands } from "../live/hands.js";
import { closeDialog, goInHistory, openAddress, ownersAddress } from "../live/steering.js";
import { Watching } from "../live/watching.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import { handBack, takeOver } from "../takeover/by-owner.js";

type LiveAction = Exclude<
  Extract<ActionName, `frame.${string}` | `tab.${string}`>,
  "tab.close" | "tab.takeBack" | "tab.lend"
>;

interface Seat {
  watching: Watching;
  /** A viewer works in one page at a time. */
  hands?: Hands | undefined;
}

function letGo(seat: Seat): void {
  void seat.hands?.leave();
  seat.hands = undefined;
}

export function liveHandlers(parts: Parts): Pick<Handlers, LiveAction> {
  const seats = new WeakMap<Viewer, Seat>();

  function seatOf(viewer: Viewer): Seat {
    const known = seats.get(viewer);
    if (known) return known;
    const seat = { watching: new Watching(viewer, parts.tabs) };
    seats.set(viewer, seat);
    viewer.life.onAbort(() => letGo(seat));
    return seat;
  }

  function tabNamed(id: string): Tab {
    const tab = parts.tabs.get(id);
    if (tab) return tab;
    throw new Failure("not_found", `there is no tab ${quote(clip(id, 20))}; it may have closed. Nothing was done.`);
  }

  async function inTab(id: string, work: (tab: Tab, page: Page) => Promise<void>): Promise<void> {
    const tab = tabNamed(id);
    const working = work(tab, tab.livePage());
    parts.dashboard.refresh();
    await working.finally(() => parts.dashboard.refresh());
  }

  return {
    "frame.watch"({ tabs }, viewer) {
      const seat = seatOf(viewer);
      if (!tabs.some(({ tab, size }) => size === "full" && tab === seat.hands?.tab.id)) letGo(seat);
      seat.watching.replace(tabs);
    },
    "frame.shown": ({ tab }, viewer) => seatOf(viewer).watching.shown(tab),

    "tab.input"({ tab: id, events }, viewer) {
      const seat = seatOf(viewer);
      const tab = tabNamed(id);
      const page = tab.livePage();
      if (seat.hands?.page !== page) letGo(seat);
      seat.watching.hurry();
      if (events.some((one) => "type" in one && one.type === "down")) tab.host.sites.follow(undefined);
      seat.hands ??= new Hands(tab, page);
      return seat.hands.give(events);
    },
    "tab.navigate": ({ tab: id, url: given }) =>
      inTab(id, (tab, page) => {
        const url = ownersAddress(given);
        const input = { tab: id, name: tab.task.redactor.apply(originOf(url) ?? url) };
        auditCommand(parts, { name: "navigate", input }, "dashboard", "ok");
        return openAddress(tab, page, url);
      }),
    "tab.history": ({ tab: id, go }) => inTab(id, (tab, page) => goInHistory(tab, page, go)),
    "tab.dialog": ({ tab: id, accept, text }) => inTab(id, (tab, page) => closeDialog(tab, page, accept, text)),
    "tab.takeOver": ({ tab }) => inTab(tab, takeOver),
    "tab.handBack": ({ tab }) => inTab(tab, handBack),
  };
}
