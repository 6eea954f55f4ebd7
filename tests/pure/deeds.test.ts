import fc from "fast-check";
import { expect, test } from "vitest";
import { amountsIn, withoutClocks } from "../../src/core/amounts.ts";
import { classify, deedAskedBy } from "../../src/policy/deeds.ts";
import { holds, pageText } from "../support/property.ts";

const click = (name, more = {}) =>
  classify({
    gesture: "click",
    control: { url: "https://a.example/", handle: 1, role: "button", name, markup: "", ...more },
  });

test.each([
  ["Really delete 3 files?", "delete"],
  ["Diese Datei wird gelöscht. Fortfahren?", "delete"],
  ["Your card will be charged $12. Go on?", "pay"],
  ["Send $50 to Bob?", "pay"],
  ["Publish this page now?", "publish"],
  ["Leave without saving?", undefined],
  ["", undefined],
])("the question %j asks leave to %s", (text, deed) => {
  expect(deedAskedBy(text)).toBe(deed);
});

test.each([
  ["Sign in and pay", "pay"],
  ["Pay and download", "pay"],
  ["Send & close", "send"],
  ["Don’t send and close", undefined],
  ["Remove payment method", "delete"],
  ["ＰＡＹ　ＮＯＷ", "pay"],
  ["Pay later", "pay"],
  ["Don’t delete", undefined],
  ["Purchase history", undefined],
])("the button %j is %s", (name, deed) => {
  expect(click(name)).toBe(deed);
});

test("case, spacing and decoration do not hide a command", () => {
  const decoration = fc.constantFrom("", " ", "→ ", "🔒 ", "* ", "\n", "… ");
  const command = fc.constantFrom("Pay now", "Löschen", "Опубликовать", "Envoyer");
  holds(command, decoration, decoration, (name, before, after) => {
    expect(click(`${before}${name.toUpperCase()} ${after}`)).toBe(click(name));
    expect(click(name)).toBeDefined();
  });
});

test("any text gets a class or none, and a choice is never an action", () => {
  holds(pageText, pageText, (name, context) => {
    expect([undefined, "pay", "delete", "publish", "send"]).toContain(click(name, { context, inDialog: true }));
    expect(click(`Pay ${name}`, { role: "radio" })).toBeUndefined();
  });
});

test.each([
  ["Total $1,204.50, due at 12:30:05.25", ["$1,204.50"]],
  ["1 299,00 € or 3,980円", ["1 299,00 €", "3,980円"]],
  ["Total: 42, order 1093, 2.50 each", ["42", "2.50"]],
  ["Version 1.22.3, 14 s left", []],
])("the amounts in %j are %j", (text, amounts) => {
  expect(amountsIn(text)).toEqual(amounts);
});

test("a clock may tick, and a count may not", () => {
  expect(withoutClocks("Ends in 9:59, edited 5 minutes ago")).toBe(
    withoutClocks("Ends in 10:00, edited 4 minutes ago"),
  );
  expect(withoutClocks("Delete 3 files")).not.toBe(withoutClocks("Delete 300 files"));
});
