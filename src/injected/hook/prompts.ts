// What the page asks permission for. The browser denies it without a word to the protocol.
import { intercept } from "./intercept.js";

const prompts = new Set<string>();

function watch(
  owner: object | undefined,
  name: string,
  describe: string | ((options: MediaStreamConstraints) => string),
): void {
  intercept(owner, name, (call, args) => {
    prompts.add(typeof describe === "string" ? describe : describe(Object(args[0])));
    return call(args);
  });
}

watch(window.MediaDevices?.prototype, "getUserMedia", ({ video, audio }) =>
  video && audio ? "camera and microphone" : video ? "camera" : "microphone",
);
watch(window.Geolocation?.prototype, "getCurrentPosition", "location");
watch(window.Geolocation?.prototype, "watchPosition", "location");
watch(window.Notification, "requestPermission", "notifications");
watch(window.Clipboard?.prototype, "readText", "clipboard");

// Printing and screen capture open windows of the browser's own, which would block the tab with nobody to close them.
intercept(window, "print", () => void prompts.add("printing"));
intercept(window.MediaDevices?.prototype, "getDisplayMedia", () => {
  prompts.add("screen capture");
  return Promise.reject(new DOMException("Permission denied", "NotAllowedError"));
});

export function takePrompts(): string[] {
  const taken = [...prompts];
  prompts.clear();
  return taken;
}
