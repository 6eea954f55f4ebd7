// What a page may ask of the daemon, on behalf of the task that holds its tab.

import type { Deadline } from "../../core/deadline.js";
import type { BarText, OwnerInput } from "../../injected/protocol.js";
import type { PageEnd } from "../../page/ending.js";
import type { Attempt, Ruling } from "../../page/gate.js";
import type { Person } from "../../page/give-way.js";
import type { PageHost } from "../../page/host.js";
import type { Download, Page } from "../../page/page.js";
import type { Use } from "../../page/permits.js";
import type { Place } from "../../page/placeholders.js";
import { moveInto } from "../../store/project-files.js";
import { auditCommand } from "../audit.js";
import type { Parts } from "../parts.js";
import { permitAcceptance, showsSensitiveSite, weigh } from "../policy/deeds.js";
import { TabSites } from "../policy/tab-sites.js";
import { ToolRules } from "../policy/tool-rules.js";
import { credentialsFor, expandTyped } from "../typed-values.js";
import { barOf } from "./bar.js";
import type { Tab } from "./tab.js";

export class TabHost implements PageHost {
  readonly sites: TabSites;

  constructor(
    readonly tab: Tab,
    readonly parts: Parts,
  ) {
    this.sites = new TabSites(tab, parts);
  }

  get taskId(): string {
    return this.tab.task.id;
  }

  get isOnlyRead(): boolean {
    return this.tab.tenure === "read";
  }

  issueRef(): number {
    return this.parts.tabs.issueRef(this.tab);
  }

  notePassword(value: string, typed: boolean): void {
    this.tab.task.redactor.add(value, typed);
  }

  noteTyped(text: string, label: string): void {
    this.tab.task.privateValues.noteTyped(text, label);
  }

  revisePassword(earlier: string | undefined, value: string): boolean {
    return this.tab.task.redactor.revise(earlier, value);
  }

  get redactor(): PageHost["redactor"] {
    return this.tab.task.redactor;
  }

  expand(text: string, place: Place): ReturnType<PageHost["expand"]> {
    return expandTyped(this.parts, this.tab, text, place);
  }

  credentials(place: Place): ReturnType<PageHost["credentials"]> {
    return credentialsFor(this.parts, this.tab, place);
  }

  beforeInput(): void {
    this.parts.pause.check(this.tab.task, this.tab.call);
  }

  get showsSensitiveSite(): boolean {
    return showsSensitiveSite(this.parts, this.tab);
  }

  weigh(attempt: Attempt): Ruling | undefined {
    return weigh(this.parts, this.tab, attempt);
  }

  async permitAcceptance(dialog: NonNullable<Page["dialog"]>, use: Use, deadline: Deadline): Promise<void> {
    // An alert has one answer, so accepting it decides nothing.
    if (dialog.type === "alert") return;
    const { parts, tab } = this;
    const rules = new ToolRules(parts, tab, tab.call);
    rules.unlessDenied(use);
    await permitAcceptance(parts, tab, dialog, use, deadline, () => rules.obtain(use, deadline));
  }

  get isOwners(): boolean {
    return this.tab.takeover !== undefined;
  }

  ownerInput(input: OwnerInput): void {
    this.tab.takeover?.hear(input);
  }

  get person(): Person {
    return this.tab.presence;
  }

  get bar(): BarText | null {
    return barOf(this.tab);
  }

  pauseAgent(): void {
    const { parts, tab } = this;
    const { id: task, agent, project } = tab.task;
    if (!this.bar?.pausable) return;
    try {
      parts.pause.beginFor({ task, agent, project });
      auditCommand(parts, { name: "pause", input: { tab: tab.id, name: agent } }, "anyone", "ok");
    } catch (error) {
      console.error(error);
    }
    parts.dashboard.refresh();
  }

  get slot(): Promise<void> | undefined {
    return this.tab.slot;
  }

  get heldNotice(): string | undefined {
    return this.parts.queue.popupNotice(this.tab);
  }

  adoptPopup(open: (host: PageHost) => Page): string | undefined {
    const { tab, parts } = this;
    const popup = tab.task.isOwners ? parts.ownTabs.add(tab.profile) : parts.queue.adoptPopup(tab);
    if (popup) popup.host.sites.opener = this.sites;
    if (popup) this.tab.takeover?.include(popup);
    if (popup) popup.page = open(popup.host);
    return popup?.id;
  }

  keepDownload(temporaryPath: string, suggestedName: string): Promise<string> {
    if (this.isOwners) return moveInto(this.parts.home.folder("downloads"), suggestedName, temporaryPath);
    const { files, redactor } = this.tab.task;
    return files.keepDownload(temporaryPath, redactor.apply(suggestedName));
  }

  retries(): number {
    return this.parts.config.lastGood.retries;
  }

  downloadChanged(download: Download): void {
    if (download.state === "running") {
      this.tab.guard("download", true);
      this.parts.checkpoints.save(this.tab, "download");
    }
    this.parts.troubles.downloadChanged(this.tab, download);
  }

  navigated(): void {
    if (this.isOnlyRead) return;
    this.parts.memory.mentionPlaybooks(this.tab);
    // Writing the address down can wait until the call's answer is on its way.
    void this.tab.lane.drained.then(() => this.parts.savedTabs.saveSoon());
  }

  ended(page: Page, how: PageEnd): void {
    if (!this.tab.task.isOwners) this.parts.troubles.ended(this.tab, page, how);
    this.tab.ended(page, how);
  }
}
