// The nodes that a walk makes of the document.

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

export const MAX_NAME = 300;

export function newNode(source: Node, role: string): TreeNode {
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
