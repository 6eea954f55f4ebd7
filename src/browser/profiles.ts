import { join } from "node:path";
import { ignore, Signal } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import type { Browser } from "./browser.js";
import type { DownloadSettings } from "./downloads.js";
import { type LaunchSettings, launch } from "./launch.js";
import { ManagedBrowser } from "./managed.js";
import { Channel } from "./own/channel.js";
import { OwnBrowser } from "./own/own-browser.js";
import type { RemoteLink } from "./remote/link.js";
import type { Ledger, RemoteSettings } from "./remote/settings.js";

/** The profile that stands for the owner's everyday browser. */
export const OWN = "own";
/** A stopped worker is started again within 4 s. */
const EXTENSION_MS = 8000;

export interface ProfileSettings {
  folderOf(profile: string): string;
  isExtensionSetUp(): boolean;
  launchSettings(): LaunchSettings;
  keepUnclaimedDownload: DownloadSettings["keepUnclaimed"];
  /** Nothing, for a profile that is not remote. */
  remoteSettings(profile: string): RemoteSettings | undefined;
  ledgerOf(profile: string): Ledger;
  /** A remote profile's inventory has become unknown, or known. */
  remoteChanged(): void;
}

/** The browsers, one a profile. A managed one starts when first needed, and again after it has died. */
export class Profiles {
  readonly extension = new Channel();
  readonly #connected = new Signal();
  readonly #starting = new Map<string, Promise<Browser>>();
  readonly #started = new Map<string, Browser>();
  readonly #links = new Map<string, RemoteLink>();
  readonly #vacated = new Set<string>();
  #stopping = false;

  constructor(readonly settings: ProfileSettings) {
    this.extension.on("connected", (greeting) => {
      this.#started.set(OWN, new OwnBrowser(this.extension, greeting));
      this.#connected.notify();
    });
  }

  /** The owner's browser, while its extension is connected. */
  get own(): OwnBrowser | undefined {
    const browser = this.#started.get(OWN);
    return browser instanceof OwnBrowser && browser.running ? browser : undefined;
  }

  running(): [profile: string, browser: Browser][] {
    return [...this.#started].filter(([, browser]) => browser.running);
  }

  /** The remote profiles of which it is not known what tabs they have. */
  unknown(): string[] {
    return [...this.#links].filter(([, link]) => link.isUnknown).map(([profile]) => profile);
  }

  /** For a profile whose inventory is unknown: tries its browser now, and throws while that is out of reach. */
  async regain(profile: string): Promise<void> {
    if (this.#links.get(profile)?.isUnknown) await this.browser(profile);
  }

  browser(profile: typeof OWN): Promise<OwnBrowser>;
  browser(profile: string): Promise<Browser>;
  browser(profile: string): Promise<Browser> {
    if (profile === OWN) return this.#awaitOwn();
    // Closing tabs lets the queue move on. The daemon's exit ends this wait, and the next daemon has the request.
    if (this.#stopping) return new Promise(ignore);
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
    await this.#started.get(profile)?.stop();
  }

  reoccupy(profile: string): void {
    this.#vacated.delete(profile);
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await Promise.all([...this.#links.values()].map((link) => link.stop()));
    await Promise.all([...this.#starting.values()].map((starting) => starting.catch(ignore)));
    await Promise.all([...this.#started.values()].map((browser) => browser.stop()));
  }

  async #awaitOwn(): Promise<OwnBrowser> {
    if (!this.own && this.settings.isExtensionSetUp())
      await this.#connected.until(() => Boolean(this.own ?? this.extension.mismatched), EXTENSION_MS);
    if (this.own) return this.own;
    const { mismatched } = this.extension;
    throw new Failure(
      "unsupported",
      mismatched
        ? `the extension in the owner's browser (${mismatched.version}) does not match this daemon. Nothing was done. The owner can run tabwarden stop and tabwarden setup extension, then reload it at chrome://extensions.`
        : "the owner's browser is not connected. Nothing was done. The owner has to open it, with the extension that tabwarden setup extension installs; or use another profile.",
    );
  }

  async #start(profile: string): Promise<Browser> {
    await this.#started.get(profile)?.stop();
    const remote = this.settings.remoteSettings(profile);
    const browser = await (remote ? this.#connect(profile, remote) : this.#launch(profile));
    this.#started.set(profile, browser);
    return browser;
  }

  async #connect(profile: string, remote: RemoteSettings): Promise<Browser> {
    const { settings } = this;
    const { RemoteLink } = await import("./remote/link.js");
    const link =
      this.#links.get(profile) ??
      new RemoteLink(profile, {
        ledger: settings.ledgerOf(profile),
        staging: join(settings.folderOf(profile), "Incoming"),
        changed: settings.remoteChanged,
        reconnect: async () => settings.remoteSettings(profile) && this.browser(profile),
      });
    this.#links.set(profile, link);
    return link.connect(remote);
  }

  async #launch(profile: string): Promise<Browser> {
    const folder = this.settings.folderOf(profile);
    const process = await launch(folder, this.settings.launchSettings());
    try {
      return await ManagedBrowser.attach(process, {
        staging: join(folder, "Incoming"),
        keepUnclaimed: this.settings.keepUnclaimedDownload,
      });
    } catch (error) {
      await process.stop();
      throw error;
    }
  }
}
