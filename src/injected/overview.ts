// The first part of a long page: an open dialog, what is in view, and an outline of the rest.
import { excerpt } from "../core/text.js";
import { DIALOG_ROLES, LANDMARK_ROLES } from "./aria.js";
import { intersection, isElement, isVisible, rectOfText, viewportRect } from "./dom.js";
import { isFolded, lineOf, linesOf, listedChildren, sizeOf } from "./lines.js";
import { descendants, type TreeNode } from "./node.js";
import type { Entry, Line } from "./protocol.js";
import type { Tree } from "./tree.js";

const VIEW_BYTES = 5200;
const OUTLINE_BYTES = 2000;
const MAX_TEXT_IN_VIEW = 700;
/** What menus and side bars in view may take of the budget, where there is other content to show. */
const CHROME_SHARE = 0.3;
const CHROME_ROLES = new Set(["navigation", "banner", "complementary", "contentinfo"]);
const OUTLINED_ROLES = new Set([...LANDMARK_ROLES, "table", "grid", "iframe"]);

function rectOf({ source, last }: TreeNode): DOMRect {
  return isElement(source) && !last ? source.getBoundingClientRect() : rectOfText(source, last ?? source);
}

/** The nodes that are in view, and those that hold them, in document order. */
export function nodesInView(root: TreeNode): Set<TreeNode> {
  const inView = new Set<TreeNode>();
  const visit = (node: TreeNode, clip: DOMRect): boolean => {
    const rect = rectOf(node);
    const shown = intersection(rect, node.floating ? viewportRect() : clip);
    if (!shown && !node.floating && rect.width > 0 && rect.height > 0) return false;
    inView.add(node);
    const inner = node.scrollable ? (shown ?? new DOMRect()) : node.floating ? viewportRect() : clip;
    const children = node.source instanceof HTMLSelectElement ? [] : node.children;
    const holdsShown = children.filter((child) => visit(child, inner)).length > 0;
    if (holdsShown || (shown && children.length === 0)) return true;
    inView.delete(node);
    return false;
  };
  for (const child of root.children) visit(child, viewportRect());
  return inView;
}

export function openDialogs(tree: Tree): TreeNode[] {
  return [...tree.nodes.values()].filter(({ role, source }) => DIALOG_ROLES.has(role) && isVisible(source as Element));
}

/** Lists chosen nodes within a budget, and remembers those that it showed whole. */
export class Excerpt {
  readonly entries: Entry[] = [];
  readonly whole = new Set<TreeNode>();
  #spent = 0;
  #chromeSpent = 0;
  #cut = false;

  constructor(readonly budget: number) {}

  add(nodes: readonly TreeNode[], chosen: (node: TreeNode) => boolean, depth = 0, inChrome = false): void {
    for (const node of nodes) {
      if (this.#cut) return;
      if (this.whole.has(node) || !chosen(node)) continue;
      const chrome = inChrome || CHROME_ROLES.has(node.role);
      if (inChrome && this.#chromeSpent > this.budget * CHROME_SHARE) {
        this.entries.push({ depth, role: "…" });
        return;
      }
      const line = lineOf(node, depth);
      const shortened = (line.value?.length ?? 0) > MAX_TEXT_IN_VIEW;
      if (shortened) line.value = excerpt(line.value ?? "", MAX_TEXT_IN_VIEW);
      const children = isFolded(node) ? [] : listedChildren(node);
      if (children.length > 0 || line.frame) line.parent = true;
      if (!this.#spend(line, chrome)) return;
      this.add(children, node.source instanceof HTMLSelectElement ? () => true : chosen, depth + 1, chrome);
      if (!shortened && children.every((child) => this.whole.has(child))) this.whole.add(node);
    }
  }

  #spend(line: Line, chrome: boolean): boolean {
    const size = sizeOf(line);
    this.#spent += size;
    if (chrome) this.#chromeSpent += size;
    this.#cut = this.#spent > this.budget;
    this.entries.push(this.#cut ? { depth: line.depth, role: "…" } : line);
    return !this.#cut;
  }
}

function levelOf(node: TreeNode): number {
  return node.role === "heading" ? Number(node.states[0]?.split("=")[1]) : 0;
}

function* outline(tree: Tree, shown: ReadonlySet<TreeNode>): Generator<Entry> {
  const all = [...tree.nodes.values()].filter(
    (node) => !shown.has(node) && (node.role === "heading" || OUTLINED_ROLES.has(node.role)),
  );
  const estimate = (nodes: TreeNode[]): number => nodes.reduce((sum, node) => sum + 36 + node.text.length, 0);
  // Minor things go first, then every other one, so that the outline always spans the whole page.
  let kept = all;
  for (let level = 6; level >= 2 && estimate(kept) > OUTLINE_BYTES; level--) {
    const coarser = kept.filter((node) =>
      node.role === "heading" ? levelOf(node) < level : LANDMARK_ROLES.has(node.role),
    );
    if (coarser.filter((node) => node.role === "heading").length >= 5) kept = coarser;
  }
  const stride = Math.ceil(estimate(kept) / OUTLINE_BYTES);
  kept = kept.filter((_, index) => index % stride === 0);
  if (kept.length === 0) return;
  const part = kept.length < all.length ? ` (${kept.length} of ${all.length} headings and regions)` : "";
  yield { remark: `outline${part}; pass a ref as the target of browser_snapshot or browser_read:` };
  for (const node of kept) {
    const { frame: _, ...line } = lineOf(node, 0);
    const rows = /table|grid/.test(node.role) ? [...descendants(node)].filter(({ role }) => role === "row").length : 0;
    if (rows > 0) line.states?.push(`rows=${rows}`);
    yield line;
  }
}

export function* overview(tree: Tree): Generator<Entry> {
  const first = new Excerpt(VIEW_BYTES);
  const dialogs = openDialogs(tree).reverse();
  if (dialogs.length > 0) first.entries.push({ remark: "open dialog:" });
  first.add(dialogs, () => true);
  const inView = nodesInView(tree.root);
  first.entries.push({
    remark: `in view (from ${Math.round(scrollY)} of ${document.documentElement.scrollHeight} px):`,
  });
  first.add(tree.root.children, (node) => inView.has(node));
  yield* first.entries;
  yield* outline(tree, first.whole);
  if (tree.root.children.every((node) => first.whole.has(node))) return;
  yield { remark: "the rest, from the top:" };
  yield* linesOf(tree.root.children, 0, { skip: first.whole });
}
