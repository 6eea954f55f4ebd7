import { existsSync } from "node:fs";
import { VERSION } from "../core/version.js";
import type { Home } from "../store/home.js";
import type { DaemonStatus } from "../wire/messages.js";
import { unresolvedViews } from "./borrow/by-owner.js";
import { Parts } from "./parts.js";
import { checkUsable } from "./profiles/names.js";
import { safeUrl } from "./tabs/checkpoints.js";

/** One home's daemon: its start, its status and its end. */
export class Daemon {
  readonly parts: Parts;
  stopping = false;

  constructor(
    home: Home,
    readonly exit: () => void,
  ) {
    this.parts = new Parts(home);
  }

  /** Only a home that holds no logins yet takes its key from whoever starts it. */
  async launch(profile: string, key: string | undefined): Promise<{ hasKey: boolean; note?: string | undefined }> {
    const { home, config, ownerKey, profiles, profileChoice } = this.parts;
    checkUsable(profile, config.get());
    profileChoice.refuseVisit(profile);
    const note = profileChoice.doubt(profile);
    if (key && !ownerKey.isSet && !existsSync(home.folder("profiles"))) {
      await ownerKey.set(key);
      this.parts.dashboard.signOutAll();
    }
    await profiles.browser(profile);
    return { hasKey: ownerKey.isSet, note };
  }

  status(): DaemonStatus {
    const { port, pages } = this.parts.dashboard;
    const { greeting, mismatched } = this.parts.profiles.extension;
    const extension = greeting ?? mismatched;
    return {
      extension: extension && { version: extension.version, product: extension.product, usable: !mismatched },
      dashboard: port === undefined ? undefined : { port, viewers: pages },
      serving: this.parts.serving.status,
      sharedPorts: this.parts.sharedPorts.status,
      guests: this.parts.guests.all().length,
      pid: process.pid,
      unresolved: unresolvedViews(this.parts),
      version: VERSION,
      paused: this.parts.pause.isOn,
      pausedAgents: this.parts.pause.agents.list.map(({ agent, project }) => ({ agent, project })),
      browsers: this.parts.profiles.running().map(([profile, browser]) => {
        const { pid, product, mode, remote } = browser.facts;
        return { profile, pid, product, mode, remote, tabsCreated: browser.tabsCreated };
      }),
      unreachable: this.parts.profiles.unknown(),
      tabs: this.parts.tabs
        .all()
        .filter(({ free }) => !free)
        .map((tab) => ({
          id: tab.id,
          agent: tab.task.agent,
          project: tab.task.project,
          profile: tab.profile,
          url: safeUrl(tab),
          ...(tab.has("borrowed") && { borrowed: true }),
        })),
    };
  }

  async stop(): Promise<void> {
    if (this.stopping) return;
    this.stopping = true;
    // Each step runs though another fails, as all that write do once the home has been deleted.
    for (const step of [
      () => this.parts.savedTabs.shutDown(),
      () => this.parts.lastTabs.note(),
      () => this.parts.serving.shutDown(),
      () => this.parts.sharedPorts.shutDown(),
      () => this.parts.loans.shutDown(),
      () => this.parts.login.close(),
      () => this.parts.profiles.stop(),
      () => this.parts.timeline.flush(),
      () => this.parts.counters.close(),
    ]) {
      await Promise.resolve().then(step).catch(console.error);
    }
    this.exit();
  }
}
