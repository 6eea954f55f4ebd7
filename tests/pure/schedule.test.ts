import fc from "fast-check";
import { expect, test } from "vitest";
import { EVERY_MS, Schedule } from "../../src/tabs/schedule.ts";
import { holds } from "../support/property.ts";

/** A clock, timers and a disk that a test moves and breaks by hand. */
function machine() {
  let ids = 0;
  const state = { now: 0, timers: new Set(), disk: undefined, fault: undefined, runs: [] };
  const host = {
    now: () => state.now,
    after(ms, run) {
      const timer = { at: state.now + ms, run };
      state.timers.add(timer);
      return () => state.timers.delete(timer);
    },
    newId: () => `s${++ids}`,
    timezone: () => "Asia/Tokyo",
    readBack: () => state.disk,
    store(receipt) {
      if (state.fault === "refuses") throw new Error("disk full");
      if (state.fault !== "forgets") state.disk = receipt;
    },
    due: () => state.runs.push(state.now),
  };
  return Object.assign(state, {
    boot() {
      state.timers.clear();
      return new Schedule("p1", host);
    },
    pass(ms) {
      const end = state.now + ms;
      for (let [timer] = state.timers; timer && timer.at <= end; [timer] = state.timers) {
        state.timers.delete(timer);
        state.now = Math.max(state.now, timer.at);
        timer.run();
      }
      state.now = end;
    },
  });
}

test("a schedule runs every 15 minutes, and its stored receipt names the next run", () => {
  const host = machine();
  const schedule = host.boot();
  schedule.start();
  host.pass(3.5 * EVERY_MS);
  expect(host.runs).toEqual([900_000, 1_800_000, 2_700_000]);
  const nextRun = "1970-01-01T01:00:00.000Z";
  expect(host.disk).toEqual({ id: "s1", every: "15m", timezone: "Asia/Tokyo", projectId: "p1", nextRun });
  expect(schedule.monitoring).toEqual({ branch: "scheduled", schedule: { ...host.disk, active: true } });
});

test("the next daemon takes up the same schedule, and makes one run of those that were missed", () => {
  const host = machine();
  host.boot().start();
  const schedule = host.boot();
  host.pass(10.5 * EVERY_MS);
  schedule.start();
  host.pass(EVERY_MS);
  expect(host.runs).toEqual([10.5 * EVERY_MS, 11 * EVERY_MS]);
  expect(schedule.monitoring.schedule.id).toBe("s1");
});

test.each(["refuses", "forgets"])("no schedule is claimed where the storage %s its receipt", (fault) => {
  const host = Object.assign(machine(), { fault });
  const schedule = host.boot();
  schedule.start();
  host.pass(2 * EVERY_MS);
  expect(schedule.monitoring).toEqual({ branch: "events", schedule: null, reason: expect.stringContaining("receipt") });
  expect(host.runs).toEqual([]);
});

test("whatever happens, there is one timer exactly while an active schedule is claimed, and the storage holds it", () => {
  const step = fc.constantFrom("start", "stop", "forgo", "restart", "pass", "refuses", "forgets", "mend");
  holds(fc.array(step, { maxLength: 30, size: "max" }), (steps) => {
    const host = machine();
    let schedule = host.boot();
    for (const name of steps) {
      if (name === "restart") schedule = host.boot();
      else if (name === "pass") host.pass(0.7 * EVERY_MS);
      else if (name === "stop") expect(schedule.stop("paused")).toBe(host.disk === undefined);
      else if (name === "start" || name === "forgo") schedule[name]("off");
      else host.fault = name;
      const { active = false, ...receipt } = schedule.monitoring.schedule ?? {};
      expect(host.timers.size).toBe(active ? 1 : 0);
      if (active) expect(receipt).toEqual(host.disk);
    }
  });
});
