// One walk over the rendered document. It leaves names for later: a result shows few of a long page's lines.
import { squash } from "../core/text.js";
import {
  CELL_ROLES,
  CONTENT_NAMED_ROLES,
  CONTROL_ROLES,
  controlBehind,
  DIALOG_ROLES,
  FIELD_ROLES,
  fieldValueOf,
  nameOf,
  ownLabelOf,
  roleOf,
  statesOf,
  withNameCache,
} from "./aria.js";
import { forEachChild, isElement, NEVER_RENDERED } from "./dom.js";
import { frameIdOf, listenedGesture } from "./registry.js";
import { forgetLabels, isPassword, trueValue } from "./world.js";

export interface TreeNode {
  /** The element, or the first text node of a run of text. */
  readonly source: Node;
  /** The last text node of a run. */
  last?: Node;
  role: string;
  parent?: TreeNode;
  children: TreeNode[];
  states: readonly string[];
  /** A cheap stand-in for the name: the element's own label, or for a field the name itself. */
  label: string;
  /** The content of a node that has no children. */
  text: string;
  value: string;
  name?: string;
  /** An agent can act on it. */
  actionable: boolean;
  /** It is, or holds, a control, a heading or a frame. */
  significant: boolean;
  /** It is, or holds, something that may be drawn outside its parent's box. */
  floating: boolean;
  scrollable: boolean;
}

export interface Tree {
  root: TreeNode;
  nodes: Map<Node, TreeNode>;
  shadowRoots: ShadowRoot[];
  frames: string[];
  passwords: string[];
  size: number;
  /** The walk stopped at `MAX_ELEMENTS`. */
  truncated: boolean;
}

export const MAX_ELEMENTS = 200_000;
export const MAX_NAME = 300;
const OPAQUE_TAGS = new Set(["input", "textarea", "img", "iframe", "frame", "video", "audio", "progress", "meter"]);
const KEPT_WHEN_EMPTY = new Set(["iframe", "canvas", "video", "audio", "separator", "progressbar", ...CELL_ROLES]);
const BYTES_AROUND_A_LINE = 22;

function newNode(source: Node, role: string): TreeNode {
  return {
    source,
    role,
    children: [],
    states: [],
    label: "",
    text: "",
    value: "",
    actionable: false,
    significant: false,
    floating: false,
    scrollable: false,
  };
}

/** Collects a node's children, joining neighbouring inline text into runs. */
class Content {
  readonly nodes: TreeNode[] = [];
  #run: TreeNode | undefined;

  addText(source: Node, text: string): void {
    if (!this.#run && !/\S/.test(text)) return;
    this.#run ??= newNode(source, "text");
    this.#run.text += text;
    this.#run.last = source;
  }

  endRun(): void {
    const run = this.#run;
    if (!run) return;
    this.#run = undefined;
    run.text = squash(run.text);
    if (run.text) this.nodes.push(run);
  }

  add(node: TreeNode): void {
    this.endRun();
    this.nodes.push(node);
  }
}

interface Inherited {
  visible: boolean;
  /** Inside a control or under a pointer cursor already, so a pointer cursor says nothing new. */
  pointer: boolean;
}

/** A node's words, in reading order. */
export function wordsOf(node: TreeNode): string {
  return node.children.length > 0 ? node.children.map(wordsOf).filter(Boolean).join(" ") : node.text || node.label;
}

export function* descendants(node: TreeNode): Generator<TreeNode> {
  const stack = node.children.toReversed();
  for (let next = stack.pop(); next; next = stack.pop()) {
    yield next;
    for (let index = next.children.length - 1; index >= 0; index--) stack.push(next.children[index] as TreeNode);
  }
}

/** Drops the text that only repeats the name of the field beside it. */
function withoutRepeatedLabels(children: TreeNode[]): TreeNode[] {
  const names = (node: TreeNode | undefined, text: string): boolean => node?.actionable === true && node.name === text;
  return children.filter(
    ({ role, text }, index) =>
      role !== "text" || !(names(children[index + 1], text) || names(children[index - 1], text)),
  );
}

function adopt(node: TreeNode, content: Content): void {
  content.endRun();
  const children = content.nodes;
  const holdsSignificant = children.some((child) => child.significant);
  node.significant ||= holdsSignificant;
  node.floating ||= children.some((child) => child.floating);
  node.children = holdsSignificant ? withoutRepeatedLabels(children) : children;
  const onlyText = children.length === 1 && children[0]?.role === "text";
  if (onlyText || (!holdsSignificant && (node.actionable || CONTENT_NAMED_ROLES.has(node.role)))) {
    const text = wordsOf(node.children.length > 0 ? node : newNode(node.source, ""));
    if (onlyText || text.length <= MAX_NAME) {
      node.text = text;
      node.children = [];
    }
  }
  for (const child of node.children) child.parent = node;
}

function scrolls(element: Element, style: CSSStyleDeclaration): boolean {
  if (!/auto|scroll/.test(style.overflow) || element === document.documentElement) return false;
  return element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
}

class Walk {
  readonly shadowRoots: ShadowRoot[] = [];
  readonly frames: string[] = [];
  readonly passwords: string[] = [];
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
    if (element instanceof HTMLInputElement && isPassword(element)) this.passwords.push(trueValue(element));
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === "none") return;
    const gesture = tag === "html" || tag === "body" ? undefined : listenedGesture(element);
    if (element.hasAttributes() && element.matches("[aria-hidden=true], [hidden=until-found]") && !gesture) return;
    if (element.shadowRoot) this.shadowRoots.push(element.shadowRoot);

    const visible = style.visibility === "visible";
    const control = tag === "label" ? controlBehind(element) : undefined;
    const role = visible ? roleOf(control ?? element) : "";
    const isControl = CONTROL_ROLES.has(role);
    const pointer = isControl || style.cursor === "pointer";
    const inline = display === "inline" || display === "contents";
    const boxed = !inline && !display.startsWith("table-");
    const scrollable = boxed && visible && scrolls(element, style);
    const floating = boxed && /fixed|absolute|sticky/.test(style.position);
    const labelling = element instanceof HTMLLabelElement && element.control !== null;
    const looksClickable =
      (pointer && !inherited.pointer && !labelling) || element.getAttribute("draggable") === "true";
    const responds = visible && !isControl && (looksClickable || gesture !== undefined);
    const below = { visible, pointer: pointer || inherited.pointer };

    if (!role && !responds && !scrollable) {
      const start = into.nodes.length;
      if (!inline) into.endRun();
      if (!OPAQUE_TAGS.has(tag)) forEachChild(element, (child) => this.visit(child, into, below));
      if (!inline) into.endRun();
      if (floating) for (const node of into.nodes.slice(start)) node.floating = true;
      return;
    }

    const node = this.#describe(element, control, role);
    const content = this.#contentOf(element, below);
    node.scrollable = scrollable;
    node.floating = floating || DIALOG_ROLES.has(role);
    node.actionable = isControl || (responds && standsAlone(content, looksClickable, gesture === "drop"));
    node.significant = node.actionable || role === "heading" || role === "iframe" || role === "canvas";
    if (!role && !node.actionable && !scrollable) {
      for (const child of content.nodes) into.add(Object.assign(child, { floating: child.floating || floating }));
      return;
    }
    adopt(node, content);
    if (node.role === "textbox" && node.children.length === 0 && !node.value) [node.value, node.text] = [node.text, ""];
    if (role === "img" && !node.label && tag === "svg") node.label = nameOf(element, role);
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

  #contentOf(element: Element, inherited: Inherited): Content {
    const content = new Content();
    if (element instanceof HTMLSelectElement) {
      for (const option of element.options) if (!option.hidden) content.add(optionNode(option));
    } else if (!OPAQUE_TAGS.has(element.localName)) {
      forEachChild(element, (child) => this.visit(child, content, inherited));
    }
    content.endRun();
    return content;
  }
}

function optionNode(option: HTMLOptionElement): TreeNode {
  const name = squash(option.label);
  const states = [option.matches(":disabled") && "disabled", option.selected && "selected"].filter(
    (state) => state !== false,
  );
  return { ...newNode(option, "option"), name, label: name, states, significant: true };
}

/** Whether an element that responds to the pointer is a target itself, and not a container that handles its children's events. */
function standsAlone(content: Content, looksClickable: boolean, takesDrops: boolean): boolean {
  const [only, second] = content.nodes;
  if (only?.actionable && !second && !takesDrops) return false;
  return (
    looksClickable ||
    takesDrops ||
    !content.nodes.some(holdsActionable) ||
    (content.nodes.some(({ role }) => role === "text") && content.nodes.length <= 6)
  );
}

function holdsActionable(node: TreeNode): boolean {
  return node.actionable || (node.significant && node.children.some(holdsActionable));
}

export function buildTree(): Tree {
  forgetLabels();
  const walk = new Walk();
  const root = newNode(document, "document");
  const content = new Content();
  const top = document.documentElement as Element | null;
  if (top) withNameCache(() => walk.visit(top, content, { visible: true, pointer: false }));
  content.endRun();
  root.children = withoutRepeatedLabels(content.nodes);
  for (const child of root.children) child.parent = root;

  const nodes = new Map<Node, TreeNode>();
  let size = 0;
  for (const node of descendants(root)) {
    nodes.set(node.source, node);
    size +=
      BYTES_AROUND_A_LINE + node.role.length + (node.text || node.label).length + Math.min(node.value.length, MAX_NAME);
  }
  const { shadowRoots, frames, passwords, elements } = walk;
  return {
    root,
    nodes,
    shadowRoots,
    frames,
    passwords: passwords.filter(Boolean),
    size,
    truncated: elements > MAX_ELEMENTS,
  };
}

/** A node for an element that has none in the tree, such as a plain `div` matched by a selector. */
export function looseNode(element: Element): TreeNode {
  const role = roleOf(element);
  const text = element instanceof HTMLElement && !OPAQUE_TAGS.has(element.localName) ? element.innerText : "";
  return {
    ...newNode(element, role || "generic"),
    states: statesOf(element, role),
    value: fieldValueOf(element, role),
    text: element instanceof HTMLSelectElement ? "" : squash(text.slice(0, MAX_NAME)),
    actionable: true,
  };
}
