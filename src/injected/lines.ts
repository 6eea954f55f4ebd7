// From the tree's nodes to snapshot lines.
import { clip, excerpt, hasLetter, quote } from "../core/text.js";
import { CELL_ROLES, CONTENT_NAMED_ROLES, DIALOG_ROLES, LANDMARK_ROLES, nameOf } from "./aria.js";
import { repeatsName } from "./content.js";
import { focusedElement, isElement, matches } from "./dom.js";
import { seesAllGeneratedText } from "./generated.js";
import { hintsFor, rowHintFor } from "./hints.js";
import { identify } from "./identity.js";
import { MAX_NAME, type TreeNode } from "./node.js";
import type { Line } from "./protocol.js";
import { frameIdOf } from "./registry.js";
import { labelsOf } from "./world.js";

/** Roles that are no controls but make useful targets: to read, scroll, drag or picture. */
const TARGET_ROLES = new Set([
  ...LANDMARK_ROLES,
  ...DIALOG_ROLES,
  ..."heading img iframe canvas video audio table grid row article tabpanel radiogroup menu tree".split(" "),
]);
/** Roles named by a legend or caption among their children. */
const CAPTIONED_ROLES = new Set(["group", "radiogroup", "figure"]);
const MAX_LISTED_OPTIONS = 12;

function compact(text: string): string {
  return text.replaceAll(" ", "");
}

/** Whether a name already says what the text says. */
function says(name: string, text: string): boolean {
  return name === text || compact(name).includes(compact(text));
}

/** Most links, buttons and cells hold plain text alone. The walk has that already, so they need no name computed. */
function isNamedByItsText(element: Element, { role, label, text }: TreeNode): boolean {
  const plain = element.childElementCount === 0 && !element.shadowRoot && label === "" && text !== "";
  return plain && CONTENT_NAMED_ROLES.has(role) && seesAllGeneratedText() && labelsOf(element).length === 0;
}

export function nameOfNode(node: TreeNode): string {
  const { source, role } = node;
  if (!isElement(source) || role === "text") return "";
  if (node.name !== undefined) return node.name;
  const structured = node.children.length > 0 && CELL_ROLES.has(role);
  const fromContent = CONTENT_NAMED_ROLES.has(role) || (role === "generic" && node.actionable);
  const fallback = node.label || (fromContent ? node.text : "");
  const known = structured || role === "generic" || !source.isConnected || isNamedByItsText(source, node);
  const computed = known ? "" : nameOf(source, role);
  node.name = computed || fallback;
  return node.name;
}

/** A long `<select>` is listed only when it is the target of a snapshot. */
export function isFolded(node: TreeNode): boolean {
  return node.source instanceof HTMLSelectElement && node.children.length > MAX_LISTED_OPTIONS;
}

/** The children that add something to their parent's line. */
export function listedChildren(node: TreeNode): TreeNode[] {
  if (CAPTIONED_ROLES.has(node.role)) return node.children.filter((child) => !repeatsName(child, nameOfNode(node)));
  if (node.children.length === 0 || !CONTENT_NAMED_ROLES.has(node.role)) return node.children;
  const name = nameOfNode(node);
  if (name.length > MAX_NAME) return node.children;
  return node.children.filter((child) => child.role !== "text" || !says(name, child.text));
}

function wantsRef(node: TreeNode): boolean {
  const plainItem = node.role === "listitem" && !(node.children.length === 1 && node.children[0]?.actionable);
  return node.actionable || node.scrollable || plainItem || TARGET_ROLES.has(node.role);
}

function urlHint(link: Element): string[] {
  const href = link.getAttribute("href");
  // A link that only runs a script has no address to tell it by.
  return href && !/^\s*(#!?$|javascript:)/i.test(href) ? [`url=${quote(clip(href, 200))}`] : [];
}

/** A line without a ref. It also serves for a node that has left the page. */
export function bareLine(node: TreeNode, depth: number): Line {
  const name = nameOfNode(node);
  const text = name.length <= MAX_NAME && says(name, node.text) ? "" : node.text;
  const line: Line = { depth, role: node.role, states: [...node.states] };
  if (name && !(name.length > MAX_NAME && name === text)) line.name = clip(name, MAX_NAME);
  if (node.value || text) line.value = node.value ? excerpt(node.value, MAX_NAME) : text;
  return line;
}

export function lineOf(node: TreeNode, depth: number, withRef = wantsRef(node)): Line {
  const line = bareLine(node, depth);
  const element = node.source;
  if (!isElement(element) || node.role === "text") return line;
  const states = line.states ?? [];
  if (node.scrollable) states.push("scrollable");
  if (isFolded(node)) states.push(`options=${node.children.length}`);
  if (node.actionable && node.role === "generic" && node.parent)
    states.push(matches(element, "[draggable=true]") ? "draggable" : "clickable");
  const words = line.name ?? node.text;
  if (node.actionable && !hasLetter(words) && !/\d/.test(words) && node.children.length === 0) {
    const address = node.role === "link" ? urlHint(element) : [];
    states.push(...(address.length > 0 ? address : hintsFor(element, node)));
  }
  if (node.actionable && element === focusedElement()) states.push("active");
  if (withRef && element.isConnected) line.id = identify(element, node.role, nameOfNode(node));
  const frame = frameIdOf(element);
  if (frame) line.frame = frame;
  return line;
}

/** A line that stands without its surroundings, as a match or a candidate does. */
export function standaloneLine(node: TreeNode, withRef?: boolean): Line {
  const line = lineOf(node, 0, withRef);
  const { source } = node;
  if (line.value) line.value = excerpt(line.value, MAX_NAME);
  if (isElement(source) && node.actionable && !line.states?.some((state) => /^(near|url)=/.test(state))) {
    const row = rowHintFor(source).filter((hint) => hint !== `in=${quote(line.name ?? line.value ?? "")}`);
    line.states?.push(...row, ...(node.role === "link" ? urlHint(source) : []));
  }
  return line;
}

/** How a message names a node: `button "Save"`. */
export function briefly(node: TreeNode): string {
  const name = nameOfNode(node) || node.text;
  return name ? `${node.role} ${quote(clip(name, 80))}` : node.role;
}

export interface ListOptions {
  maxDepth?: number | undefined;
  skip?: ReadonlySet<TreeNode>;
}

/** The lines of some nodes and all below them, named only as they are asked for. */
export function* linesOf(nodes: readonly TreeNode[], depth: number, options: ListOptions = {}): Generator<Line> {
  for (const node of nodes) {
    if (options.skip?.has(node)) continue;
    const children = isFolded(node) ? [] : listedChildren(node);
    const cut = children.length > 0 && depth + 1 >= (options.maxDepth ?? Number.POSITIVE_INFINITY);
    const line = cut ? lineOf(node, depth, true) : lineOf(node, depth);
    if (cut) line.states?.push(`children=${children.length}`);
    else if (children.length > 0 || line.frame) line.parent = true;
    yield line;
    if (!cut) yield* linesOf(children, depth + 1, options);
  }
}

export function sizeOf({ depth, role, name = "", value = "", states = [], id }: Line): number {
  const text = name + value + states.join("[] ");
  const bytes = /^[ -~]*$/.test(text) ? text.length : new TextEncoder().encode(text).length;
  return 2 * depth + role.length + bytes + (id ? 20 : 8);
}
