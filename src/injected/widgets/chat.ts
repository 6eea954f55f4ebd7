// Reading a chat page: whether it can take a prompt, and what it has answered to one.
import { squash } from "../../core/text.js";
import { allRoots, holds, isVisible, parentOf } from "../dom.js";
import { Refusal } from "../kit.js";
import { captionOf } from "./looks.js";

export interface ChatLocators {
  composer: string;
  streaming?: string | undefined;
  answer: string;
}

/** What stood on the page before a prompt was sent. */
export interface Earlier {
  prompt: string;
  /** How each of its answers starts. */
  starts: string[];
}

export interface ChatScene {
  hasComposer: boolean;
  streaming: boolean;
  starts: string[];
  /** The answer to the prompt, so far. */
  text: string;
}

const START_LENGTH = 80;
const MAX_TEXT = 200_000;

/** How each answer started when the page was last read before a prompt. */
const stood = new WeakMap<Element, string>();

function select(roots: readonly ParentNode[], selector: string): HTMLElement[] {
  try {
    return roots.flatMap((root) => [...root.querySelectorAll<HTMLElement>(selector)]);
  } catch {
    throw new Refusal("bad_input", `the provider's ${JSON.stringify(selector)} is not a CSS selector`);
  }
}

function isStopButton(button: Element): boolean {
  return (
    /^stop\b/i.test(captionOf(button)) ||
    /(^|[\s-])stop(-button)?($|\s)/.test(`${button.className} ${button.getAttribute("data-testid")}`)
  );
}

function startOf(answer: Element): string {
  return squash(answer.textContent ?? "").slice(0, START_LENGTH);
}

/** Whether the conversation shows the prompt below this answer, as it does when its history arrives late. */
function comesBefore(answer: Element, prompt: string, composer: Element | undefined, answers: Element[]): boolean {
  const bare = (text: string | null): string => (text ?? "").replace(/\s+/g, "");
  const wanted = bare(prompt);
  for (let level = answer; ; ) {
    const parent = parentOf(level);
    if (!parent || parent === document.body || (composer && holds(parent, composer))) return false;
    for (let later = level.nextElementSibling; later; later = later.nextElementSibling) {
      const parts = bare(later.textContent).includes(wanted) ? [later, ...later.querySelectorAll("*")] : [];
      if (
        parts.some(
          (part) => bare(part.textContent) === wanted && !answers.some((one) => holds(one, part) || holds(part, one)),
        )
      )
        return true;
    }
    level = parent;
  }
}

function newerThan({ prompt, starts }: Earlier, answers: HTMLElement[], composer: Element | undefined): HTMLElement[] {
  const wasThere = (answer: Element): boolean =>
    starts.some((start) => start !== "" && startOf(answer).startsWith(start));
  // A page may drop old answers as it adds one, or write each answer over the last.
  const added =
    answers.length > starts.length ? answers.slice(starts.length) : answers.slice(-1).filter((last) => !wasThere(last));
  return added.filter(
    (answer) => stood.get(answer) !== startOf(answer) && !comesBefore(answer, prompt, composer, answers),
  );
}

export function chatScene(locators: ChatLocators, earlier: Earlier | null): ChatScene {
  const roots = allRoots();
  const composer = select(roots, locators.composer).find(isVisible);
  const matched = select(roots, locators.answer);
  const answers = matched.filter((answer) => !answer.parentElement?.closest(locators.answer));
  const signs = locators.streaming
    ? select(roots, locators.streaming)
    : select(roots, "button, [role=button]").filter(isStopButton);
  if (!earlier) for (const answer of answers) stood.set(answer, startOf(answer));
  const fresh = earlier ? newerThan(earlier, answers, composer) : [];
  const text = fresh
    .map((answer) => (answer.innerText ?? "").trim())
    .filter(Boolean)
    .join("\n\n");
  return {
    hasComposer: composer !== undefined,
    // A sign may be an empty box, such as a cursor.
    streaming:
      signs.some((sign) => sign.checkVisibility({ visibilityProperty: true })) ||
      fresh.some((answer) => answer.closest("[aria-busy=true]")),
    starts: earlier ? [] : answers.map(startOf),
    text: text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}… (cut at ${MAX_TEXT} characters)` : text,
  };
}
