// What the page asks permission for. A managed browser denies it without a word to the protocol.
import type { PromptHandling } from "../protocol.js";
import { intercept } from "./intercept.js";

declare const PROMPTS: PromptHandling;

/** A lent page is the owner's again this soon after an agent's last look, even if no farewell reaches it. */
const LAPSES_AFTER_MS = 10_000;

const prompts = new Set<string>();
const now = performance.now.bind(performance);
let askedAt = now();

function isOwners(): boolean {
  return PROMPTS === "deny at work" && now() - askedAt > LAPSES_AFTER_MS;
}

function watch(
  owner: object | undefined,
  name: string,
  describe: string | ((options: MediaStreamConstraints) => string),
  deny: (args: unknown[]) => unknown,
): void {
  intercept(owner, name, (call, args) => {
    if (isOwners()) return call(args);
    prompts.add(typeof describe === "string" ? describe : describe(Object(args[0])));
    return PROMPTS === "leave" ? call(args) : deny(args);
  });
}

function refuse(): Promise<never> {
  return Promise.reject(new DOMException("Permission denied", "NotAllowedError"));
}

function callLater(callback: unknown, value: unknown): void {
  if (typeof callback === "function") setTimeout(callback, 0, value);
}

function refuseLocation([, onError]: unknown[]): number {
  callLater(onError, { code: 1, PERMISSION_DENIED: 1, message: "User denied Geolocation" });
  return 0;
}

watch(
  window.MediaDevices?.prototype,
  "getUserMedia",
  ({ video, audio }) => (video && audio ? "camera and microphone" : video ? "camera" : "microphone"),
  refuse,
);
watch(window.Geolocation?.prototype, "getCurrentPosition", "location", refuseLocation);
watch(window.Geolocation?.prototype, "watchPosition", "location", refuseLocation);
watch(window.Notification, "requestPermission", "notifications", ([callback]) => {
  callLater(callback, "denied");
  return Promise.resolve("denied");
});
for (const name of ["read", "readText"]) watch(window.Clipboard?.prototype, name, "clipboard", refuse);

// Printing and screen capture open windows of the browser's own, which would block the tab with nobody to close them.
intercept(window, "print", (call, args) => (isOwners() ? call(args) : void prompts.add("printing")));
intercept(window.MediaDevices?.prototype, "getDisplayMedia", (call, args) => {
  if (isOwners()) return call(args);
  prompts.add("screen capture");
  return refuse();
});

export function takePrompts(): string[] {
  askedAt = now();
  const taken = [...prompts];
  prompts.clear();
  return taken;
}
