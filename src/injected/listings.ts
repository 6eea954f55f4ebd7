// Long listings, handed to the daemon a batch at a time.
import { setBounded } from "../core/bounded.js";
import { holds, parentOf } from "./dom.js";
import { lineOf, linesOf, sizeOf } from "./lines.js";
import type { TreeNode } from "./node.js";
import { currentTree, nodeFor } from "./observation.js";
import { Excerpt, nodesInView, overview } from "./overview.js";
import type { Batch, Entry } from "./protocol.js";
import { Refusal } from "./refusal.js";
import { forgetRows } from "./rows.js";
import { MAX_ELEMENTS } from "./walk.js";

const BATCH_BYTES = 8500;
const MAX_OPEN_LISTINGS = 4;

const open = new Map<number, Iterator<Entry>>();
let lastListing = 0;
let lastInView = new Set<Node>();

function nextBatch(id: number, listing: Iterator<Entry>): Batch {
  const entries: Entry[] = [];
  forgetRows();
  open.delete(id);
  for (let size = 0; size < BATCH_BYTES; ) {
    const next = listing.next();
    if (next.done) return { entries };
    entries.push(next.value);
    size += "remark" in next.value ? 40 : sizeOf(next.value);
  }
  setBounded(open, id, listing, MAX_OPEN_LISTINGS);
  return { entries, more: id };
}

export function continueListing(id: number): Batch {
  const listing = open.get(id);
  if (!listing) throw new Refusal("stale_ref", "newer snapshots have replaced this one");
  return nextBatch(id, listing);
}

/** A heading stands for its section: all that follows it, up to the next heading of its level. */
function sectionOf(heading: TreeNode): TreeNode[] {
  const level = (node: TreeNode): string => (node.role === "heading" ? (node.states[0] ?? "") : "z");
  const siblings = heading.parent?.children ?? [heading];
  const following = siblings.slice(siblings.indexOf(heading));
  const end = following.findIndex((node, index) => index > 0 && level(node) <= level(heading));
  return end < 0 ? following : following.slice(0, end);
}

function* targetLines(target: Element, maxDepth: number | undefined): Generator<Entry> {
  const { nodes } = currentTree();
  const node = nodes.get(target);
  if (node?.source instanceof HTMLSelectElement) {
    yield lineOf(node, 0);
    yield* linesOf(node.children, 1);
  } else if (node) {
    yield* linesOf(node.role === "heading" ? sectionOf(node) : [node], 0, { maxDepth });
  } else {
    const inside = new Set([...nodes.values()].filter(({ source }) => holds(target, parentOf(source))));
    const outermost = [...inside].filter(({ parent }) => !parent || !inside.has(parent));
    yield* linesOf(outermost.length > 0 ? outermost : [nodeFor(target)], 0, { maxDepth });
  }
}

export interface ListingOptions {
  /** Start with an open dialog, what is in view and an outline. */
  usefulFirst?: boolean;
  maxDepth?: number | undefined;
}

function* listing(target: Element | undefined, { usefulFirst, maxDepth }: ListingOptions): Generator<Entry> {
  const tree = currentTree();
  if (tree.truncated) yield { remark: `note: only the first ${MAX_ELEMENTS} elements of this page are listed` };
  if (target) yield* targetLines(target, maxDepth);
  else yield* usefulFirst ? overview(tree) : linesOf(tree.root.children, 0, { maxDepth });
}

export function startListing(target: Element | undefined, options: ListingOptions): Batch {
  return nextBatch(++lastListing, listing(target, options));
}

export function rememberView(): void {
  lastInView = new Set([...nodesInView(currentTree().root)].map(({ source }) => source));
}

/** The lines that have come into view since `rememberView`. */
export function newlyInView(): Entry[] {
  const { root } = currentTree();
  const inView = nodesInView(root);
  const isNew = (node: TreeNode): boolean =>
    inView.has(node) && (!lastInView.has(node.source) || node.children.some(isNew));
  const lines = new Excerpt(6000);
  lines.add(root.children, isNew);
  lastInView = new Set();
  return lines.entries;
}
