import { createRequire } from "node:module";
import { expect } from "vitest";

/** Watches tabs as the dashboard's page does: each frame is reported as shown. */
export function watch(viewer, size, ...tabs) {
  viewer.events.frame.length = 0;
  // A guest may have gone by the time that this arrives.
  viewer.onEvent = (event, data) => event === "frame" && viewer.ask("frame.shown", { tab: data.tab }).catch(() => {});
  return viewer.ask("frame.watch", { tabs: tabs.map((tab) => ({ tab, size })) });
}

export function click(x, y) {
  const at = { kind: "pointer", x, y, button: "left", clickCount: 1 };
  return [
    { ...at, type: "down", buttons: 1 },
    { ...at, type: "up" },
  ];
}

const KEY_CODES = { Backspace: 8, Tab: 9, Enter: 13, Shift: 16, ArrowLeft: 37, ArrowDown: 40 };

export function press(key, modifiers = 0) {
  const code = key.length === 1 ? `Key${key.toUpperCase()}` : key;
  const event = { kind: "key", key, code, keyCode: KEY_CODES[key] ?? key.toUpperCase().charCodeAt(0) % 256, modifiers };
  return [
    { ...event, type: "down" },
    { ...event, type: "up" },
  ];
}

export const typed = (text) => [...text].flatMap((key) => press(key));

/** Style for an element whose middle is at (100, 20 + top). */
export const at = (top) => `style="position:fixed;left:0;top:${top}px;width:200px;height:40px;border:0"`;

export const until = (read) => expect.poll(read, { interval: 25 });

const { jpegjs } = createRequire(import.meta.url)("playwright-core/lib/utilsBundle");

let decoded: { data: string; pixels: ReturnType<typeof jpegjs.decode> } | undefined;

/** Decoding is slow, and a poll looks at the same frame many times. */
export function pixelsOf({ data }) {
  if (decoded?.data !== data) decoded = { data, pixels: jpegjs.decode(Buffer.from(data, "base64")) };
  return decoded.pixels;
}

/** Which of red, green and blue are bright in the middle of a frame: "r", "gb", "rgb" for white. */
export function colourOf(frame) {
  if (!frame) return undefined;
  const { data, width, height } = pixelsOf(frame);
  const middle = (Math.floor(height / 2) * width + Math.floor(width / 2)) * 4;
  return [..."rgb"].filter((_, channel) => data[middle + channel] > 127).join("");
}
