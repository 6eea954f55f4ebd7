// The flat tree: the document as it is rendered, through shadow roots and slots.
import type { Point } from "./protocol.js";

// A form's fields shadow its properties by name (`<input name="childNodes">`), so these go through the prototype.
const firstChildOf = Object.getOwnPropertyDescriptor(Node.prototype, "firstChild")?.get as (this: Node) => Node | null;

/** `element.matches`, which a field named "matches" would shadow. */
export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

export const NEVER_RENDERED = new Set(["script", "style", "template", "noscript", "head", "title", "desc", "datalist"]);

export function isElement(node: Node): node is Element {
  return node instanceof Element;
}

export function forEachChild(element: Element, visit: (child: Node) => void, isDone?: () => boolean): void {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    for (const node of assigned) visit(node);
    if (assigned.length > 0) return;
  }
  if (element instanceof HTMLDetailsElement && !element.open) {
    const summary = element.querySelector(":scope > summary");
    if (summary) visit(summary);
    return;
  }
  for (let child = firstChildOf.call(element.shadowRoot ?? element); child && !isDone?.(); child = child.nextSibling)
    visit(child);
}

export function parentOf(node: Node): Element | null {
  const slot = (node as Partial<Slottable>).assignedSlot;
  return slot ?? node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

export function* selfAndAncestors(element: Element | null): Generator<Element> {
  for (let current = element; current; current = parentOf(current)) yield current;
}

export function closest(element: Element | null, test: (candidate: Element) => boolean): Element | undefined {
  for (const candidate of selfAndAncestors(element)) if (test(candidate)) return candidate;
  return undefined;
}

export function holds(outer: Element, inner: Element | null): boolean {
  return closest(inner, (candidate) => candidate === outer) !== undefined;
}

export function elementAt({ x, y }: Point): Element | null {
  let found = document.elementFromPoint(x, y);
  // The bar in a window is drawn by <head>.
  if (found && found === document.head) found = document.elementsFromPoint(x, y).find((one) => one !== found) ?? null;
  while (found?.shadowRoot) {
    const inner = found.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === found) return slotAt(found, { x, y }) ?? found;
    found = inner;
  }
  return found;
}

/** A hit on slotted text is reported as its host; the control around the slot is what takes the click. */
function slotAt(host: Element, point: Point): Element | undefined {
  for (const child of host.childNodes) {
    if (!(child instanceof Text) || !child.assignedSlot) continue;
    const { left, right, top, bottom } = rectOfText(child, child);
    if (point.x >= left && point.x <= right && point.y >= top && point.y <= bottom) return child.assignedSlot;
  }
  return undefined;
}

export function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused === document.body && !document.body?.isContentEditable ? null : focused;
}

export function rectOfText(first: Node, last: Node): DOMRect {
  const range = new Range();
  range.setStart(first, 0);
  const end = last.getRootNode() === first.getRootNode() ? last : first;
  range.setEnd(end, end.nodeValue?.length ?? 0);
  return range.getBoundingClientRect();
}

/** The boxes that an element paints, which for `display: contents` and the like are those of its content. */
export function rectsOf(element: Element): DOMRect[] {
  const sized = (rect: DOMRect): boolean => rect.width > 0 && rect.height > 0;
  const own = [...element.getClientRects()].filter(sized);
  if (own.length > 0) return own;
  const { display, overflow } = getComputedStyle(element);
  if (display === "none" || overflow !== "visible") return [];
  const inner: DOMRect[] = [];
  forEachChild(element, (child) => {
    if (inner.length < 5) inner.push(...(isElement(child) ? rectsOf(child) : [rectOfText(child, child)].filter(sized)));
  });
  return inner;
}

export function isVisible(element: Element): boolean {
  const { display, visibility } = getComputedStyle(element);
  const rendered = display === "contents" || element.checkVisibility();
  return rendered && visibility === "visible" && rectsOf(element).length > 0;
}

export function viewportRect(): DOMRect {
  return new DOMRect(0, 0, innerWidth, innerHeight);
}

export function intersection(a: DOMRect, b: DOMRect): DOMRect | undefined {
  const left = Math.max(a.left, b.left);
  const top = Math.max(a.top, b.top);
  const width = Math.min(a.right, b.right) - left;
  const height = Math.min(a.bottom, b.bottom) - top;
  return width > 0 && height > 0 ? new DOMRect(left, top, width, height) : undefined;
}

/** The document and every shadow root within it. */
export function allRoots(root: Document | ShadowRoot = document): (Document | ShadowRoot)[] {
  const roots = [root];
  for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) roots.push(...allRoots(shadowRoot));
  return roots;
}

/** As plain text, 10³ would read as 103. */
export function isExponent(element: Element): boolean {
  return (
    element.localName === "sup" &&
    /\d$/.test(element.previousSibling?.textContent ?? "") &&
    /^[-−]?\d+$/.test(element.textContent ?? "")
  );
}

/** Unlike `checkVisibility` alone, this counts `display: contents` as shown. */
export function isRendered(element: Element): boolean {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  const parent = parentOf(element);
  return parent !== null && getComputedStyle(element).display === "contents" && isRendered(parent);
}
