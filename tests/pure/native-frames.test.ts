import { expect, test } from "vitest";
import { framesOf, splitFrames } from "../../src/browser/own/frames.ts";

test.each(["", "x"])("a long call comes in well-formed parts under the browser's limit (shifted by %j)", (shift) => {
  const call = { id: 1, call: "debugger.sendCommand", args: [shift + "😀".repeat(400_000) + "€".repeat(400_000)] };
  const frames = framesOf(call);
  expect(Math.max(...frames.map(({ length }) => length))).toBeLessThan(1024 * 1024);
  const parts = [];
  const split = splitFrames((json) => parts.push(JSON.parse(json)));
  const bytes = Buffer.concat(frames);
  for (let at = 0; at < bytes.length; at += 65_537) split(bytes.subarray(at, at + 65_537));
  expect(parts.every(({ part }) => part.isWellFormed())).toBe(true);
  expect(parts.findIndex(({ last }) => last)).toBe(parts.length - 1);
  expect(parts.map(({ part }) => part).join("") === JSON.stringify(call)).toBe(true);
});

test("a length that no browser sends is refused", () => {
  expect(() => splitFrames(() => {})(Buffer.from([255, 255, 255, 255]))).toThrow("too long");
});
