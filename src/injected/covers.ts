// Blacking out secrets while a picture is taken. Highlights and animations do it without changing the DOM or the layout.
import { squash } from "../core/text.js";
import { allRoots, forEachChild, isElement, NEVER_RENDERED, parentOf } from "./dom.js";
import { elementsWithGeneratedText, generatedText } from "./generated.js";
import { type Findings, give, hiddenTexts, textsFound } from "./screening.js";
import { isConcealed, isPassword, trueValue } from "./world.js";

const NAME = "tabwarden-mask";
const INK =
  "color: transparent; -webkit-text-fill-color: transparent; background-color: #000; text-shadow: none; fill: #000";
/** These are painted over a highlight, and would draw its text again in a colour of their own. The ids outrank a page's rules. */
const SELECTED =
  ":not(#a#b#c)::selection, :not(#a#b#c)::target-text { color: currentColor !important; background-color: #3b82f655 !important; text-shadow: none !important }";
export const BLACK = { color: "transparent", backgroundColor: "#000", filter: "brightness(0)", textShadow: "none" };
const GONE = { opacity: 0 };
/** If the daemon never asks for it, the page must not stay covered. */
const LAPSES_AFTER_MS = 150_000;

interface Drawn {
  /** All of the document's text, run together, since a secret may span elements. */
  text: string;
  nodes: { node: Text; start: number }[];
  /** Elements that draw text which is in no text node. */
  others: [Element, string][];
}

function drawnBy(element: Element): string {
  if (element instanceof HTMLInputElement) return trueValue(element) || element.placeholder;
  if (element instanceof HTMLTextAreaElement) return element.value || element.placeholder;
  if (element instanceof HTMLSelectElement) return [...element.options].map(({ label }) => label).join("\n");
  return element instanceof HTMLImageElement && element.naturalWidth === 0 ? element.alt : "";
}

export function drawn(): Drawn {
  const all: Drawn = { text: "", nodes: [], others: [] };
  const visit = (node: Node): void => {
    if (node instanceof Text) {
      all.nodes.push({ node, start: all.text.length });
      all.text += node.data;
    } else if (isElement(node) && !NEVER_RENDERED.has(node.localName) && getComputedStyle(node).display !== "none") {
      const own = drawnBy(node);
      if (own || isConcealed(node)) all.others.push([node, own]);
      if (!own) forEachChild(node, visit);
    }
  };
  if (document.documentElement) visit(document.documentElement);
  for (const element of allRoots().flatMap((root) => [...elementsWithGeneratedText(root)]))
    all.others.push([element, squash(generatedText(element, "::before") + generatedText(element, "::after"))]);
  return all;
}

/** Covered in the picture that is being taken, and hidden from no search. */
let hiddenOnce: string[] = [];

export function hideInPicture(findings: Findings): void {
  hiddenOnce = [...new Set(textsFound(findings))];
}

function coveredTexts(): string[] {
  return [...hiddenTexts(), ...hiddenOnce];
}

/** Every picture begins with this. */
export function drawnTexts(): string[] {
  hiddenOnce = [];
  const { text, others } = drawn();
  return give([text, ...others.map(([, own]) => own)]);
}

export function rangesOf({ text, nodes }: Drawn, secrets: readonly string[]): Range[] {
  const ranges: Range[] = [];
  for (const secret of secrets) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
      for (const { node, start } of nodes) {
        const [from, to] = [Math.max(0, at - start), Math.min(node.length, at + secret.length - start)];
        if (from >= to) continue;
        const range = new Range();
        range.setStart(node, from);
        range.setEnd(node, to);
        ranges.push(range);
      }
    }
  }
  return ranges;
}

function showsSecret([element, own]: [Element, string]): boolean {
  if (element instanceof HTMLInputElement && element.type === "password" && trueValue(element)) return false;
  const filled = element instanceof HTMLInputElement ? trueValue(element) !== "" : true;
  return (filled && isPassword(element)) || coveredTexts().some((secret) => own.includes(secret));
}

function secretsShown(): { ranges: Range[]; elements: Element[] } {
  const all = drawn();
  return {
    ranges: rangesOf(all, coveredTexts()),
    elements: all.others.filter(showsSecret).map(([element]) => element),
  };
}

export function countSecretsShown(): number {
  const { ranges, elements } = secretsShown();
  return ranges.length + elements.length;
}

export function styleFor(highlight: string): string {
  return `::highlight(${highlight}) { ${INK} } ${SELECTED}`;
}

function hold(element: Element, style: Keyframe): Animation {
  return element.animate([style, style], LAPSES_AFTER_MS);
}

let undo: (() => void)[] = [];

export function uncover(): void {
  for (const step of undo.splice(0)) step();
}

/** Returns how many places it covered, or -1 if the page's styles defeat a cover. */
export function cover(): number {
  uncover();
  const { ranges, elements } = secretsShown();
  if (ranges.length + elements.length === 0) return 0;
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styleFor(NAME));
  const roots = allRoots();
  for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
  CSS.highlights.set(NAME, Object.assign(new Highlight(...ranges), { priority: 1e9 }));
  // A highlight leaves the text's shadow, and has no background in a drawing.
  const holders = new Set(ranges.flatMap(({ startContainer }) => parentOf(startContainer) ?? []));
  const animations = [
    ...elements.map((element) => hold(element, BLACK)),
    ...[...holders].map((holder) => hold(holder, holder instanceof SVGElement ? GONE : { textShadow: "none" })),
  ];
  // A page that redraws its text gets new covers before the next frame.
  const observer = new MutationObserver(cover);
  for (const root of roots) observer.observe(root, { subtree: true, childList: true, characterData: true });
  const timer = setTimeout(uncover, LAPSES_AFTER_MS);
  undo = [
    () => clearTimeout(timer),
    () => observer.disconnect(),
    () => CSS.highlights.delete(NAME),
    ...animations.map((animation) => () => animation.cancel()),
    ...roots.map((root) => () => {
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
    }),
  ];
  // An important style outranks an animation.
  const overruled = elements.filter((element) => {
    const { filter, backgroundColor } = getComputedStyle(element);
    return filter !== BLACK.filter || backgroundColor !== "rgb(0, 0, 0)";
  });
  for (const element of overruled) {
    const animation = hold(element, GONE);
    undo.push(() => animation.cancel());
  }
  return overruled.some((element) => getComputedStyle(element).opacity !== "0") ? -1 : ranges.length + elements.length;
}
