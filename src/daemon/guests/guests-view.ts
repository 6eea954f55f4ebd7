// All that a guest's page is told besides frames. Each field is chosen here; nothing of the owner's views is passed on.
import { clip } from "../../core/text.js";
import type { GuestMessage, SharedTab, Stay } from "../../dashboard/guest-views.js";
import { isPrivateUrl, sanitizeUrl } from "../../policy/sanitize.js";
import { currentTitle } from "../dashboard/titles.js";
import type { Tab } from "../tabs/tab.js";
import { cardsFor } from "./approvals.js";
import { isDoubtful } from "./film.js";
import type { Guest } from "./guest.js";
import { hasBarredDialog, whyWithheld } from "./sight.js";

const DOUBTFUL = "This page cannot be checked for secrets just now, so it is not shown.";
const BARRED = "This dialog is from a frame that the owner's policy does not let guests see.";

function sharedTab(guest: Guest, tab: Tab): SharedTab {
  const { id, page, task, free } = tab;
  const agent = free || task.isOwners ? null : task.agent;
  const withheld = whyWithheld(guest, tab);
  if (withheld || !page)
    return { id, agent, url: "", title: "", loading: false, dialog: null, withheld: withheld ?? null };
  const shown = (text: string, length: number): string => clip(task.redactor.applyToWhole(text), length);
  const { dialog, url, navigation } = page;
  // A token in an address could open the owner's session elsewhere. A page without a title has its address for one.
  const isPrivate = isPrivateUrl(url);
  const title = currentTitle(page);
  const isBarred = hasBarredDialog(page);
  return {
    id,
    agent,
    url: shown(isPrivate ? sanitizeUrl(url) : url, 4096),
    title: isPrivate && /[/?=]/.test(title) ? "" : shown(title, 200),
    loading: navigation.destination !== undefined,
    dialog: dialog
      ? {
          type: dialog.type,
          message: isBarred ? BARRED : shown(dialog.message, 2000),
          defaultText: isBarred ? "" : shown(dialog.defaultPrompt ?? "", 2000),
        }
      : null,
    withheld: isDoubtful(tab) ? DOUBTFUL : null,
  };
}

function messagesOf(guest: Guest): GuestMessage[] {
  const own = guest.parts.mail.list().filter((message) => message.guest === guest.id);
  return own.map(({ id, time, from, to, text }) => ({
    id,
    time,
    text,
    isMine: from.isGuest === true,
    other: from.isGuest ? (to === "owner" ? null : to) : from.isOwner ? null : from.name,
  }));
}

export function stayOf(guest: Guest, isAsking: boolean): Stay {
  const { name, role, state, parting = null } = guest;
  const isIn = state === "admitted";
  return {
    name,
    role,
    state,
    parting,
    ...(guest.note && { note: guest.note }),
    isAsking,
    tabs: guest.sharedTabs().map((tab) => sharedTab(guest, tab)),
    ports: guest.parts.sharedPorts.shownTo(guest),
    cards: cardsFor(guest),
    messages: isIn ? messagesOf(guest) : [],
  };
}
