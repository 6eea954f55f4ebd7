import fc from "fast-check";
import { expect, test } from "vitest";
import { AnswerWatch } from "../../src/flows/answer-watch.ts";
import { holds } from "../support/property.ts";

test("an answer is complete only once it has had the same text, and no sign of streaming, for two seconds", () => {
  const look = fc.record({ text: fc.constantFrom("", "a", "ab"), streaming: fc.boolean(), afterMs: fc.nat(3000) });
  holds(fc.array(look, { maxLength: 30, size: "max" }), (looks) => {
    const watch = new AnswerWatch(0);
    const seen = [];
    for (const one of looks) {
      const at = (seen.at(-1)?.at ?? 0) + one.afterMs;
      seen.push({ ...one, at });
      if (watch.see(one, at) !== "complete") continue;
      expect(one.text).not.toBe("");
      for (const recent of seen.filter((other) => other.at > at - 2000))
        expect(recent).toMatchObject({ text: one.text, streaming: false });
    }
  });
});

test("a page that neither answers nor streams is given up, and one that streams is not", () => {
  expect(new AnswerWatch(0).see({ text: "", streaming: false }, 200_000)).toBe("silent");
  expect(new AnswerWatch(0).see({ text: "", streaming: true }, 200_000)).toBe("waiting");
});

test.each([
  ["Half", "open", "streaming"],
  ["Half", "cut", "broken"],
  ["", "failed", "broken"],
  ["Whole", "failed", "complete"],
])("%j, still for ten seconds with its request %s, is %s", (text, line, progress) => {
  const watch = new AnswerWatch(0);
  watch.see({ text, streaming: false, line }, 0);
  expect(watch.see({ text, streaming: false, line }, 10_000)).toBe(progress);
});
