// The document as a tree of nodes.
import { squash } from "../core/text.js";
import { fieldValueOf, roleOf, statesOf, withNameCache } from "./aria.js";
import { Content, withoutRepeatedLabels } from "./content.js";
import { descendants, MAX_NAME, newNode, type TreeNode } from "./node.js";
import { MAX_ELEMENTS, OPAQUE_TAGS, Walk } from "./walk.js";
import { forgetLabels } from "./world.js";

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

const BYTES_AROUND_A_LINE = 22;

export function buildTree(): Tree {
  forgetLabels();
  const walk = new Walk();
  const root = newNode(document, "document");
  const content = new Content();
  const top = document.documentElement as Element | null;
  if (top) withNameCache(() => walk.visit(top, content, { visible: true, pointer: false, recast: false }));
  content.endRun();
  root.children = withoutRepeatedLabels(content.nodes);
  for (const child of root.children) child.parent = root;

  const nodes = new Map<Node, TreeNode>();
  let size = 0;
  for (const node of descendants(root)) {
    // Generated text has its element for a source, and must not take that element's place.
    if (!nodes.has(node.source) || node.role !== "text") nodes.set(node.source, node);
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
