// One person whom the owner has invited, and the tabs that they see.
import { OWN } from "../../browser/profiles.js";
import { Deadline } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import type { Parting } from "../../dashboard/guest-views.js";
import type { GuestRole } from "../../dashboard/views.js";
import type { AuditEntry } from "../../store/audit.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import { MAX_NOTE, noteForGuest } from "./refusals.js";

export interface Terms {
  role: GuestRole;
  /** The root of the project whose policy holds for the guest. */
  project: string;
  /** The address in their link and code. */
  origin: string;
  /** `all` is every tab that the project's agents have opened or will open. */
  tabs: readonly Tab[] | "all";
}

const PARTINGS: Record<Parting, string> = {
  removed: "the owner has removed you",
  refused: "the owner did not let you in",
  unanswered: "the owner did not let you in in time",
  expired: "your visit's time is over",
  left: "you have left",
  stopped: "the owner has stopped tabwarden",
};

export function checkShareable({ role, project }: Omit<Terms, "tabs">, tab: Tab): void {
  const refuse = (why: string): never => {
    throw new Failure("bad_input", `${tab.id} ${why}. Nothing was shared.`);
  };
  if (tab.tenure === "read") refuse("is yours, and no agent has borrowed it");
  if (tab.task.isOwners && role === "drive")
    refuse("is one that you opened, where no policy applies, so a guest may watch it and not drive it");
  if (!tab.task.isOwners && tab.task.project !== project) refuse("belongs to another project than the invitation");
}

export class Guest {
  readonly role: GuestRole;
  readonly project: string;
  readonly origin: string;
  readonly seesAll: boolean;
  /** Aborted on removal, denial or expiry, with a `Failure` that says which. */
  readonly life = new Deadline();
  readonly joinedAt = new Date().toISOString();
  state: "waiting" | "admitted" | "gone" = "waiting";
  parting: Parting | undefined;
  /** What the owner wrote with their refusal. */
  note: string | undefined;
  /** The owner's request that admits them. */
  request: string | undefined;
  /** How many pages they have open. */
  pages = 0;
  /** By the tab and not its id, which the pool gives to the next holder. */
  readonly #shared: Set<Tab>;
  readonly #withdrawn = new WeakSet<Tab>();

  constructor(
    readonly parts: Parts,
    readonly id: string,
    readonly name: string,
    { role, project, origin, tabs }: Terms,
  ) {
    this.role = role;
    this.project = project;
    this.origin = origin;
    this.seesAll = tabs === "all";
    this.#shared = new Set(tabs === "all" ? [] : tabs);
  }

  sees(tab: Tab): boolean {
    return this.state === "admitted" && this.#isChosen(tab);
  }

  /** In the order of their ids, which is that of their opening. */
  sharedTabs(): Tab[] {
    return this.state === "admitted" ? this.chosenTabs() : [];
  }

  /** What they see once admitted. */
  chosenTabs(): Tab[] {
    const { tabs } = this.parts;
    return [...tabs.all(this.project), ...tabs.owners()]
      .filter((tab) => this.#isChosen(tab))
      .sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
  }

  share(...tabs: Tab[]): void {
    for (const tab of tabs) checkShareable(this, tab);
    for (const other of this.#shared) if (other.closed) this.#shared.delete(other);
    for (const tab of tabs) this.#shared.add(tab);
    this.parts.guests.changed.notify();
  }

  unshare(tab: Tab): void {
    this.#shared.delete(tab);
    this.#withdrawn.add(tab);
    this.parts.guests.changed.notify();
  }

  /** Call as a tab opens a popup. */
  notePopup(opener: Tab, popup: Tab): void {
    // It shows nothing that the guest's agent could not have opened in its own tab.
    if (opener.task.guest === this && !opener.takeover) this.share(popup);
    else if (this.#withdrawn.has(opener)) this.#withdrawn.add(popup);
  }

  /** The tab has a new holder, whom the owner did not have in mind when they chose it. */
  lapse(tab: Tab): void {
    if (this.#shared.delete(tab)) this.parts.guests.changed.notify();
  }

  /** A line in the audit log, under their name. */
  audit(tool: string, outcome: string, more: Partial<AuditEntry> = {}, options = { flush: false }): void {
    const entry = { agent: `guest ${this.name}`, task: this.id, tool, authority: `invitation (${this.role})`, outcome };
    this.parts.audit.append({ ...entry, ...more }, options);
  }

  end(parting: Parting, note?: string): void {
    if (this.state === "gone") return;
    this.state = "gone";
    this.parting = parting;
    this.note = note && clip(note, MAX_NOTE);
    this.#shared.clear();
    this.life.abort(
      new Failure("denied", `${PARTINGS[parting]}.${noteForGuest(note)} Ask the owner for a new invitation.`),
    );
    this.audit(`guest ${parting}`, "ok");
    this.parts.guests.changed.notify();
  }

  #isChosen(tab: Tab): boolean {
    if (tab.closed || this.parts.tabs.get(tab.id) !== tab) return false;
    if (this.#shared.has(tab)) return true;
    const { task, profile } = tab;
    const isProjects = !task.isOwners && task.project === this.project && profile !== OWN;
    return this.seesAll && isProjects && !this.#withdrawn.has(tab);
  }
}
