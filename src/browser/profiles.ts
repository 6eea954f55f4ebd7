import { join } from "node:path";
import { ignore } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { Browser } from "./browser.js";
import type { DownloadSettings } from "./downloads.js";
import { type LaunchSettings, launch } from "./launch.js";

export interface ProfileSettings {
  folderOf(profile: string): string;
  launchSettings(): LaunchSettings;
  keepUnclaimedDownload: DownloadSettings["keepUnclaimed"];
}

/** The managed browsers, one a profile. Each starts when first needed, and again after it has died. */
export class Profiles {
  readonly #starting = new Map<string, Promise<Browser>>();
  readonly #started = new Map<string, Browser>();
  readonly #vacated = new Set<string>();

  constructor(readonly settings: ProfileSettings) {}

  running(): [profile: string, browser: Browser][] {
    return [...this.#started].filter(([, browser]) => browser.running);
  }

  browser(profile: string): Promise<Browser> {
    if (this.#vacated.has(profile)) {
      const message = `the owner is signing in to the profile ${profile}. Nothing was done. Try again once they are done.`;
      return Promise.reject(new Failure("paused", message));
    }
    const started = this.#started.get(profile);
    if (started?.running) return Promise.resolve(started);
    const starting = this.#starting.get(profile) ?? this.#start(profile).finally(() => this.#starting.delete(profile));
    this.#starting.set(profile, starting);
    return starting;
  }

  /** Stops a profile's browser, and starts none until `reoccupy`: a folder takes one browser at a time. */
  async vacate(profile: string): Promise<void> {
    this.#vacated.add(profile);
    await this.#starting.get(profile)?.catch(ignore);
    await this.#started.get(profile)?.process.stop();
  }

  reoccupy(profile: string): void {
    this.#vacated.delete(profile);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#starting.values()].map((starting) => starting.catch(ignore)));
    await Promise.all([...this.#started.values()].map(({ process }) => process.stop()));
  }

  async #start(profile: string): Promise<Browser> {
    await this.#started.get(profile)?.process.stop();
    const folder = this.settings.folderOf(profile);
    const process = await launch(folder, this.settings.launchSettings());
    try {
      const browser = await Browser.attach(process, {
        staging: join(folder, "Incoming"),
        keepUnclaimed: this.settings.keepUnclaimedDownload,
      });
      this.#started.set(profile, browser);
      return browser;
    } catch (error) {
      await process.stop();
      throw error;
    }
  }
}
