// `chrome.debugger` as a DevTools transport. It has no session for the browser, so each tab's is announced from here.
import type { Message, Transport } from "../../cdp/transport.js";
import { ignore } from "../../core/deadline.js";
import type { Channel, Reply } from "./channel.js";
import { isRefusedForWarning, Warnings } from "./warnings.js";

const TRIES = 100;
const RETRY_MS = 30;
/** What commands are answered with once the browser has thrown the debugger out, ahead of the event that says why. */
const THROWN_OUT = /^(Detached while handling command|Debugger is not attached|Cannot access a chrome-extension:)/;

/** The extension's API wraps the protocol's error in JSON. */
function protocolMessage({ message }: Error): string {
  try {
    return String(JSON.parse(message).message);
  } catch {
    return message;
  }
}

/**
 * A popup is attached while it loads, and the browser refuses some commands for a moment between two documents. Those of
 * the screencast, and a stop, must not come late.
 */
function isBetweenDocuments(method: string, error: Error | undefined): boolean {
  return error?.message.includes("Not attached to an active page") === true && !/Screencast|stopLoading/i.test(method);
}

export class DebuggerTransport implements Transport {
  /** The id that we gave the session of each attached tab. */
  readonly #roots = new Map<number, string>();
  readonly #debuggees = new Map<string, chrome.debugger.DebuggerSession>();
  readonly #warnings = new Map<number, Warnings>();
  #deliver: (message: Message) => void = ignore;
  #close: () => void = ignore;
  #attachments = 0;

  constructor(
    readonly channel: Channel,
    readonly closeTarget: (targetId: string) => Promise<void>,
    /** Ends the tab's page. */
    readonly thrownOut: (tabId: number) => Promise<void>,
  ) {}

  listen(onMessage: (message: Message) => void, onClose: () => void): void {
    this.#deliver = onMessage;
    const stop = this.channel.on("debugger.onEvent", ({ tabId = -1, sessionId }, method, params) => {
      const root = this.#roots.get(tabId);
      if (!root || (!sessionId && this.#warnings.get(tabId)?.hides(method, params ?? {}))) return;
      const { sessionId: child = "" } = (params ?? {}) as { sessionId?: string };
      if (method === "Target.attachedToTarget") this.#debuggees.set(child, { tabId, sessionId: child });
      else if (method === "Target.detachedFromTarget") this.#debuggees.delete(child);
      onMessage({ sessionId: sessionId ?? root, method, params: params ?? {} });
    });
    this.#close = () => {
      stop();
      onClose();
    };
  }

  send(message: Message, triesLeft = TRIES): void {
    const { id, sessionId, method = "", params } = message;
    const reply = (error: Error | undefined, result?: unknown): void =>
      this.#deliver(error ? { id, error: { message: protocolMessage(error) } } : { id, result: result ?? {} });
    const debuggee = this.#debuggees.get(sessionId ?? "");
    if (debuggee) {
      const command = [debuggee, method, params ?? {}];
      const { tabId = -1 } = debuggee;
      const warnings = this.#warnings.get(tabId);
      const amended: Reply = (error, result) => reply(error, warnings?.amend(method, result) ?? result);
      this.channel.send("debugger.sendCommand", command, (error, result) => {
        if (triesLeft > 1 && isBetweenDocuments(method, error))
          return void setTimeout(() => this.send(message, triesLeft - 1), RETRY_MS);
        if (THROWN_OUT.test(error?.message ?? "") && this.#debuggees.has(sessionId ?? ""))
          return void this.thrownOut(tabId).then(() => reply(error));
        if (!warnings || !isRefusedForWarning(error)) return amended(error, result);
        void warnings.leave().then(() => this.channel.send("debugger.sendCommand", command, amended));
      });
    } else if (method === "Target.closeTarget") {
      this.closeTarget((params as { targetId: string }).targetId).then(() => reply(undefined), reply);
    } else {
      reply(new Error("an extension cannot do this"));
    }
  }

  close(): void {
    this.#close();
  }

  /** For a tab that the debugger is now attached to. Returns its session's id. */
  announce(tabId: number, mayNavigate: boolean): string {
    if (mayNavigate) this.#warnings.set(tabId, new Warnings(this.channel, tabId));
    const sessionId = `tab ${++this.#attachments}`;
    this.#roots.set(tabId, sessionId);
    this.#debuggees.set(sessionId, { tabId });
    this.#deliver({ method: "Target.attachedToTarget", params: { sessionId } });
    return sessionId;
  }

  forget(tabId: number): void {
    const sessionId = this.#roots.get(tabId);
    this.#roots.delete(tabId);
    this.#warnings.delete(tabId);
    for (const [id, debuggee] of this.#debuggees) if (debuggee.tabId === tabId) this.#debuggees.delete(id);
    if (sessionId) this.#deliver({ method: "Target.detachedFromTarget", params: { sessionId } });
  }
}
