// The few facts about a document from which the daemon tells what kind of page it is.
import { DIALOG_ROLES } from "./aria.js";
import { findChallenge } from "./challenge.js";
import { closest, isVisible, matches } from "./dom.js";
import { type TreeNode, wordsOf } from "./node.js";
import type { AccountSigns, Outline, OutlineField } from "./protocol.js";
import type { Tree } from "./tree.js";
import { isPassword } from "./world.js";

const MARGIN_ROLES = /^(banner|navigation|contentinfo|complementary|search)$/;
const MARGIN_NAMES = /^(site-?|page-?)?(header|masthead|top-?bar|nav-?bar|side-?bar|footer)$/i;
const PAYWALL = "[class*=paywall i], [id*=paywall i], [data-testid*=paywall i], [data-paywall], .tp-modal";
const MAX_TEXT = 1500;
const MAX_ITEMS = 12;
/** A page with more nodes than this is long, and the rest adds nothing to that. */
const MAX_NODES = 1500;

function fieldOf(input: HTMLInputElement, node: TreeNode, place: OutlineField["place"]): OutlineField {
  const marginal = (element: Element): boolean =>
    ["id", "class"].some((name) => MARGIN_NAMES.test(element.getAttribute(name) ?? ""));
  return {
    type: isPassword(input) ? "password" : input.type,
    hint: [input.autocomplete, input.name, input.id, node.label].join(" ").slice(0, 200),
    place: place === "content" && closest(input, marginal) ? "margin" : place,
  };
}

function paywallOf(roots: readonly ParentNode[]): Outline["paywall"] {
  const marked = roots.flatMap((root) => [...root.querySelectorAll<HTMLElement>(PAYWALL)]).slice(0, 20);
  // A blog marks an article with its tags, "paywall" among them.
  const isArticle = (element: Element): boolean => matches(element, "article, h1, :has(article, main, h1)");
  const texts = marked
    .filter((element) => !isArticle(element) && isVisible(element))
    .map((element) => element.innerText ?? "");
  const data = [...document.querySelectorAll('script[type="application/ld+json"]')];
  return {
    notices: texts.filter((text) => text.length < 800).slice(0, 3),
    declared: data.some(({ textContent }) => /"isAccessibleForFree"\s*:\s*"?false/i.test(textContent ?? "")),
  };
}

export function outlineOf({ root, shadowRoots }: Tree): Outline {
  const roots = [document, ...shadowRoots];
  const challenge = findChallenge(roots);
  const outline: Outline = {
    title: document.title.slice(0, 200),
    headings: [],
    text: "",
    ending: "",
    dialog: "",
    length: 0,
    fields: [],
    buttons: [],
    paywall: paywallOf(roots),
    ...(challenge && { challenge }),
  };
  let nodes = 0;

  function visit(node: TreeNode, outer: OutlineField["place"]): void {
    if (nodes++ > MAX_NODES) return;
    const { role, source, children } = node;
    const place = DIALOG_ROLES.has(role) ? "dialog" : outer === "content" && MARGIN_ROLES.test(role) ? "margin" : outer;
    if (source instanceof HTMLInputElement && /textbox|spinbutton/.test(role) && outline.fields.length < MAX_ITEMS)
      outline.fields.push(fieldOf(source, node, place));
    if (role === "heading" && outline.headings.length < 3) outline.headings.push(wordsOf(node).slice(0, 200));
    if (/^(button|checkbox)$/.test(role) && place !== "margin" && outline.buttons.length < MAX_ITEMS)
      outline.buttons.push(wordsOf(node).slice(0, 60));
    for (const child of children) visit(child, place);
    const words = children.length > 0 || place === "margin" || role === "option" ? "" : node.text || node.label;
    if (!words) return;
    outline.length += words.length;
    if (outline.text.length < MAX_TEXT) outline.text += `${words.slice(0, MAX_TEXT)}\n`;
    if (place === "dialog" && outline.dialog.length < MAX_TEXT) outline.dialog += `${words.slice(0, MAX_TEXT)}\n`;
    outline.ending = `${outline.ending}${words.slice(-300)}\n`.slice(-300);
  }

  visit(root, "content");
  return outline;
}

const SIGN_OUT =
  /^((sign|log) ?-?(out|off)|abmelden|(se )?déconne(xion|cter)|cerrar sesión|uitloggen|выйти|ログアウト)$/i;
const SIGN_IN =
  /^((sign|log) ?-?(in|on)( ?(\/|or) .{1,20})?|anmelden|se connecter|iniciar sesión|inloggen|войти|ログイン)$/i;

/** The controls and words that tell whether someone is signed in. */
export function accountSigns({ nodes }: Tree): AccountSigns {
  const signs: AccountSigns = {};
  for (const node of nodes.values()) {
    const words = node.actionable ? wordsOf(node) : node.text;
    if (words.length > 100) continue;
    if (node.actionable && SIGN_OUT.test(words)) signs.signOut = words;
    if (node.actionable && SIGN_IN.test(words)) signs.signIn = words;
    if (/^(you are |you're )?(signed|logged) in as\b/i.test(words)) signs.greeting = true;
  }
  for (const item of document.querySelectorAll("a, button")) {
    const words = item.textContent?.trim() ?? "";
    const inMenu = (element: Element): boolean => matches(element, "details, [role=menu], [class*=dropdown]");
    if (SIGN_OUT.test(words) && closest(item, inMenu)) signs.signOutInMenu = words;
  }
  return signs;
}
