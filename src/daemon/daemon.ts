import { Profiles } from "../browser/profiles.js";
import { VERSION } from "../core/version.js";
import { withoutPrivateParts } from "../policy/urls.js";
import { AuditLog } from "../store/audit.js";
import { LiveConfig } from "../store/config.js";
import { Counters } from "../store/counters.js";
import type { Home } from "../store/home.js";
import { openTabsFile } from "../store/open-tabs.js";
import { moveInto } from "../store/project-files.js";
import type { DaemonStatus } from "../wire/messages.js";
import { CallPath } from "./call-path.js";
import { checkProfile } from "./profile-names.js";
import { TabRegister } from "./tab-register.js";
import { Tasks } from "./tasks.js";

/** The composition root: one home's parts, wired together. */
export class Daemon {
  readonly tasks: Tasks;
  readonly calls: CallPath;
  stopping = false;
  readonly #config: LiveConfig;
  readonly #counters: Counters;
  readonly #profiles: Profiles;
  readonly #tabs: TabRegister;

  constructor(
    readonly home: Home,
    readonly exit: () => void,
  ) {
    this.#config = new LiveConfig(home);
    this.#counters = new Counters(home);
    this.#profiles = new Profiles({
      folderOf: (profile) => home.profile(profile),
      launchSettings: () => this.#config.get().browser,
      keepUnclaimedDownload: (path, name) => moveInto(home.folder("downloads"), name, path),
    });
    this.#tabs = new TabRegister(this.#profiles, this.#counters, this.#config, openTabsFile(home));
    this.tasks = new Tasks({
      nextRequestId: () => `r${this.#counters.next("request")}`,
      graceMs: () => this.#config.lastGood.task_grace,
      started: (task) => this.#tabs.inherit(task),
      ended: (task) => this.#tabs.closeAll(task),
    });
    this.calls = new CallPath(this.tasks, this.#tabs, this.#config, new AuditLog(home));
  }

  async launch(profile: string): Promise<void> {
    checkProfile(profile, this.#config.get());
    await this.#profiles.browser(profile);
  }

  status(): DaemonStatus {
    return {
      pid: process.pid,
      version: VERSION,
      browsers: this.#profiles.running().map(
        ([
          profile,
          {
            process: { pid, product, mode },
          },
        ]) => ({ profile, pid, product, mode }),
      ),
      tabs: this.#tabs.all().map(({ id, task, profile, url }) => ({
        id,
        agent: task.agent,
        project: task.project,
        profile,
        url: task.redactor.apply(withoutPrivateParts(url)),
      })),
    };
  }

  async stop(): Promise<void> {
    if (this.stopping) return;
    this.stopping = true;
    // Each step runs though another fails, as all that write do once the home has been deleted.
    for (const step of [() => this.#tabs.shutDown(), () => this.#profiles.stop(), () => this.#counters.close()]) {
      await Promise.resolve().then(step).catch(console.error);
    }
    this.exit();
  }
}
