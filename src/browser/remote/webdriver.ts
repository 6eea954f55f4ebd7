// A WebDriver session, which only serves to have a grid start a browser and name its DevTools socket.
import { ignore } from "../../core/deadline.js";
import { drivenSwitches } from "../switches.js";
import { Endpoint, isLoopback, refusal, type SocketAddress, Unreachable } from "./endpoint.js";
import type { RemoteSettings } from "./settings.js";

const CHROME = "goog:chromeOptions";

type Fields = Record<string, unknown>;

const fieldsOf = (value: unknown): Fields => Object(value);

export class WebDriver {
  readonly endpoint: Endpoint;

  constructor(readonly settings: RemoteSettings) {
    this.endpoint = new Endpoint(settings);
  }

  async createSession(signal: AbortSignal): Promise<{ id: string; granted: Fields }> {
    const capabilities = { alwaysMatch: this.#capabilities() };
    const { status, body } = await this.endpoint.request("POST", "/session", signal, { capabilities });
    const { sessionId, capabilities: granted, message } = fieldsOf(body.value);
    if (status === 200 && typeof sessionId === "string") return { id: sessionId, granted: fieldsOf(granted) };
    if (message) throw new Unreachable(`it started no browser, and said: ${this.endpoint.screen(message)}`);
    throw status === 200 ? new Unreachable("it did not answer as a WebDriver does") : refusal(status);
  }

  async socketOf(granted: Fields, signal: AbortSignal): Promise<SocketAddress> {
    if (granted["se:cdp"]) return this.endpoint.follow(granted["se:cdp"]);
    const port = /:(\d+)$/.exec(String(fieldsOf(granted[CHROME]).debuggerAddress))?.[1];
    if (!port) throw new Unreachable("its session has no se:cdp or debuggerAddress, so its browser is no Chromium");
    // The driver says `localhost`, and means its own machine.
    const cdp = `http://${this.endpoint.url.hostname}:${port}`;
    return new Endpoint({ ...this.settings, cdp, headers: {} }).socket(signal);
  }

  /** A grid ends a session that sends no commands. This one touches no page. */
  keepAlive(id: string): void {
    const signal = AbortSignal.timeout(this.settings.timeout);
    this.endpoint.request("GET", `/session/${encodeURIComponent(id)}/timeouts`, signal).catch(ignore);
  }

  /** Throws if the grid cannot be reached. One that has forgotten the session has ended it too. */
  async deleteSession(id: string, signal: AbortSignal): Promise<void> {
    const { status } = await this.endpoint.request("DELETE", `/session/${encodeURIComponent(id)}`, signal);
    if (status > 501) throw refusal(status);
  }

  #capabilities(): Fields {
    const { capabilities = {}, headless } = this.settings;
    const { args = [], ...options } = fieldsOf(capabilities[CHROME]);
    // Chromium's sandbox cannot run as root, and a driver on this machine is taken to run as we do.
    const asRoot = isLoopback(this.endpoint.url) && process.getuid?.() === 0 ? ["--no-sandbox"] : [];
    return {
      browserName: "chrome",
      // Dialogs are the agent's to answer.
      unhandledPromptBehavior: "ignore",
      ...capabilities,
      [CHROME]: {
        excludeSwitches: ["disable-popup-blocking"],
        ...options,
        args: drivenSwitches(headless ? "headless" : "window", [...asRoot, ...[args].flat().map(String)]),
      },
    };
  }
}
