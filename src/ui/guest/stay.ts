// What the daemon has told a guest's page, and the invitation that it came with.
import type { Stay } from "../../dashboard/guest-views.js";
import { say } from "../common/actions.js";
import { Cell } from "../common/cell.js";
import { cards, link } from "../store.js";

export const stay = new Cell<Stay | undefined>(undefined);
/** The secret of a link that has yet to be used. */
export const invitation = new Cell<string | undefined>(undefined);

export function followInvitation(): void {
  const read = (): void => invitation.set(/[?&]code=([\w-]+)/.exec(location.hash)?.[1]);
  addEventListener("hashchange", read);
  read();
  if (!invitation.value) void link.enter();
}

/** Gives the status of the daemon's answer. The secret stays in the address unless that is a yes or a no. */
export async function join(code: string, name: string): Promise<number | undefined> {
  const status = await link.enrol(code, name);
  if (status !== 200 && status !== 401) return status;
  history.replaceState(null, "", "/");
  stay.set(undefined);
  invitation.set(undefined);
  await link.enter();
  return status;
}

link.on("stay", (now) => {
  stay.set(now);
  cards.set(now.cards.map((card) => ({ ...card, project: "", offersActions: false, hasPicture: false })));
});
link.on("notice", (text) => say(text, true));
link.on("state", (state) => {
  if ((state === "signed out" || state === "spent") && stay.value?.state !== "gone") stay.set(undefined);
});
