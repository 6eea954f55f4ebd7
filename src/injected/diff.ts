// The lines added, changed and removed between two walks.
import { clip, excerpt } from "../core/text.js";
import { DIALOG_ROLES } from "./aria.js";
import { isElement } from "./dom.js";
import { identityOf, isReused } from "./identity.js";
import { bareLine, isFolded, lineOf, listedChildren } from "./lines.js";
import { descendants, type TreeNode } from "./node.js";
import type { Entry, Line, Mark } from "./protocol.js";
import type { Tree } from "./tree.js";

export interface Change {
  mark: Mark;
  node: TreeNode;
}

const MAX_REMOVED_SHOWN = 12;
const MAX_TEXT = 1000;
const URGENT_ROLES = new Set([...DIALOG_ROLES, "alert", "status"]);

function same(a: TreeNode, b: TreeNode): boolean {
  return (
    a.role === b.role &&
    a.label === b.label &&
    a.text === b.text &&
    a.value === b.value &&
    String(a.states) === String(b.states)
  );
}

function signatureOf({ role, label, text, value, states }: TreeNode): string {
  return [role, label, text, value, states].join("\n");
}

function isOptionOfSelect(node: TreeNode): boolean {
  return node.parent?.source instanceof HTMLSelectElement;
}

function hadRef({ source }: TreeNode): boolean {
  return isElement(source) && identityOf(source) !== undefined;
}

/** Whether the nodes that both walks have changed their order, as sorted rows do. */
function reordered(before: TreeNode, after: TreeNode, trees: [Tree, Tree]): boolean {
  if (after.children.length < 2) return false;
  const stayed = (parent: TreeNode, other: Tree): Node[] =>
    parent.children
      .map(({ source }) => source)
      .filter((source) => other.nodes.get(source)?.parent?.source === parent.source);
  const former = stayed(before, trees[1]);
  return stayed(after, trees[0]).some((source, index) => source !== former[index]);
}

export function compare(before: Tree, after: Tree): Change[] {
  const gone = new Map<string, TreeNode[]>();
  for (const node of before.nodes.values()) {
    if (after.nodes.has(node.source)) continue;
    const twins = gone.get(signatureOf(node));
    if (twins) twins.push(node);
    else gone.set(signatureOf(node), [node]);
  }
  const moved = new Set<TreeNode>(reordered(before.root, after.root, [before, after]) ? after.root.children : []);
  const changes: Change[] = [];
  const kept: TreeNode[] = [];
  for (const node of after.nodes.values()) {
    const former = before.nodes.get(node.source);
    if (former) {
      if (reordered(former, node, [before, after])) for (const child of node.children) moved.add(child);
      const shifted = moved.has(node) || former.parent?.source !== node.parent?.source;
      if (shifted) for (const child of node.children) moved.add(child);
      if (!shifted && same(former, node)) kept.push(node);
      // The select's own line shows its new value.
      else if (!isOptionOfSelect(node)) changes.push({ mark: "~", node });
      continue;
    }
    // Markup that was rendered again unchanged is news only if its ref is.
    const twin = gone.get(signatureOf(node))?.pop();
    if (!twin || hadRef(twin)) changes.push({ mark: twin ? "~" : "+", node });
  }
  const removed = new Set([...gone.values()].flat());
  if (changes.length + removed.size === 0) return [];
  const reused = kept.filter((node) => hadRef(node) && isReused(node.source as Element));
  const marks = new Map(
    [...changes, ...reused.map((node): Change => ({ mark: "~", node }))].map((change) => [change.node, change]),
  );
  const ordered = reused.length > 0 ? [...after.nodes.values()].flatMap((node) => marks.get(node) ?? []) : changes;
  return [
    ...ordered,
    ...[...before.nodes.values()].filter((node) => removed.has(node)).map((node): Change => ({ mark: "-", node })),
  ];
}

function isUrgent(node: TreeNode | undefined): boolean {
  return node !== undefined && (URGENT_ROLES.has(node.role) || isUrgent(node.parent));
}

function removedLine(node: TreeNode): Line {
  node.name ??= node.label || (node.actionable || node.role === "heading" ? node.text : "");
  const line = bareLine(node, 0);
  const id = isElement(node.source) ? identityOf(node.source)?.id : undefined;
  const inside = [...descendants(node)].flatMap((child) => child.text || child.label || []);
  const value = line.value ?? inside.slice(0, 12).join(" ");
  return { ...line, mark: "-", ...(id && { id }), ...(value && { value: clip(value, 80) }) };
}

export function describeChanges(changes: readonly Change[], maxLines: number): Entry[] {
  const listed = ({ node }: Change): boolean =>
    !node.parent || (!isFolded(node.parent) && (node.role !== "text" || listedChildren(node.parent).includes(node)));
  const present = changes.filter(({ mark }) => mark !== "-");
  const urgentFirst = [
    ...present.filter(({ node }) => isUrgent(node)),
    ...present.filter(({ node }) => !isUrgent(node)),
  ];
  const depths = new Map<TreeNode | undefined, number>();
  // The parent may be left out, as a wrapper that was drawn again unchanged is.
  const depthUnder = (node: TreeNode | undefined): number =>
    node ? (depths.get(node) ?? depthUnder(node.parent) - 1) + 1 : 0;
  const entries: Entry[] = (present.length > maxLines / 3 ? urgentFirst : present)
    .slice(0, maxLines)
    .filter(listed)
    .map(({ mark, node }) => {
      const depth = depthUnder(node.parent);
      depths.set(node, depth);
      const line = lineOf(node, depth);
      line.states = line.states?.filter((state) => state !== "active");
      return { ...line, mark, ...(line.value && { value: excerpt(line.value, MAX_TEXT) }) };
    });
  if (present.length > maxLines) {
    entries.push({
      remark: `… and ${present.length - maxLines} more lines added or changed; browser_snapshot has them`,
    });
  }
  const removed = new Set(changes.filter(({ mark }) => mark === "-").map(({ node }) => node));
  const outermost = [...removed].filter(({ parent }) => !parent || !removed.has(parent));
  entries.push(...outermost.slice(0, MAX_REMOVED_SHOWN).map(removedLine));
  if (outermost.length > MAX_REMOVED_SHOWN)
    entries.push({ remark: `… and ${outermost.length - MAX_REMOVED_SHOWN} more removed` });
  return entries;
}
