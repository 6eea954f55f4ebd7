// Tabs that the owner opens from the dashboard, as when they sign in on a server. Such a tab is taken over for its
// whole life, has no seat under any limit, and is in no agent's list.
import { Deadline, ignore } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { Redactor } from "../../policy/redact.js";
import { ProjectFiles } from "../../store/project-files.js";
import { ownersAddress } from "../live/steering.js";
import type { Parts } from "../parts.js";
import { Tab } from "../tabs/tab.js";
import { Takeover } from "../takeover/takeover.js";
import { Task } from "../tasks.js";

const MAX_TABS = 20;
const OPEN_MS = 60_000;

export class OwnTabs {
  #task: Task | undefined;

  constructor(readonly parts: Parts) {}

  /** Returns the tab's id. Its page may still be loading. */
  async open(profile: string, typed: string | undefined): Promise<string> {
    const url = typed?.trim() ? ownersAddress(typed) : undefined;
    this.parts.profileChoice.require(profile);
    const tab = this.add(profile);
    if (!tab)
      throw new Failure("queue_full", `you have ${MAX_TABS} tabs of your own. None was opened. Close one first.`);
    const deadline = new Deadline().abortAfter(OPEN_MS, () => new Failure("timeout", "the browser opened no tab."));
    try {
      const page = await tab.open(deadline);
      await new Takeover(tab, page).begin();
      if (url) page.session.send("Page.navigate", { url }).catch(ignore);
      return tab.id;
    } catch (error) {
      await this.parts.leases.close(tab, "close");
      throw error;
    } finally {
      deadline.dispose();
    }
  }

  /** Opens those that are not open already. */
  async reopen(profile: string, urls: readonly string[]): Promise<string[]> {
    if (urls.length === 0)
      throw new Failure("not_found", `the profile ${profile} has no last tabs. Nothing was opened.`);
    const ids: string[] = [];
    for (const url of urls) {
      const open = this.parts.tabs.owners().find((tab) => tab.profile === profile && tab.page?.url === url);
      ids.push(open?.id ?? (await this.open(profile, url)));
    }
    return ids;
  }

  /** A tab that has no page yet, unless there are too many. */
  add(profile: string): Tab | undefined {
    const { tabs } = this.parts;
    if (tabs.owners().length >= MAX_TABS) return undefined;
    const tab = new Tab(tabs.nextId(), this.#ownersTask(), profile, this.parts);
    tabs.add(tab);
    return tab;
  }

  #ownersTask(): Task {
    const { home, secrets } = this.parts;
    if (this.#task) return this.#task;
    const files = new ProjectFiles({ root: home.path, base: home.path, noFiles: "it is the owner's tab" }, home);
    this.#task = new Task("owner", files, () => this.parts.nextRequestId(), new Redactor(secrets.masked));
    this.#task.isOwners = true;
    return this.#task;
  }
}
