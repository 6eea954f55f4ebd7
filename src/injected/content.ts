// A node's content: runs of text and child nodes, without what only repeats a name.
import { squash } from "../core/text.js";
import { CONTENT_NAMED_ROLES, CONTROL_ROLES } from "./aria.js";
import { MAX_NAME, newNode, type TreeNode, wordsOf } from "./node.js";

/** Items stay apart even in a container that takes their clicks, as a sortable list does. */
const STRUCTURE_ROLES = new Set(["list", "listitem", "table", "row", "article"]);

/** Collects a node's children, joining neighbouring inline text into runs. */
export class Content {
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

/** Whether a node is plain text, or a `label` that a script ties to its field, and says no more than a name does. */
export function repeatsName(node: TreeNode, name: string | undefined): boolean {
  const plain = node.role === "text" || (node.role === "generic" && node.source instanceof HTMLLabelElement);
  if (!plain || !node.text || !name?.startsWith(node.text)) return false;
  // A name may end in a mark for "required".
  return /^[ *:]*$/.test(name.slice(node.text.length));
}

/** Drops the text that only repeats the name of the field beside it. */
export function withoutRepeatedLabels(children: TreeNode[]): TreeNode[] {
  const labels = (node: TreeNode, field: TreeNode | undefined): boolean =>
    field?.actionable === true && repeatsName(node, field.name);
  return children.filter((node, index) => !labels(node, children[index + 1]) && !labels(node, children[index - 1]));
}

/** Gives a node its content: as its text where that says it all, else as its children. */
export function adopt(node: TreeNode, content: Content): void {
  content.endRun();
  const children = content.nodes;
  const holdsSignificant = children.some((child) => child.significant);
  node.significant ||= holdsSignificant;
  node.floating ||= children.some((child) => child.floating);
  node.children = holdsSignificant ? withoutRepeatedLabels(children) : children;
  const onlyText = children.length === 1 && children[0]?.role === "text";
  const structured = children.some(({ role }) => STRUCTURE_ROLES.has(role)) && !CONTROL_ROLES.has(node.role);
  if (onlyText || (!holdsSignificant && !structured && (node.actionable || CONTENT_NAMED_ROLES.has(node.role)))) {
    const text = wordsOf(node.children.length > 0 ? node : newNode(node.source, ""));
    if (onlyText || text.length <= MAX_NAME) {
      node.text = text;
      node.children = [];
    }
  }
  for (const child of node.children) child.parent = node;
}
