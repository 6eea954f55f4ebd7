// Searching the snapshot's lines.

import { clip, squash } from "../core/text.js";
import { CELL_ROLES } from "./aria.js";
import { isElement, parentOf } from "./dom.js";
import { lineOf, linesOf, standaloneLine } from "./lines.js";
import { descendants, type TreeNode, wordsOf } from "./node.js";
import type { Line } from "./protocol.js";
import { Refusal } from "./refusal.js";
import { masked } from "./screening.js";
import type { Tree } from "./tree.js";

export type Pattern = { text: string } | { regex: string; flags: string };

const CONTEXT = 150;
const MAX_BLOCK_LINES = 16;
/** Roles whose children read as one sentence or record, so that a match may span them. */
const BLOCK_ROLES = new Set(["paragraph", "row", "listitem", "term", "heading", ...CELL_ROLES]);

function matcher(pattern: Pattern): RegExp {
  if ("regex" in pattern) return new RegExp(pattern.regex, pattern.flags);
  const words = squash(pattern.text).split(" ");
  if (!words[0]) throw new Refusal("bad_input", "the text is empty");
  // A link within a sentence splits it, and the pieces are joined by spaces that the page may not have.
  const loosely = (word: string): string =>
    word.replace(/[!-/:-@[-`{-~\u2010-\u2027«»、。]/g, (mark) => ` ?${mark.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&")} ?`);
  return new RegExp(
    words
      .map(loosely)
      .join(" ")
      .replace(/^ \?| \?$/g, ""),
    "i",
  );
}

function ownWords({ label, text, value }: TreeNode): string[] {
  return [text, label, value].filter(Boolean);
}

/** The innermost nodes that match. */
export function matchingNodes(tree: Tree, pattern: Pattern): TreeNode[] {
  const regex = matcher(pattern);
  const found: TreeNode[] = [];
  const visit = (node: TreeNode): void => {
    const before = found.length;
    if (ownWords(node).some((words) => regex.test(masked(words)))) found.push(node);
    for (const child of node.children) visit(child);
    const spans = found.length === before && node.children.length > 1 && BLOCK_ROLES.has(node.role);
    if (spans && regex.test(masked(wordsOf(node)))) found.push(node);
  };
  tree.root.children.forEach(visit);
  return found;
}

function around(text: string, regex: RegExp): string {
  if (text.length <= 3 * CONTEXT) return text;
  const start = Math.max(0, text.search(regex) - CONTEXT);
  const end = start + 3 * CONTEXT;
  return `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
}

/** The row or paragraph that gives a match its meaning, if that is short. */
function blockOf(node: TreeNode): TreeNode {
  let block = node;
  for (let outer = node.parent; outer && BLOCK_ROLES.has(outer.role); outer = outer.parent) {
    if (outer.children.length > MAX_BLOCK_LINES || [...descendants(outer)].length > MAX_BLOCK_LINES) break;
    block = outer;
  }
  return block.parent?.source instanceof HTMLSelectElement ? block.parent : block;
}

/** A term is looked up for what it means. */
function startOfDefinition(term: TreeNode, depth: number): Line[] {
  const siblings = term.parent?.children ?? [];
  const definition = siblings
    .slice(siblings.indexOf(term) + 1, siblings.indexOf(term) + 4)
    .find(({ role }) => role === "definition");
  return definition ? [{ ...lineOf(definition, depth, true), value: clip(wordsOf(definition), 2 * CONTEXT) }] : [];
}

export function find(tree: Tree, pattern: Pattern, limit: number): { total: number; shown: number; lines: Line[] } {
  const regex = matcher(pattern);
  const matches = matchingNodes(tree, pattern);
  const blocks = new Map<TreeNode, TreeNode[]>();
  for (const match of matches) blocks.set(blockOf(match), [...(blocks.get(blockOf(match)) ?? []), match]);
  const chosen = new Set([...blocks.keys()].slice(0, limit));

  const lines: Line[] = [];
  let heading: TreeNode | undefined;
  let shownHeading: TreeNode | undefined;
  for (const node of tree.nodes.values()) {
    if (node.role === "heading") heading = node;
    if (!chosen.has(node)) continue;
    if (heading && heading !== shownHeading && heading !== node) lines.push(lineOf(heading, 0));
    shownHeading = heading;
    const depth = heading && heading !== node ? 1 : 0;
    if (node.children.length === 0 && node.actionable) lines.push({ ...standaloneLine(node), depth });
    else lines.push(lineOf(node, depth, isElement(node.source)));
    if (node.role === "term") lines.push(...startOfDefinition(node, depth));
    const inner =
      node.source instanceof HTMLSelectElement
        ? (blocks.get(node) ?? []).filter((match) => match !== node)
        : node.children;
    if (inner.length <= 4 * MAX_BLOCK_LINES && (BLOCK_ROLES.has(node.role) || inner !== node.children)) {
      lines.push(...linesOf(inner, depth + 1, { maxDepth: depth + 4 }));
    }
  }
  return {
    total: blocks.size,
    shown: chosen.size,
    lines: lines.map(({ frame: _, ...line }) =>
      line.value ? { ...line, value: around(masked(line.value), regex) } : line,
    ),
  };
}

export function scrollToMatch({ source }: TreeNode): void {
  (isElement(source) ? source : parentOf(source))?.scrollIntoView({ block: "center", behavior: "instant" });
}
