// Relays a fixed list of calls and events between the browser and the daemon. It decides nothing.
import { messageOf } from "../core/errors.js";
import {
  CALLS,
  EVENTS,
  type FromExtension,
  HOST_NAME,
  RELAY_PROTOCOL,
  type RelayCall,
  type ToExtension,
  type WorkerCalls,
} from "../core/extension.js";
import { VERSION } from "../core/version.js";
import { noteHost, panelCalls, servePanels } from "./panel.js";
import { letGo, noteSession, setWill } from "./will.js";

/** An alarm is all that starts a stopped worker in an idle browser, or finds a host that was installed later. */
const RETRY_MINUTES = 4 / 60;

let port: chrome.runtime.Port | undefined;
/** The port on which a daemon has spoken. Until then the host only waits for one. */
let daemon: chrome.runtime.Port | undefined;
let connecting = false;
let session = "";

function product(): string {
  const { userAgent } = navigator;
  return /Edg\/[\d.]+/.exec(userAgent)?.[0] ?? /Chrome\/[\d.]+/.exec(userAgent)?.[0] ?? "Chromium";
}

function member<T>(path: string): [api: object, member: T] {
  const [name = "", key = ""] = path.split(".");
  const api: object = Reflect.get(chrome, name);
  return [api, Reflect.get(api, key)];
}

const ownCalls: WorkerCalls = {
  ...panelCalls,
  "relay.hello": () => ({ protocol: RELAY_PROTOCOL, version: VERSION, session, product: product() }),
  "relay.setWill": setWill,
};

function perform({ call, args }: RelayCall): unknown {
  if (Object.hasOwn(ownCalls, call)) return Reflect.apply(Reflect.get(ownCalls, call), undefined, args);
  if (!CALLS.some((name) => name === call)) throw new Error(`the extension does not relay ${call}`);
  const [api, method] = member<() => unknown>(call);
  return Reflect.apply(method, api, args);
}

function post(to: chrome.runtime.Port | undefined, message: FromExtension): void {
  try {
    if (to === port) to?.postMessage(message);
  } catch (error) {
    // It is too long, or the host has just gone.
    if ("result" in message) post(to, { id: message.id, error: messageOf(error) });
  }
}

async function answer(from: chrome.runtime.Port, call: RelayCall): Promise<void> {
  try {
    post(from, { id: call.id, result: await perform(call) });
  } catch (error) {
    post(from, { id: call.id, error: messageOf(error) });
  }
}

async function sessionId(): Promise<string> {
  const { id = crypto.randomUUID() } = await chrome.storage.session.get<{ id?: string }>("id");
  await chrome.storage.session.set({ id });
  return id;
}

async function connect(): Promise<void> {
  if (port || connecting) return;
  connecting = true;
  try {
    await letGo();
    session ||= await sessionId();
  } finally {
    connecting = false;
  }
  const opened = chrome.runtime.connectNative(HOST_NAME);
  let parts = "";
  port = opened;
  noteHost(opened);
  opened.onMessage.addListener((message: ToExtension) => {
    daemon = opened;
    if (!("part" in message)) return void answer(opened, message);
    parts += message.part;
    if (!message.last) return;
    void answer(opened, JSON.parse(parts) as RelayCall);
    parts = "";
  });
  opened.onDisconnect.addListener(() => {
    // Unread, it would be listed as an error of the extension.
    void chrome.runtime.lastError;
    const wasInUse = daemon === opened;
    port = daemon = undefined;
    if (wasInUse) void connect();
  });
}

for (const event of EVENTS) {
  const [, source] = member<chrome.events.Event<(...args: unknown[]) => void>>(event);
  source.addListener((...args) => post(daemon, { event, args }));
}
chrome.debugger.onEvent.addListener(noteSession);
servePanels(
  (event, ...args) => post(daemon, { event, args }),
  () => daemon !== undefined,
);
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
void chrome.alarms.create("connect", { periodInMinutes: RETRY_MINUTES });
void connect();
