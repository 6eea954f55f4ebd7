// What the extension and the daemon say to each other, in the frames of native messaging.
/// <reference types="chrome" />

/** It follows from the key in the extension's manifest. */
export const EXTENSION_ID = "mnlngikbekbffeheppfhnhoghkimjbfh";
export const HOST_NAME = "dev.tabwarden.relay";
/** Raised when a message changes so that an older peer would misread it. `relay.hello` never changes. */
export const RELAY_PROTOCOL = 1;

/** All that the daemon can have the extension do. */
export const CALLS = [
  "action.setBadgeBackgroundColor",
  "action.setBadgeText",
  "action.setTitle",
  "debugger.attach",
  "debugger.detach",
  "debugger.getTargets",
  "debugger.sendCommand",
  "declarativeNetRequest.updateSessionRules",
  "downloads.cancel",
  "downloads.erase",
  "downloads.search",
  "tabGroups.query",
  "tabGroups.update",
  "tabs.create",
  "tabs.get",
  "tabs.group",
  "tabs.move",
  "tabs.query",
  "tabs.reload",
  "tabs.remove",
  "tabs.ungroup",
  "tabs.update",
  "windows.create",
  "windows.get",
  "windows.getAll",
  "windows.update",
] as const;

export const EVENTS = [
  "debugger.onDetach",
  "debugger.onEvent",
  "downloads.onChanged",
  "downloads.onCreated",
  "tabs.onActivated",
  "tabs.onAttached",
  "tabs.onCreated",
  "tabs.onRemoved",
  "tabs.onReplaced",
  "webNavigation.onCommitted",
  "webNavigation.onCreatedNavigationTarget",
  "webNavigation.onErrorOccurred",
  "windows.onFocusChanged",
  "windows.onRemoved",
] as const;

export interface Greeting {
  protocol: number;
  version: string;
  /** The same after the worker restarts, and new after the browser does, as the ids of tabs and windows are. */
  session: string;
  product: string;
}

/** What the worker does by itself once it has lost the daemon. */
export interface Will {
  /** The tabs that agents opened. */
  close: number[];
  /** Sent to each tab before the debugger leaves it. */
  farewell: { method: string; params: Record<string, unknown> };
}

export const PANEL_PAGE = "panel.html";
/** What the side panel signs with its challenge, where the dashboard's page signs its port. */
export const PANEL_AUDIENCE = "panel";

/** Why a side panel has no daemon to talk to. */
export type Trouble = "no host" | "broken host" | "no daemon" | "no answer" | "agent's tab" | "too many";
export type ToPanel = { text: string } | { trouble: Trouble };

/** What the worker tells of the side panel's pages. A page has a tab only if it was opened as one. */
export interface PanelEvents {
  "panel.opened": [page: number, tabId: number | null];
  "panel.said": [page: number, text: string];
  "panel.closed": [page: number];
}

/** The calls that the worker answers itself. */
export interface WorkerCalls {
  "panel.send"(page: number, text: string): void;
  "panel.close"(page: number, trouble?: Trouble): void;
  "relay.hello"(): Greeting;
  "relay.setWill"(will: Will): Promise<void>;
}

type Member<Path> = Path extends `${infer Api extends keyof typeof chrome}.${infer Name}`
  ? (typeof chrome)[Api][Name & keyof (typeof chrome)[Api]]
  : never;

/** Of a function's overloads, those that return a promise. */
type Promised<F> = F extends {
  (...args: infer A1): infer R1;
  (...args: infer A2): infer R2;
  (...args: infer A3): infer R3;
  (...args: infer A4): infer R4;
  (...args: infer A5): infer R5;
  (...args: infer A6): infer R6;
  (...args: infer A7): infer R7;
  (...args: infer A8): infer R8;
}
  ? Extract<
      [A1, R1] | [A2, R2] | [A3, R3] | [A4, R4] | [A5, R5] | [A6, R6] | [A7, R7] | [A8, R8],
      [unknown, Promise<unknown>]
    >
  : never;

type Signatures = { [Name in (typeof CALLS)[number]]: Promised<Member<Name>> } & {
  [Name in keyof WorkerCalls]: [Parameters<WorkerCalls[Name]>, ReturnType<WorkerCalls[Name]>];
};

export type CallName = keyof Signatures;
export type CallArguments<Name extends CallName> = Extract<Signatures[Name][0], unknown[]>;
export type CallResult<Name extends CallName> = Awaited<Signatures[Name][1]>;

export type EventName = (typeof EVENTS)[number];
export type EventArguments<Name extends EventName> =
  Member<Name> extends { hasListener(listener: (...args: infer Arguments) => void): boolean } ? Arguments : never;

export interface RelayCall {
  id: number;
  call: string;
  args: unknown[];
}

/** The browser takes no message over 1 MB, so a longer call comes as parts of its JSON. */
export type ToExtension = RelayCall | { part: string; last: boolean };

export type FromExtension = { id: number; result?: unknown; error?: string } | { event: string; args: unknown[] };
