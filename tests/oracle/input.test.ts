import { expect, test } from "vitest";
import { useWorld } from "../support/world.ts";
import { usePlaywright } from "./playwright.ts";

const { agent, site } = useWorld();
const oracle = usePlaywright();

const RECORDER = `<textarea aria-label=Field autofocus></textarea><button>Target</button><script>
  const events = [];
  const field = document.querySelector("textarea");
  const record = (on, types, fields) => types.split(" ").forEach((type) => on.addEventListener(type, (event) => {
    const held = ["alt", "ctrl", "meta", "shift"].filter((name) => event[name + "Key"]);
    events.push(JSON.stringify([type, event.isTrusted, ...fields.split(" ").map((name) => event[name]), held, field.value]));
    if (type === "contextmenu" || /^(F\\d+|Tab|ContextMenu)$/.test(event.key)) event.preventDefault();
  }));
  record(document, "keydown keypress keyup", "key code keyCode charCode location repeat");
  record(document, "beforeinput input", "inputType data");
  record(document.querySelector("button"), "pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu",
    "button buttons detail pointerType pressure");
  field.focus();
</script>`;

/** Does the same on two copies of a page that records its events. */
async function expectSameEvents(ours, theirs) {
  const url = site.page(RECORDER);
  await Promise.all([
    agent.call("navigate", { url }).then(ours),
    oracle.page.goto(url).then(() => theirs(oracle.page)),
  ]);
  const expected = await oracle.page.evaluate("events");
  const recorded = [];
  // A result holds only so much.
  for (let start = 0; start <= expected.length; start += 60)
    recorded.push(...(await agent.value(`events.slice(${start}, ${start + 60})`)));
  expect(expected.length).toBeGreaterThan(0);
  expect(recorded).toEqual(expected);
}

// Three differences are meant: Shift+a gives "A", as on a keyboard; the number pad has Num Lock on; and a click's
// modifiers are released in reverse order, as a chord's are.
test.each([
  ["characters", "a Z 5 % / ? ` Space KeyQ Digit7 Minus BracketLeft Quote Backslash +"],
  ["editing keys", "a b c Enter d ArrowUp ArrowRight Backspace Home Delete End ArrowLeft ArrowDown PageUp PageDown"],
  ["named keys", "Tab Escape Insert F2 F9 Pause CapsLock NumLock ScrollLock PrintScreen ContextMenu"],
  ["modifiers", "Shift Control Alt Meta ShiftLeft ShiftRight ControlRight AltRight MetaRight"],
  [
    "chords",
    "Shift+KeyA Shift+B Shift+Digit1 Shift+Enter Shift+Tab Alt+x Control+Shift+ArrowLeft ControlOrMeta+a Delete",
  ],
  ["the number pad's operators", "NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadEnter"],
])("pressing %s gives Playwright's events and text", (_, keys) =>
  expectSameEvents(
    async () => {
      for (const key of keys.split(" ")) await agent.call("press_key", { key });
    },
    async (page) => {
      for (const key of keys.split(" ")) await page.keyboard.press(key);
    },
  ),
);

test("Shift and the number pad type what a keyboard would", async () => {
  await agent.open(RECORDER);
  for (const key of ["Shift+a", "Numpad4", "NumpadDecimal"]) await agent.call("press_key", { key });
  expect(await agent.value("field.value")).toBe("A4.");
});

test("typing slowly gives Playwright's events for every printable ASCII character, and beyond", () => {
  const text = `${String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index))}\né字🙂`;
  // The growing text would make each record longer than the last.
  const forget = `field.addEventListener("keydown", () => { field.value = ""; })`;
  return expectSameEvents(
    () => agent.value(`${forget}, 0`).then(() => agent.call("type", { text, slowly: true })),
    (page) => page.evaluate(forget).then(() => page.keyboard.type(text)),
  );
});

test.each([
  {},
  { button: "right" },
  { button: "middle" },
  { doubleClick: true },
  { doubleClick: true, button: "right" },
  { modifiers: ["Shift"] },
  { modifiers: ["ControlOrMeta"] },
  { modifiers: ["Meta"] },
  { modifiers: ["Alt"], doubleClick: true },
])("a click with %j gives Playwright's events", ({ doubleClick, ...options }) =>
  expectSameEvents(
    () => agent.call("click", { target: "Target", doubleClick, ...options }),
    (page) => page.locator("button")[doubleClick ? "dblclick" : "click"](options),
  ),
);
