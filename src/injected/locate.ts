// From a target to an element: by ref, name, text, selector or point.

import { nearest } from "../core/nearest.js";
import { clip, quote, squash } from "../core/text.js";
import { controlBehind, FIELD_ROLES } from "./aria.js";
import { allRoots, elementAt, focusedElement, isElement, isVisible, matches, parentOf } from "./dom.js";
import { hold } from "./handles.js";
import { type Identity, identityById, identityOf, isReused } from "./identity.js";
import { briefly, nameOfNode, standaloneLine } from "./lines.js";
import { type TreeNode, wordsOf } from "./node.js";
import { currentTree, freshenTree, nodeAround, nodeFor } from "./observation.js";
import type { Held, Line, Matches, Point, Purpose, Rank } from "./protocol.js";
import { Refusal } from "./refusal.js";
import { fits, rowsOf } from "./rows.js";
import { masked, quotesSecret, selectMasked, takeScreenedTree } from "./screening.js";
import { looseNode } from "./tree.js";
import { labelsOf } from "./world.js";

const MAX_CANDIDATES = 10;

function elementNodes(): TreeNode[] {
  return [...currentTree().nodes.values()].filter(
    ({ role, source }) => role !== "text" && !(source instanceof HTMLOptionElement),
  );
}

/** Elements like the one that a stale ref stood for, those in a row like its own first. */
function lookAlikes({ role, name, rows }: Identity): Line[] {
  const inSameRow = ({ source }: TreeNode): boolean =>
    rows.every((key) => rowsOf(source as Element).some((row) => fits(key, row)));
  const sameRole = elementNodes().filter((node) => node.role === role);
  const alike = nearest(name, sameRole, {
    spell: (node) => node.label || wordsOf(node),
    limit: 500,
    tolerance: name ? 0.5 : 1,
  });
  const sameRow = rows.length > 0 ? alike.filter(inSameRow) : [];
  return (sameRow.length > 0 ? sameRow : alike).slice(0, 5).map((node) => standaloneLine(node));
}

/** A countdown or a counter in a name may run on; a price may not. */
function withoutDigits(name: string): string {
  return /\p{Sc}|\d[.,]\d\d\b|\d{3}/u.test(name) ? name : name.replace(/\d+/g, "#");
}

export function byId(id: number): Held {
  freshenTree();
  const identity = identityById(id);
  if (!identity) throw new Refusal("stale_ref", "its element is no longer known");
  const { role, name, rows } = identity;
  const row = rows
    .at(-1)
    ?.pieces.map(({ text }) => text)
    .join(" ");
  const was = `it was ${role}${name ? ` ${quote(clip(name, 80))}` : ""}${row && row !== name ? ` in the row ${quote(clip(row, 60))}` : ""}`;
  const stale = (why: string, entries = lookAlikes(identity)): Refusal =>
    new Refusal("stale_ref", `${was}, ${why}`, { entries });
  const element = identity.element.deref();
  if (!element?.isConnected) throw stale("which has left the page");
  if (identityOf(element) !== identity || isReused(element))
    throw stale("and the page now uses that element for another row");
  const node = currentTree().nodes.get(element);
  if (node?.actionable && withoutDigits(nameOfNode(node)) !== withoutDigits(name)) {
    throw stale(`and has become ${briefly(node)}`, [standaloneLine(node)]);
  }
  // A hidden element has no name to compute; it keeps the one that the agent knows.
  return hold(node ?? { ...looseNode(element), name });
}

function suits(node: TreeNode, purpose: Purpose): boolean {
  if (purpose === "fill") return FIELD_ROLES.has(node.role);
  if (purpose === "upload") return node.states.includes("type=file");
  return purpose === "read" ? !node.actionable : node.actionable;
}

function mayBeNamed(node: TreeNode, word: string): boolean {
  // Captions and legends name their parents; for the rest the cheap words rule nearly everything out.
  if (node.name !== undefined || /^(table|group|figure)$/.test(node.role)) return true;
  return node.label.includes(word) || (node.role !== "row" && wordsOf(node).includes(word)) || !wordsOf(node);
}

function byName(target: string): TreeNode[] {
  const word = target.split(" ").reduce((a, b) => (b.length > a.length ? b : a));
  const named = elementNodes().filter((node) => mayBeNamed(node, word) && nameOfNode(node) === target);
  return named.filter((node) => !named.some((other) => other.parent === node));
}

/** "Inbox (3)" for "Inbox": whoever plans a step cannot know the count. */
function byNameBeforeCount(target: string): TreeNode[] {
  return elementNodes().filter(
    (node) =>
      node.actionable &&
      (node.label || wordsOf(node)).startsWith(target) &&
      nameOfNode(node).replace(/ ?\(\d+\)$/, "") === target,
  );
}

function byText(target: string): TreeNode[] {
  return [...currentTree().nodes.values()]
    .filter(({ text, source }) => text === target && !(source instanceof HTMLOptionElement))
    .flatMap((node) => {
      const parent = parentOf(node.source);
      return isElement(node.source) ? [node] : parent ? [nodeFor(parent)] : [];
    });
}

/** Text that a line shows as part of its own, such as an item of a list that handles its items' clicks. */
function byInnerText(target: string): Element[] {
  const found: Element[] = [];
  for (const { source, text } of elementNodes()) {
    const parts = text.includes(target) ? [...(source as Element).querySelectorAll("*")] : [];
    found.push(
      ...parts.filter(
        (part) => part.childElementCount === 0 && squash(part.textContent ?? "") === target && isVisible(part),
      ),
    );
  }
  return found;
}

/** A field whose label is text that stands before it. */
function fieldsAfter(texts: readonly Node[]): TreeNode[] {
  const order = [...currentTree().nodes.values()];
  return order.filter((node, index) => {
    const previous = order[index - 1]?.source;
    return (
      FIELD_ROLES.has(node.role) && previous && texts.some((text) => text === previous || text === parentOf(previous))
    );
  });
}

function bySelector(selector: string): Element[] {
  try {
    const all = allRoots().flatMap((root) => selectMasked(root, selector));
    const visible = all.length > 1 && all.length <= 200 ? all.filter(isVisible) : [];
    return visible.length > 0 ? visible : all;
  } catch {
    return [];
  }
}

export function search(target: string, purpose: Purpose): Matches {
  if (!takeScreenedTree()) freshenTree();
  const wanted = squash(target);
  const named = byName(wanted);
  const following = (): TreeNode[] =>
    purpose === "fill" ? fieldsAfter(byText(wanted).map(({ source }) => source)) : [];
  const ways: [Rank, () => (TreeNode | Element)[]][] = [
    [0, () => named.filter((node) => suits(node, purpose))],
    // Text before a field that has a label of its own is more likely the caption of a group.
    [1, () => following().filter(({ source }) => labelsOf(source as Element).length === 0)],
    [2, following],
    [2, () => named],
    [3, () => byText(wanted)],
    [3, () => byInnerText(wanted)],
    [3, () => (purpose === "point" ? byNameBeforeCount(wanted) : [])],
    [4, () => bySelector(target)],
  ];
  for (const [rank, find] of quotesSecret(wanted) ? ways.slice(-1) : ways) {
    const all = find();
    if (all.length === 0) continue;
    const nodes = all.slice(0, MAX_CANDIDATES).map((item) => (item instanceof Element ? nodeFor(item) : item));
    return { rank, total: all.length, found: nodes.map((node) => hold(node, { amongOthers: all.length > 1 })) };
  }
  return { rank: 4, total: 0, found: [] };
}

/** Controls whose names are near a target that matched nothing. */
export function suggest(target: string): Line[] {
  takeScreenedTree();
  const controls = elementNodes().filter((node) => node.actionable);
  const spell = (node: TreeNode): string => masked(node.label || wordsOf(node));
  return nearest(target, controls, { spell, limit: 5, tolerance: 0.5 }).map((node) => standaloneLine(node));
}

export function byPoint(point: Point): Held {
  const element = elementAt(point);
  if (!element)
    throw new Refusal("bad_input", `the point is outside the viewport, which is ${innerWidth}×${innerHeight}`);
  return hold(nodeAround(element), { element });
}

export function byFocus(): Held | null {
  const element = focusedElement();
  return element && hold(nodeFor(element));
}

/** The form control that an element stands for: itself, its label's, or the only one within it. */
export function controlOf(
  element: Element,
  selector = "input:not([type=hidden]), textarea, select, [contenteditable]",
): Element {
  if (element instanceof HTMLLabelElement) return controlBehind(element) ?? element.control ?? element;
  if (matches(element, selector) || (element as HTMLElement).isContentEditable) return element;
  const within = [element, ...(element.shadowRoot ? allRoots(element.shadowRoot) : [])].flatMap((root) => [
    ...root.querySelectorAll(selector),
  ]);
  const candidates = within.length > 1 ? within.filter(isVisible) : within;
  return candidates.length === 1 ? (candidates[0] as Element) : element;
}
