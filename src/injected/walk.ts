// One walk over the rendered document. It leaves names for later: a result shows few of a long page's lines.
import { squash } from "../core/text.js";
import {
  CELL_ROLES,
  CONTROL_ROLES,
  controlBehind,
  DIALOG_ROLES,
  FIELD_ROLES,
  fieldValueOf,
  nameOf,
  ownLabelOf,
  plainRoleOf,
  recastsContent,
  roleOf,
  statesOf,
} from "./aria.js";
import { adopt, Content } from "./content.js";
import { forEachChild, isElement, isExponent, matches, NEVER_RENDERED } from "./dom.js";
import { elementsWithGeneratedText, generatedText } from "./generated.js";
import { newNode, type TreeNode } from "./node.js";
import { frameIdOf, type Gesture, listenedGesture } from "./registry.js";
import { contentOf, isPassword } from "./world.js";

export const MAX_ELEMENTS = 200_000;
export const OPAQUE_TAGS = new Set([
  "input",
  "textarea",
  "img",
  "iframe",
  "frame",
  "video",
  "audio",
  "progress",
  "meter",
]);
const KEPT_WHEN_EMPTY = new Set([..."iframe canvas video audio separator progressbar meter".split(" "), ...CELL_ROLES]);
const SIGNIFICANT_ROLES = new Set(["heading", "iframe", "canvas"]);
/** More nodes than this under one listener make it a container's, not a target's. */
const MAX_PARTS_OF_A_TARGET = 6;

interface Inherited {
  visible: boolean;
  /** Inside a control or under a pointer cursor already, so a pointer cursor says nothing new. */
  pointer: boolean;
  /** Inside a table or a list that has been given another role. */
  recast: boolean;
}

/** Why an element that is no control may be a target all the same. */
type Cue = Gesture | "cursor" | "drag";

/** What an element's style and role say about it, before its content is known. */
interface Look extends Inherited {
  role: string;
  /** The hidden input that the element stands in for. */
  control: HTMLInputElement | undefined;
  cue: Cue | undefined;
  inline: boolean;
  scrollable: boolean;
  floating: boolean;
  /** Its box is drawn, but nothing in it. */
  hollow: boolean;
}

function scrolls(element: Element, style: CSSStyleDeclaration): boolean {
  if (!/auto|scroll/.test(style.overflow) || element === document.documentElement) return false;
  return element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
}

function cueOf(element: Element, newPointer: boolean, gesture: Gesture | undefined): Cue | undefined {
  if (gesture === "drop") return gesture;
  if (element.getAttribute("draggable") === "true") return "drag";
  return newPointer && !(element instanceof HTMLLabelElement && element.control) ? "cursor" : gesture;
}

/** Gives nothing for an element that is hidden along with all that it holds. */
function lookOf(element: Element, tag: string, inherited: Inherited): Look | undefined {
  const style = getComputedStyle(element);
  const { display } = style;
  if (display === "none") return undefined;
  const gesture = tag === "html" || tag === "body" ? undefined : listenedGesture(element);
  if (!gesture && element.hasAttributes() && matches(element, "[aria-hidden=true], [hidden=until-found]"))
    return undefined;

  const visible = style.visibility === "visible";
  const control = tag === "label" ? controlBehind(element) : undefined;
  const role = !visible ? "" : control || inherited.recast ? roleOf(control ?? element) : plainRoleOf(element, tag);
  const isControl = CONTROL_ROLES.has(role);
  const pointer = inherited.pointer || isControl || style.cursor === "pointer";
  const inline = display === "inline" || display === "contents";
  const boxed = !inline && !display.startsWith("table-");
  return {
    visible,
    pointer,
    recast: inherited.recast || recastsContent(element, tag),
    role,
    control,
    cue: visible && !isControl ? cueOf(element, pointer && !inherited.pointer, gesture) : undefined,
    inline,
    scrollable: boxed && visible && scrolls(element, style),
    floating: boxed && /fixed|absolute|sticky/.test(style.position),
    hollow: OPAQUE_TAGS.has(tag) || (boxed && style.getPropertyValue("content-visibility") === "hidden"),
  };
}

function holdsActionable(node: TreeNode): boolean {
  return node.actionable || (node.significant && node.children.some(holdsActionable));
}

/** Whether an element that responds to the pointer is a target itself, and not a container that handles its children's events. */
function standsAlone(element: Element, { cue, role }: Look, parts: readonly TreeNode[]): boolean {
  if (cue === undefined) return false;
  if (cue === "drop" || cue === "drag" || !parts.some(holdsActionable)) return true;
  if (parts.every((part) => part.actionable) && (parts.length === 1 || !role)) return false;
  if (cue === "cursor") return true;
  const small = parts.length <= MAX_PARTS_OF_A_TARGET && parts.every((part) => part.children.length === 0);
  return small && element.localName !== "slot" && parts.some((part) => part.role === "text");
}

function optionNode(option: HTMLOptionElement): TreeNode {
  const name = squash(option.label);
  const states = [option.matches(":disabled") && "disabled", option.selected && "selected"].filter(
    (state) => state !== false,
  );
  return { ...newNode(option, "option"), name, label: name, states, significant: true };
}

export class Walk {
  readonly shadowRoots: ShadowRoot[] = [];
  readonly frames: string[] = [];
  readonly passwords: string[] = [];
  readonly #generating = new Set(elementsWithGeneratedText(document));
  elements = 0;

  visit(source: Node, into: Content, inherited: Inherited): void {
    if (source instanceof Text) {
      if (inherited.visible) into.addText(source, source.data);
    } else if (isElement(source) && this.elements++ < MAX_ELEMENTS) {
      this.#visitElement(source, into, inherited);
    }
  }

  #visitElement(element: Element, into: Content, inherited: Inherited): void {
    const tag = element.localName;
    if (NEVER_RENDERED.has(tag)) return;
    if (tag === "br") into.addText(element, " ");
    if (isPassword(element)) this.passwords.push(contentOf(element));
    const look = lookOf(element, tag, inherited);
    if (!look) return;
    if (isExponent(element)) into.addText(element, "^");
    if (element.shadowRoot) this.#enter(element.shadowRoot);
    if (look.role || look.cue || look.scrollable) this.#addNode(element, look, into);
    else this.#passThrough(element, look, into);
  }

  #enter(root: ShadowRoot): void {
    this.shadowRoots.push(root);
    for (const element of elementsWithGeneratedText(root)) this.#generating.add(element);
  }

  /** A wrapper gets no node: its content joins its parent's. */
  #passThrough(element: Element, look: Look, into: Content): void {
    const start = into.nodes.length;
    if (!look.inline) into.endRun();
    this.#collect(element, look, into);
    if (!look.inline) into.endRun();
    if (look.floating) for (const node of into.nodes.slice(start)) node.floating = true;
  }

  #addNode(element: Element, look: Look, into: Content): void {
    const { role, scrollable, floating } = look;
    const node = this.#describe(element, look.control, role);
    const content = new Content();
    this.#collect(element, look, content);
    content.endRun();
    node.actionable = CONTROL_ROLES.has(role) || standsAlone(element, look, content.nodes);
    if (!role && !node.actionable && !scrollable) {
      for (const child of content.nodes) into.add(Object.assign(child, { floating: child.floating || floating }));
      return;
    }
    node.scrollable = scrollable;
    node.floating = floating || DIALOG_ROLES.has(role);
    node.significant = node.actionable || SIGNIFICANT_ROLES.has(role);
    adopt(node, content);
    if (role === "textbox" && node.children.length === 0 && !node.value) [node.value, node.text] = [node.text, ""];
    if (role === "img" && !node.label && element.localName === "svg") node.label = nameOf(element, role);
    const empty = node.children.length === 0 && !node.text && !node.label;
    if (!empty || node.actionable || scrollable || KEPT_WHEN_EMPTY.has(role)) into.add(node);
  }

  #describe(element: Element, control: HTMLInputElement | undefined, role: string): TreeNode {
    const node = newNode(element, role || "generic");
    node.states = statesOf(control ?? element, role);
    node.value = fieldValueOf(control ?? element, role);
    if (control) node.name = squash(control.ariaLabel ?? (element as HTMLElement).innerText);
    else if (FIELD_ROLES.has(role) || element.localName === "input") node.name = nameOf(element, role);
    else if (element.hasAttribute("aria-labelledby")) node.name = nameOf(element, role);
    node.label = node.name ?? (element.hasAttributes() ? squash(ownLabelOf(element)) : "");
    const frameId = role === "iframe" && frameIdOf(element);
    if (frameId) this.frames.push(frameId);
    return node;
  }

  #collect(element: Element, look: Look, into: Content): void {
    if (look.hollow) return;
    if (element instanceof HTMLSelectElement) {
      if (look.visible) for (const option of element.options) if (!option.hidden) into.add(optionNode(option));
      return;
    }
    const generates = look.visible && this.#generating.has(element);
    if (generates) into.addText(element, generatedText(element, "::before"));
    forEachChild(element, (child) => this.visit(child, into, look));
    if (generates) into.addText(element, generatedText(element, "::after"));
  }
}
