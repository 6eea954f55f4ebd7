// Which keys pass the gate, and for which control.
import type { Gesture } from "../core/activation.js";
import { Failure } from "../core/errors.js";
import { quote } from "../core/text.js";
import { ifGone } from "./document.js";
import { Gate } from "./gate.js";
import { type Key, MODIFIER_BITS } from "./keys.js";
import { focused, type Target, toTarget } from "./locate.js";
import type { Visit } from "./visit.js";

/** How some keys, held down together, can work the control that has the focus. */
export function gestureOf(keys: readonly Key[]): Gesture | undefined {
  const held = (...names: string[]): boolean => keys.some(({ key }) => names.includes(key));
  if (!held("Enter")) return held(" ") ? "space" : undefined;
  return held("Control", "Meta", "Alt") ? "chord" : held("Shift") ? "shift+enter" : "enter";
}

/** The control that the browser clicks for Alt and this key, in whichever frame it is. */
async function byAccessKey(visit: Visit, key: string): Promise<Target | undefined> {
  const first = (await focused(visit, await visit.mainDocument()))?.document;
  for (const document of new Set([first ?? [], visit.page.seen.documents].flat())) {
    const held = document.stalled ? null : await visit.ask(document, "byAccessKey", key).catch(ifGone);
    if (held) return { ...toTarget(visit, document, held), control: held.control };
  }
  return undefined;
}

/** On a sensitive site any key may be a shortcut that acts, as `#` deletes a mail. */
function shortcutOf({ page }: Visit, keys: readonly Key[]): Gesture | undefined {
  const pressed = keys.filter(({ key }) => !MODIFIER_BITS[key]).map(({ key }) => key);
  if (pressed.every((key) => key === "Tab" || key === "Escape") || !page.host.showsSensitiveSite) return undefined;
  return pressed.every((key) => /^(Arrow|Page|Home|End)/.test(key)) ? "arrow" : "key";
}

/** With nothing focused the page itself takes a key, which matters only on a sensitive site. */
async function keyTaker(visit: Visit): Promise<Target | undefined> {
  const main = await visit.mainDocument();
  const focus = await focused(visit, main, true);
  if (focus || !visit.page.host.showsSensitiveSite) return focus;
  // Asked of the document itself, since the agent has not seen a page that a guest has opened.
  const [held] = (await visit.ask(main, "search", ":root", "read")).found;
  if (!held)
    throw new Failure("not_actionable", "the page is empty. Nothing was pressed. Try again once it has loaded.");
  const root = toTarget(visit, main, held);
  return { ...root, control: { url: visit.page.url, handle: root.handle, role: "document", name: "", markup: "" } };
}

function withoutForm(target: Target | undefined): Target | undefined {
  if (!target?.control?.group) return target;
  const { form: _, ...group } = target.control.group;
  return { ...target, control: { ...target.control, group } };
}

export interface Passage {
  /** What has the focus, with its facts, if the caller has just asked. */
  focus?: Target | undefined;
  /** The browser will be kept from submitting a form, so only what the page's scripts make of the keys counts. */
  formsHeld?: boolean;
}

/** Returns once the keys may be sent. */
export async function passKeys(visit: Visit, keys: readonly Key[], { focus, formsHeld }: Passage = {}): Promise<void> {
  const working = gestureOf(keys);
  const accessKey = !working && keys.some(({ key }) => key === "Alt") && keys.find(({ key }) => key.length === 1)?.key;
  const gesture = accessKey ? "click" : (working ?? shortcutOf(visit, keys));
  if (!gesture) return;
  const chord = keys.map(({ key }) => (key === " " ? "Space" : key)).join("+");
  // Another key could move the focus, or change a value, after they were judged.
  if (keys.filter(({ key }) => !MODIFIER_BITS[key]).length > 1) {
    const next = "Nothing was pressed. Press its keys one call at a time.";
    throw new Failure(
      "bad_input",
      `${quote(chord)} can work a control, so it may have only modifiers and one key. ${next}`,
    );
  }
  const gate = new Gate(visit, gesture, `press ${quote(chord)} ${accessKey ? "for" : "in"}`);
  const look = (): Promise<Target | undefined> => (accessKey ? byAccessKey(visit, accessKey) : keyTaker(visit));
  let target = focus?.control ? focus : await look();
  while (!(await gate.opens(formsHeld ? withoutForm(target) : target))) target = await look();
}
