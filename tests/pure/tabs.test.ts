import fc from "fast-check";
import { expect, test } from "vitest";
import { Board, isSpare, MAX_OVERTAKEN } from "../../src/tabs/board.ts";
import { chooseCleanup } from "../../src/tabs/cleanup.ts";
import { nextMove } from "../../src/tabs/moves.ts";
import { RefIndex } from "../../src/tabs/ref-index.ts";
import { protectedBlockers, tabsToGiveUp } from "../../src/tabs/standstill.ts";
import { advance } from "../../src/tabs/url-states.ts";
import { holds } from "../support/property.ts";

const PROJECTS = ["p", "q"];
const LEASE_IDLE = 100;

function check(condition, what) {
  if (!condition) throw new Error(what);
}

/** A board, driven as the daemon drives it, beside a plain record of who was given what. */
function scene(limit = 2, maxTotal = 5) {
  const board = new Board();
  const limits = { p: limit, q: limit };
  const rules = {
    now: 0,
    maxTotal,
    idleAfterMs: 1000,
    leaseIdleMs: LEASE_IDLE,
    limitOf: (project) => limits[project],
    isPaused: () => false,
    hasEnded: (request) => !board.tickets().some(({ id }) => id === request),
  };
  const leases = new Map();
  /** The most tabs that a record allows each project. */
  const recorded = { p: 0, q: 0 };
  const served = [];
  let numbers = 0;

  function make(move) {
    const { kind, seat, ticket, overage } = move;
    if (kind === "close" || kind === "reuse")
      check(!leases.has(seat.id) && seat.guards.size === 0, `${kind} of a protected tab`);
    if (kind === "close") board.remove(seat);
    if (kind === "lapse") {
      check(
        seat.guards.size === 0 && seat.calls === 0 && rules.now - seat.lastActiveAt >= LEASE_IDLE,
        "a lease in use lapsed",
      );
      check(
        board.tickets().some(({ holder }) => holder !== seat.holder),
        "a lease lapsed for nobody",
      );
      release(seat);
    }
    if (ticket) {
      check(!ticket.after || rules.hasEnded(ticket.after), "served before its after");
      check(
        kind === "open" || (seat.project === ticket.project && seat.profile === ticket.profile),
        "a tab changed profile",
      );
      const taken = board.serve(ticket, seat?.id ?? `t${++numbers}`, rules);
      check(!leases.has(taken.id), "two leases on a tab");
      leases.set(taken.id, ticket.holder);
      taken.over = overage !== undefined;
      served.push(ticket.id);
      check(overage || board.seats().length <= Math.max(maxTotal, kind === "reuse" ? Infinity : 0), "over max_total");
    }
    if (overage) {
      const project = move.project ?? ticket.project;
      check(!ticket || ticket.popup, "an overage for no popup");
      board.excuse(project, rules);
      recorded[project] = board.seats(project).length;
    }
  }

  function release(seat) {
    leases.delete(seat.id);
    board.pass(seat, undefined, rules.now);
  }

  function settle() {
    for (let moves = 0, move = nextMove(board, rules); move; move = nextMove(board, rules)) {
      check(++moves < 500, "the moves never end");
      make(move);
    }
    for (const project of PROJECTS) {
      const open = board.seats(project).length;
      check(open <= Math.max(limits[project], recorded[project]), "over the limit, unrecorded");
      recorded[project] = Math.min(recorded[project], open);
    }
    for (const seat of board.seats()) check(seat.holder === leases.get(seat.id), "the board and the leases differ");
  }

  function ask(holder, more = {}) {
    const ticket = {
      id: `r${++numbers}`,
      since: numbers,
      holder,
      project: "p",
      profile: "default",
      site: "",
      priority: 0,
      overtaken: 0,
      ...more,
    };
    board.enqueue(ticket);
    settle();
    return ticket;
  }

  return { board, rules, limits, leases, served, ask, release, settle };
}

const pick = fc.nat(50);
const holder = fc.constantFrom("ann", "bob", "cy", "di");
const wish = fc.record({
  project: fc.constantFrom(...PROJECTS),
  profile: fc.constantFrom("default", "default", "work"),
  site: fc.constantFrom("a", "b"),
  priority: fc.integer({ min: 0, max: 2 }),
  popup: fc.constantFrom(undefined, undefined, undefined, undefined, "agent's", "owner's"),
});
const step = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constant("ask"), holder, wish, fc.option(pick, { freq: 2 })) },
  { weight: 3, arbitrary: fc.tuple(fc.constantFrom("release", "lose", "cancel", "call", "handoff", "cleanup"), pick) },
  fc.tuple(fc.constant("guard"), pick, fc.constantFrom("pinned", "auth", "unsaved", "download", "takeover")),
  fc.tuple(fc.constant("limit"), fc.constantFrom(...PROJECTS), fc.integer({ min: 1, max: 4 })),
  fc.tuple(fc.constant("time"), fc.constantFrom(10, 150, 2000)),
);

test("never over the limit unrecorded, one lease a tab, no protected tab closed, and nobody starved", () => {
  holds(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    const { board, rules, limits, leases, ask, release, settle } = scene();
    const among = (list, index) => list[index % list.length];
    for (const [action, first, second, third] of steps) {
      const seat = among(board.seats(), first);
      if (action === "ask")
        ask(`${second.project}/${first}`, {
          ...second,
          after: third === null ? undefined : among(board.tickets(), third)?.id,
        });
      if (action === "limit") limits[first] = second;
      if (action === "time") rules.now += first;
      if (action === "cancel") board.withdraw(among(board.tickets(), first));
      if (action === "cleanup") {
        for (const { id } of chooseCleanup(board.seats(), rules.now, 100, first % 4).closed) {
          const doomed = board.seats().find((one) => one.id === id);
          check(isSpare(doomed) && !leases.has(id), "cleanup of a protected tab");
          board.remove(doomed);
        }
      }
      if (seat && action === "release") release(seat);
      if (seat && action === "call") Object.assign(seat, { calls: 1 - seat.calls, lastActiveAt: rules.now });
      if (seat && action === "guard" && !seat.guards.delete(second)) seat.guards.add(second);
      if (seat && action === "lose") board.remove(seat);
      if (seat?.holder && action === "handoff") {
        board.pass(seat, `${seat.project}/ann`, rules.now);
        leases.set(seat.id, seat.holder);
      }
      settle();
    }
    // Once the holders finish, every ticket is served.
    for (let rounds = board.tickets().length; rounds > 0; rounds--) {
      for (const seat of board.seats()) {
        seat.guards.clear();
        release(seat);
      }
      settle();
    }
    expect(board.tickets()).toEqual([]);
  });
});

test("the queue goes by after, then priority, then age", () => {
  const { board, served, ask, release, settle } = scene(1);
  ask("holder");
  const old = ask("ann");
  const young = ask("bob");
  const later = ask("cy", { priority: 9, after: young.id });
  const urgent = ask("di", { priority: 1 });
  for (let round = 0; round < 4; round++) {
    release(board.seats()[0]);
    settle();
  }
  expect(served.slice(1)).toEqual([urgent.id, old.id, young.id, later.id]);
});

test("an endless stream of higher priorities does not starve a request", () => {
  const { board, served, ask, release, settle } = scene(1);
  ask("holder");
  const meek = ask("ann");
  for (let round = 0; round <= MAX_OVERTAKEN; round++) {
    ask("bob", { priority: 5 });
    release(board.seats()[0]);
    settle();
  }
  expect(served.at(-1)).toBe(meek.id);
});

test("a pooled tab of the same site is taken first", () => {
  const { board, ask, release } = scene(3);
  for (const site of ["a", "b", "c"]) ask("ann", { site });
  const [, wanted] = board.seats();
  for (const seat of board.seats()) release(seat);
  ask("bob", { site: "b" });
  expect(
    board
      .seats()
      .filter(({ holder }) => holder === "bob")
      .map(({ id }) => id),
  ).toEqual([wanted.id]);
});

test("holders that wait on each other are at a standstill, and one that waits on a worker is not", () => {
  const { board, rules, ask } = scene(2);
  ask("ann");
  ask("bob");
  const anns = ask("ann");
  expect(tabsToGiveUp(board, anns, rules)).toEqual([]);
  ask("bob");
  expect(tabsToGiveUp(board, anns, rules).map(({ holder }) => holder)).toEqual(["ann"]);
  expect(protectedBlockers(board, anns, rules)).toEqual([]);
  for (const seat of board.seats()) seat.guards.add("pinned");
  expect(protectedBlockers(board, anns, rules)).toHaveLength(2);
});

test("the oldest popup goes over the limit once every holder waits on one, and no holder does so twice", () => {
  const { board, served, ask } = scene(2, 9);
  ask("ann");
  ask("bob");
  const first = ask("ann", { popup: "agent's" });
  expect(served).not.toContain(first.id);
  const second = ask("bob", { popup: "agent's" });
  expect(served.slice(2)).toEqual([first.id]);
  for (let more = 0; more < 3; more++) for (const name of ["ann", "bob"]) ask(name, { popup: "agent's" });
  expect(served.slice(2)).toEqual([first.id, second.id]);
  expect(board.seats()).toHaveLength(4);
});

test("an address that was reviewed stays so, and a blocked one can open later", () => {
  expect(["returned", "blocked", "opened"].reduce(advance)).toBe("opened");
  expect(["opened", "reviewed", "returned", "opened", "blocked"].reduce(advance)).toBe("reviewed");
});

test("a ref names the tab that gave it, and a skipped number names none", () => {
  holds(fc.array(fc.constantFrom("t1", "t2", undefined), { maxLength: 60, size: "max" }), (tabs) => {
    const index = new RefIndex();
    for (const [ref, tab] of tabs.entries()) if (tab) index.add(ref, tab);
    expect(tabs.map((_, ref) => index.tabOf(ref))).toEqual(tabs);
  });
});

test("a waiter that holds no tab is judged without going through the queue", () => {
  const { board, rules } = scene(1);
  const ticket = (holder) => ({ id: holder, project: "p", profile: "default", holder, priority: 0, since: 0 });
  board.serve(ticket("ann"), "t1", rules);
  for (let number = 0; number < 100; number++) board.enqueue(ticket(`a${number}`));
  let looks = 0;
  const counting = { ...rules, isPaused: () => void looks++ };
  expect(board.tickets().flatMap((one) => tabsToGiveUp(board, one, counting))).toEqual([]);
  expect(looks).toBe(0);
});
