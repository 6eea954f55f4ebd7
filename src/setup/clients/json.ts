// JSON, with or without comments. The library's own `modify` would also reformat the neighbours of what it adds.
// Its main entry cannot be bundled.
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser/lib/esm/main.js";
import { BrokenText, type Format, lineEndingOf, spliced, withValue } from "./format.js";

/** What may stand between a value and the comma after it. */
const UP_TO_COMMA = /^(?:\s|\/\/[^\r\n]*(?![^\r\n])|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/;

const endOf = (node: Node): number => node.offset + node.length;

function treeOf(text: string, comments = true): Node | undefined {
  const errors: ParseError[] = [];
  const options = { allowEmptyContent: true, allowTrailingComma: comments, disallowComments: !comments };
  const tree = parseTree(text, errors, options);
  const [first] = errors;
  if (!first) return tree;
  const problem = printParseErrorCode(first.error).replace(/\B[A-Z]/g, " $&");
  throw new BrokenText(text.slice(0, first.offset).split(/\r\n|\r|\n/).length, `not JSON (${problem.toLowerCase()})`);
}

/** Of two with one name, the last counts. */
function propertyOf(object: Node | undefined, key: string): Node | undefined {
  return object?.type === "object" ? object.children?.findLast((one) => one.children?.[0]?.value === key) : undefined;
}

function nodeAt(root: Node | undefined, path: string[]): Node | undefined {
  return path.reduce((node, key) => propertyOf(node, key)?.children?.[1], root);
}

/** The white space that a node's line starts with. */
function marginOf(text: string, { offset }: Node): string {
  const start = Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1;
  return /^[ \t]*/.exec(text.slice(start, offset))?.[0] ?? "";
}

function spansLines(text: string, node: Node): boolean {
  return /[\r\n]/.test(text.slice(node.offset, endOf(node)));
}

function indentOf(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function written(text: string, value: unknown, margin: string): string {
  return JSON.stringify(value, null, indentOf(text)).replaceAll("\n", lineEndingOf(text) + margin);
}

function commaAfter(text: string, node: Node): number | undefined {
  const gap = UP_TO_COMMA.exec(text.slice(endOf(node)))?.[0];
  return gap === undefined ? undefined : endOf(node) + gap.length - 1;
}

function withProperty(text: string, object: Node, key: string, value: unknown): string {
  const last = object.children?.at(-1);
  const closing = endOf(object) - 1;
  // After any comment, which so stays beside what it speaks of.
  const at = text.slice(0, closing).trimEnd().length;
  const [eol, outer, name] = [lineEndingOf(text), marginOf(text, object), JSON.stringify(key)];
  const isOpen = spansLines(text, object);
  const margin = last && marginOf(text, last) !== outer ? marginOf(text, last) : outer + indentOf(text);
  const property =
    last && !isOpen ? ` ${name}: ${JSON.stringify(value)}` : `${eol}${margin}${name}: ${written(text, value, margin)}`;
  if (!last) return isOpen ? spliced(text, at, at, property) : spliced(text, at, closing, property + eol + outer);
  if (commaAfter(text, last) !== undefined) return spliced(text, at, at, `${property},`);
  return spliced(spliced(text, at, at, property), endOf(last), endOf(last), ",");
}

/** A list that ends as it did keeps that part's text, with its comments. */
function withReplaced(text: string, node: Node, value: unknown): string {
  const items = node.type === "array" ? (node.children ?? []) : [];
  if (!Array.isArray(value) || items.length === 0 || value.length < items.length) {
    const whole = spansLines(text, node) ? written(text, value, marginOf(text, node)) : JSON.stringify(value);
    return spliced(text, node.offset, endOf(node), whole);
  }
  const added = value.length - items.length;
  return items.reduceRight((edited, item, index) => {
    const wanted = value.slice(index === 0 ? 0 : index + added, index + added + 1);
    if (wanted.length === 1 && wanted[0] === item.value) return edited;
    return spliced(edited, item.offset, endOf(item), wanted.map((one) => JSON.stringify(one)).join(", "));
  }, text);
}

function set(text: string, path: string[], value: unknown): string {
  const root = treeOf(text);
  if (!root) {
    const eol = lineEndingOf(text);
    return set(`${text}${/[^\r\n]$/.test(text) ? eol : ""}{}${eol}`, path, value);
  }
  const node = nodeAt(root, path);
  if (node) return withReplaced(text, node, value);
  const [above, key = ""] = [path.slice(0, -1), path.at(-1)];
  const parent = nodeAt(root, above);
  return parent?.type === "object"
    ? withProperty(text, parent, key, value)
    : set(text, above, withValue({}, [key], value));
}

function remove(text: string, path: string[]): string {
  const parent = nodeAt(treeOf(text), path.slice(0, -1));
  const property = propertyOf(parent, path.at(-1) ?? "");
  if (!parent?.children || !property) return text;
  const previous = parent.children[parent.children.indexOf(property) - 1];
  const [own, earlier] = [commaAfter(text, property), previous && commaAfter(text, previous)];
  let edited = own === undefined ? text : spliced(text, own, own + 1);
  const lead = text.slice(text.slice(0, property.offset).trimEnd().length, property.offset);
  // Its line break goes with it, unless what follows on its line needs one.
  const takesLead = !/[\r\n]/.test(lead) || /^[ \t]*[\r\n]/.test(edited.slice(endOf(property)));
  const start = property.offset - (takesLead ? (/(?:\r\n|\r|\n)?[ \t]*$/.exec(lead)?.[0].length ?? 0) : 0);
  edited = spliced(edited, start, endOf(property));
  if (own === undefined && earlier !== undefined) edited = spliced(edited, earlier, earlier + 1);
  const emptied = /^\{\s+\}/.exec(edited.slice(parent.offset))?.[0];
  if (emptied) edited = spliced(edited, parent.offset, parent.offset + emptied.length, "{}");
  return remove(edited, path);
}

export function jsonFormat({ comments }: { comments: boolean }): Format {
  const parse = (text: string): unknown => {
    const tree = treeOf(text, comments);
    return tree ? getNodeValue(tree) : {};
  };
  return { parse, set, remove };
}
