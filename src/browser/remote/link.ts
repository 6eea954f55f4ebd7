// One remote profile, across its connections: getting a browser, noticing its loss, and getting one again.
import { ignore, within } from "../../core/deadline.js";
import { Failure } from "../../core/errors.js";
import { dial } from "./dial.js";
import { Endpoint, reasonOf, type SocketAddress } from "./endpoint.js";
import { RemoteBrowser } from "./remote-browser.js";
import type { Ledger, RemoteSettings } from "./settings.js";
import { WebDriver } from "./webdriver.js";

/** A grid queues a new session until one of its nodes is free. */
const SESSION_MS = 100_000;
const MAX_KEEP_ALIVE_MS = 20_000;
const RETRY_MS = { first: 250, longest: 15_000 };
/** A connection that lasted this long was a success, and the next loss starts from the shortest wait. */
const STEADY_MS = 30_000;
const STOP_MS = 3000;

export interface LinkHost {
  ledger: Ledger;
  /** Where downloads arrive on this machine. */
  staging: string;
  changed(): void;
  /** Leads to `connect`, one attempt at a time. Gives nothing once the profile is no longer remote. */
  reconnect(): Promise<unknown>;
}

export class RemoteLink {
  readonly #stopped = new AbortController();
  #browser: RemoteBrowser | undefined;
  #driver: WebDriver | undefined;
  #connecting: Promise<unknown> = Promise.resolve();
  /** The connection broke while tabs were open, and what became of them is not known yet. */
  #isLost = false;
  #retryMs = RETRY_MS.first;
  #retry: NodeJS.Timeout | undefined;

  constructor(
    readonly profile: string,
    readonly host: LinkHost,
  ) {}

  get isUnknown(): boolean {
    return this.#isLost || Boolean(this.#browser?.running && this.#browser.isSilent);
  }

  async connect(settings: RemoteSettings): Promise<RemoteBrowser> {
    const connecting = this.#connect(settings);
    this.#connecting = connecting.catch(ignore);
    try {
      return await connecting;
    } catch (error) {
      throw this.#failure(reasonOf(error));
    }
  }

  async stop(): Promise<void> {
    clearTimeout(this.#retry);
    // A session that is given up half made could not be deleted.
    await within(this.#connecting, STOP_MS);
    this.#stopped.abort();
    await this.#browser?.stop();
    await this.#endSession(AbortSignal.timeout(STOP_MS)).catch(ignore);
  }

  async #connect(settings: RemoteSettings): Promise<RemoteBrowser> {
    const { timeout, webdriver } = settings;
    this.#driver = webdriver ? new WebDriver(settings) : undefined;
    await this.#endSession(this.#limit(timeout));
    try {
      const address = await this.#socketAddress(settings);
      return await dial(address, timeout, this.#limit(timeout), async (connection, product) => {
        const browser = await RemoteBrowser.attach(connection, product, settings.context, this.host);
        this.#watch(browser, timeout);
        return browser;
      });
    } catch (error) {
      await this.#endSession(this.#limit(timeout)).catch(ignore);
      throw error;
    }
  }

  async #socketAddress(settings: RemoteSettings): Promise<SocketAddress> {
    const driver = this.#driver;
    if (!driver) return new Endpoint(settings).socket(this.#limit(settings.timeout));
    const { id, granted } = await driver.createSession(this.#limit(Math.max(SESSION_MS, settings.timeout)));
    this.host.ledger.note({ session: id });
    return driver.socketOf(granted, this.#limit(settings.timeout));
  }

  async #endSession(signal: AbortSignal): Promise<void> {
    const { session } = this.host.ledger.read();
    if (!session || !this.#driver) return;
    await this.#driver.deleteSession(session, signal);
    this.host.ledger.note({ session: undefined });
  }

  #watch(browser: RemoteBrowser, timeout: number): void {
    const { session } = this.host.ledger.read();
    const since = performance.now();
    const keepAlive = setInterval(
      () => session && this.#driver?.keepAlive(session),
      Math.min(timeout, MAX_KEEP_ALIVE_MS),
    ).unref();
    this.#browser = browser;
    this.#setLost(false);
    void browser.connection.closed.then(() => {
      clearInterval(keepAlive);
      // With no tab to account for, the next call is soon enough: a service may charge for each connection.
      if (browser.connection.leaving || this.host.ledger.read().tabs.length === 0) return;
      if (performance.now() - since > STEADY_MS) this.#retryMs = RETRY_MS.first;
      this.#setLost(true);
      this.#retryLater();
    });
  }

  #setLost(isLost: boolean): void {
    clearTimeout(this.#retry);
    this.#isLost = isLost;
    this.host.changed();
  }

  #retryLater(): void {
    if (!this.#isLost || this.#stopped.signal.aborted) return;
    const retry = (): Promise<void> =>
      this.host.reconnect().then(
        (browser) => (browser instanceof RemoteBrowser ? undefined : this.#setLost(false)),
        () => this.#retryLater(),
      );
    clearTimeout(this.#retry);
    this.#retry = setTimeout(retry, this.#retryMs).unref();
    this.#retryMs = Math.min(this.#retryMs * 2, RETRY_MS.longest);
  }

  #limit(ms: number): AbortSignal {
    // Node may collect the signal of `AbortSignal.timeout` while only a combined one refers to it.
    const late = new AbortController();
    setTimeout(() => late.abort(), ms).unref();
    return AbortSignal.any([late.signal, this.#stopped.signal]);
  }

  #failure(reason: string): Failure {
    const { profile } = this;
    if (this.#isLost)
      return new Failure(
        "inventory_unknown",
        `the remote browser of the profile ${profile} was cut off and is still out of reach (${reason}), so what became of its tabs is unknown. Nothing was done. tabwarden keeps trying: call again shortly, or use another profile.`,
      );
    return new Failure(
      "network",
      `the remote browser of the profile ${profile} cannot be used (${reason}). Nothing was done. Try again, or use another profile; the owner can check profiles.${profile} in config.yaml with tabwarden doctor.`,
    );
  }
}
