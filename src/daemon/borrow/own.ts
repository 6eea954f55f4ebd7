// The owner's browser, as borrowing asks it things.
import type { Channel } from "../../browser/own/channel.js";
import type { OwnBrowser } from "../../browser/own/own-browser.js";
import { OWN } from "../../browser/profiles.js";
import { ignore, LATE, within } from "../../core/deadline.js";
import { Failure, messageOf } from "../../core/errors.js";
import type { CallArguments, CallName, CallResult } from "../../core/extension.js";
import type { Parts } from "../parts.js";
import type { Tasks } from "../tasks.js";

const ANSWER_MS = 8000;
/** A worker that has stopped is back within this. */
export const RECONNECT_MS = 6000;

export type BrowserTab = chrome.tabs.Tab & { id: number };

export async function answered<T>(work: Promise<T>): Promise<T> {
  const result = await within(work, ANSWER_MS);
  if (result !== LATE) return result;
  throw new Failure("unresponsive", "the owner's browser does not answer. Try again shortly.");
}

/** One connection. A tab's number means another tab after a restart, so nothing is sent over a later one. */
export class Own {
  readonly run: string;

  constructor(
    readonly browser: OwnBrowser,
    readonly tasks: Tasks,
  ) {
    this.run = browser.channel.greeting?.session ?? "";
  }

  static of({ profiles: { own }, tasks }: Parts): Own | undefined {
    return own && new Own(own, tasks);
  }

  /** Gives an extension that is set up some time to connect. */
  static async within(parts: Parts, ms = RECONNECT_MS): Promise<Own | undefined> {
    if (!parts.profiles.own && ms > 0) await within(parts.profiles.browser(OWN).catch(ignore), ms);
    return Own.of(parts);
  }

  get channel(): Channel {
    if (this.browser.running) return this.browser.channel;
    throw new Failure("crash", "the link to the owner's browser was lost. Try again once it is open.");
  }

  async call<Name extends CallName>(name: Name, ...args: CallArguments<Name>): Promise<CallResult<Name>> {
    return answered(this.channel.call(name, ...args));
  }

  async tabs(): Promise<BrowserTab[]> {
    return (await this.call("tabs.query", {})).filter((tab): tab is BrowserTab => tab.id !== undefined);
  }

  async tab(id: number): Promise<BrowserTab | undefined> {
    const tab = await this.call("tabs.get", id).catch((error: unknown) => {
      if (!/No tab with id/i.test(messageOf(error))) throw error;
    });
    return tab ? { ...tab, id } : undefined;
  }

  /** The debugger's name for a tab, which no other run of the browser gives. */
  async targetOf(id: number): Promise<string | undefined> {
    return (await this.call("debugger.getTargets")).find(({ tabId }) => tabId === id)?.id;
  }

  isAgentWindow(id: number): boolean {
    return this.browser.windows.taskOf(id) !== undefined;
  }

  /** No agent opened it, and it is in no running task's window. */
  isOwners({ id, windowId }: BrowserTab): boolean {
    const task = this.browser.windows.taskOf(windowId);
    return !this.browser.isAgents(id) && !(task && this.tasks.all().some((one) => one.id === task));
  }
}
