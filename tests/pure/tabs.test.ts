import fc from "fast-check";
import { expect, test } from "vitest";
import { Leases } from "../../src/tabs/leases.ts";
import { RefIndex } from "../../src/tabs/ref-index.ts";
import { holds } from "../support/property.ts";

const HOLDERS = ["ann", "bob", "cy"];

test("a tab has one holder, and no holder's steps change another's tabs or current tab", () => {
  const step = fc.tuple(fc.constantFrom(...HOLDERS), fc.constantFrom("open", "open", "close", "end"));
  holds(fc.array(step, { maxLength: 30, size: "max" }), (steps) => {
    const leases = new Leases();
    const model = Object.fromEntries(HOLDERS.map((holder) => [holder, []]));
    for (const [index, [holder, action]] of steps.entries()) {
      const own = model[holder];
      if (action === "open") {
        own.push(`t${index}`);
        leases.grant(own.at(-1), holder);
        leases.select(holder, "default", own.at(-1));
        expect(() => leases.grant(own.at(-1), "intruder")).toThrow();
      } else if (action === "close") {
        const tab = own.pop();
        leases.release(tab);
        leases.moveOn(holder, tab, own.at(-1));
      } else {
        own.length = 0;
        leases.forget(holder);
      }
    }
    for (const holder of HOLDERS) {
      expect(leases.tabsOf(holder)).toEqual(model[holder]);
      expect(leases.currentOf(holder, "default")).toBe(model[holder].at(-1));
    }
  });
});

test("a ref names the tab that gave it, and a skipped number names none", () => {
  holds(fc.array(fc.constantFrom("t1", "t2", undefined), { maxLength: 60, size: "max" }), (tabs) => {
    const index = new RefIndex();
    for (const [ref, tab] of tabs.entries()) if (tab) index.add(ref, tab);
    expect(tabs.map((_, ref) => index.tabOf(ref))).toEqual(tabs);
  });
});
