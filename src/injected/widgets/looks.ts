// How elements look to a person: whether they show, what they say, and where they stand.
import { squash } from "../../core/text.js";
import { closest, forEachChild, isElement, matches, NEVER_RENDERED, parentOf, selfAndAncestors } from "../dom.js";

/** Elements in the order in which they are rendered, through shadow roots and closed `<details>`. */
export function within(root: Element, selector = "*"): Element[] {
  const found: Element[] = [];
  const visit = (node: Node): void => {
    if (!isElement(node) || NEVER_RENDERED.has(node.localName)) return;
    if (node !== root && matches(node, selector)) found.push(node);
    if (node instanceof HTMLDetailsElement) node.childNodes.forEach(visit);
    else forEachChild(node, visit);
  };
  visit(root);
  return found;
}

export function ancestors(element: Element, levels: number): Element[] {
  return [...selfAndAncestors(parentOf(element))].slice(0, levels);
}

export function inside(element: Element | null, selector: string): Element | undefined {
  return closest(element, (candidate) => matches(candidate, selector));
}

/** The elements that an attribute such as `aria-controls` names. */
export function referenced(element: Element, attribute: string): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => (id && root.getElementById?.(id)) || []);
}

/** Whether its own style takes it out of sight. This can be told inside a closed panel too. */
export function hidesItself(element: Element): boolean {
  const { display, visibility, clip, clipPath, width, height, position, left } = getComputedStyle(element);
  const parent = parentOf(element);
  if (display === "none") return true;
  if (visibility !== "visible" && parent && getComputedStyle(parent).visibility === "visible") return true;
  if (position !== "absolute" && position !== "fixed") return false;
  const speck = [width, height].every((length) => /^[012](\.\d+)?px$/.test(length));
  return speck || /^rect\([01]px,? [01]px/.test(clip) || clipPath === "inset(50%)" || Number.parseFloat(left) < -999;
}

/** Whether it is drawn, large enough to be pointed at. */
export function shows(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height, right } = element.getBoundingClientRect();
  return width > 2 && height > 2 && right + scrollX > -999;
}

export function hasBorder(element: Element): boolean {
  const { borderBottomWidth, borderBottomStyle, boxShadow } = getComputedStyle(element);
  return (Number.parseFloat(borderBottomWidth) > 0 && borderBottomStyle !== "none") || boxShadow !== "none";
}

export function floats(element: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

export function hasPointer(element: Element): boolean {
  return getComputedStyle(element).cursor === "pointer";
}

/** The text nodes that a person reads in an element, leaving out the parts that `skip` names. */
export function textsIn(root: Element, skip: (element: Element) => boolean = () => false): Text[] {
  const texts: Text[] = [];
  const visit = (node: Node): void => {
    if (node instanceof Text) texts.push(node);
    if (!isElement(node) || NEVER_RENDERED.has(node.localName) || matches(node, "select, textarea, svg")) return;
    if (node === root || !(hidesItself(node) || skip(node))) forEachChild(node, visit);
  };
  visit(root);
  return texts;
}

function blockOf(text: Text): Element | undefined {
  return closest(parentOf(text), (element) => !/^(inline|contents)$/.test(getComputedStyle(element).display));
}

/** An element's text, a piece for each block. A highlighted part of a word stays in its word. */
export function piecesIn(root: Element, skip?: (element: Element) => boolean): string[] {
  const pieces: string[] = [];
  let block: Element | undefined;
  for (const text of textsIn(root, skip)) {
    const own = blockOf(text);
    const continues = own === block && text.previousSibling?.nodeName !== "BR";
    pieces.push((continues ? (pieces.pop() ?? "") : "") + text.data);
    block = own;
  }
  return pieces.map(squash).filter(Boolean);
}

export function textOf(root: Element, skip?: (element: Element) => boolean): string {
  return piecesIn(root, skip).join(" ");
}

/** What an icon or a button is called. */
export function captionOf(element: Element): string {
  return squash(`${element.ariaLabel ?? ""} ${element.getAttribute("title") ?? ""} ${element.textContent}`);
}

/** Whether a click would send a form or leave the page, unless a script steps in. */
export function leadsAway(element: Element): boolean {
  const control = inside(element, "button, input, a[href]");
  if (control instanceof HTMLAnchorElement) return !/^(#|javascript:|$)/.test(control.getAttribute("href") ?? "");
  const button = control as HTMLButtonElement | undefined;
  return Boolean(button?.form) && /^(submit|reset|image)$/.test(button?.type ?? "");
}

/** The one wordless button of an element that only its class marks as a chip. */
export function crossOfChip(part: Element): Element | undefined {
  if (!/\b(tag|chip|token|pill)\b/i.test(part.getAttribute("class") ?? "")) return undefined;
  const [cross, another] = within(part, "button, [role=button]");
  return cross && !another && textOf(cross) === "" && shows(part) && textOf(part) !== "" ? cross : undefined;
}
