import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Deadline } from "../../src/core/deadline.ts";
import { HeldAsk } from "../../src/daemon/policy/held-ask.ts";
import { Overtaken } from "../../src/page/site-guard.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test("a question outlasts a page's retries of its navigation, and lapses when they stop", () => {
  const ask = new HeldAsk("ask https://a.test", []);
  for (let retry = 0; retry < 10; retry++) {
    const request = new Deadline();
    ask.follow(request);
    vi.advanceTimersByTime(2000);
    request.abort(new Overtaken());
    expect(ask.deadline.aborted).toBe(false);
  }
  vi.runAllTimers();
  expect(ask.deadline.aborted).toBe(true);
});

test.each([0, 1])("a question ends at once with its lease, or when the agent stops the navigation (%i)", (which) => {
  const causes = [new Deadline(), new Deadline()];
  const ask = new HeldAsk("ask https://a.test", [causes[0]]);
  ask.follow(causes[1]);
  causes[which].abort(new Error("ended"));
  expect(ask.deadline.aborted).toBe(true);
});
