// The markup by which CAPTCHA widgets are known.
import { closest, isVisible, matches } from "./dom.js";
import type { Challenge } from "./protocol.js";

const KINDS: [kind: string, mark: RegExp][] = [
  ["reCAPTCHA", /recaptcha/i],
  ["hCaptcha", /h-?captcha/i],
  ["Turnstile", /turnstile|challenges\.cloudflare\.com|cloudflare security challenge/i],
];
const WIDGETS =
  ".g-recaptcha, .h-captcha, .cf-turnstile, #px-captcha, #cf-challenge-running, #challenge-stage, #challenge-running";
const FRAME_ADDRESS =
  /\/recaptcha\/(api2|enterprise)\/(anchor|bframe)|hcaptcha\.(com|html)|challenges\.cloudflare\.com|\/cdn-cgi\/challenge-platform\/|captcha-delivery\.com|arkoselabs\.com/i;
const FRAME_TITLE = /^(re|h)?captcha( challenge.*)?$|^widget containing .*challenge|hcaptcha challenge/i;
const ANSWER_FIELD = "input[name*=captcha i]:not([type=hidden])";
const TOKENS = "[name=g-recaptcha-response], [name=h-captcha-response], [name=cf-turnstile-response]";
const INVISIBLE = "button, input, [data-size=invisible], [data-appearance=interaction-only], [data-appearance=execute]";
/** The frame that a widget shows when it wants pictures chosen, even for an invisible check. */
const PUZZLE = /bframe|frame=challenge/;

function isChallengeFrame(element: Element): element is HTMLIFrameElement {
  if (!(element instanceof HTMLIFrameElement)) return false;
  const { src, title } = element;
  const badge = /size=invisible|checkbox-invisible/.test(src) || element.closest(".grecaptcha-badge") !== null;
  return !badge && (FRAME_ADDRESS.test(src) || FRAME_TITLE.test(title));
}

function isChallenge(element: Element): boolean {
  if (isChallengeFrame(element) || matches(element, ANSWER_FIELD)) return true;
  return matches(element, WIDGETS) && !matches(element, INVISIBLE);
}

function isShown(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  const { bottom, right, width } = element.getBoundingClientRect();
  if (bottom + scrollY < 0 || right + scrollX < 0) return false;
  // A widget's container is empty until its script has run.
  return !(element instanceof HTMLIFrameElement) || (isVisible(element) && width > 10);
}

export function findChallenge(roots: readonly ParentNode[]): Challenge | undefined {
  const all = (selector: string): Element[] => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  const shown = all(`${WIDGETS}, iframe, ${ANSWER_FIELD}`).filter((one) => isChallenge(one) && isShown(one));
  const [first] = shown;
  if (!first) return undefined;
  const marks = ["class", "src", "title"].map((name) => first.getAttribute(name)).join(" ");
  const answered = all(`${TOKENS}, ${ANSWER_FIELD}`).some((field) => (field as HTMLInputElement).value);
  return {
    kind: KINDS.find(([, mark]) => mark.test(marks))?.[0] ?? "CAPTCHA",
    answered,
    puzzle: shown.some((one) => PUZZLE.test(one.getAttribute("src") ?? "")),
  };
}

export function isInChallenge(element: Element | null): boolean {
  return closest(element, isChallenge) !== undefined;
}
