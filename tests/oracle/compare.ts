// Brings tabwarden's snapshot and Playwright's to one form. They differ on purpose in these ways, and no others:
//  1. Row groups and inline formatting get no line, and nor do links' addresses or placeholders.
//  2. Rows, and cells that hold controls, are not named from their content: their children say the same.
//  3. A `summary` is a button.
//  4. Label text that only repeats its field's name is dropped.
//  5. There are more states, such as `required`, and hints for nameless controls.
//  6. An element with no role gets a `generic` line if it can be clicked or scrolled.
//  7. A long `select` is folded.
//  8. Names are clipped at 300 characters.
//  9. Empty containers and nameless images get no line; nor do the images and paragraphs that make up a name.
// 10. A heading with no level has ARIA's default, 2.
import { parse } from "yaml";

const UNLISTED = new Set(
  "rowgroup code emphasis strong subscript superscript time mark document generic text".split(" "),
);
const SHARED_STATES = /^(checked|disabled|expanded|level|pressed|selected)\b/;
const CELLS = /^(cell|gridcell|columnheader|rowheader)$/;
const NAMED_FROM_CONTENT = /^(link|button|heading|tab|option|menuitem.*|.*cell|.*header)$/;
const EMPTY_WITHOUT_CONTENT =
  /^(img|paragraph|list|listitem|navigation|group|status|alert|term|definition|blockquote)$/;
const MAX_NAME = 300;
const MAX_OPTIONS = 12;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const HEAD = new RegExp(String.raw`^([\w-]+)(?: (${QUOTED}|/.*/))?((?: \[(?:${QUOTED}|[^\]"])*\])*)(?::(?: (.*))?)?$`);

function nodeOf(line) {
  const [, role, name = '""', states, value = ""] = HEAD.exec(line) ?? [];
  if (!role) throw new Error(`not a snapshot line: ${line}`);
  return {
    role,
    name: name.startsWith("/") ? name : JSON.parse(name),
    states: states.slice(2, -1).split("] [").filter(Boolean),
    value: new RegExp(`^${QUOTED}$`).test(value) ? JSON.parse(value) : value,
    children: [],
  };
}

export function parseOurs(snapshot) {
  const levels = [[]];
  for (const [, indent, line] of snapshot.matchAll(/^( *)- (.*)$/gm)) {
    const node = nodeOf(line);
    levels[indent.length / 2].push(node);
    levels[indent.length / 2 + 1] = node.children;
  }
  return levels[0];
}

export function parseTheirs(snapshot) {
  const convert = (items) =>
    items.flatMap((item) => {
      const [head, body] = typeof item === "string" ? [item, []] : Object.entries(item)[0];
      if (head.startsWith("/")) return [];
      return { ...nodeOf(head), ...(Array.isArray(body) ? { children: convert(body) } : { value: body }) };
    });
  return convert(parse(snapshot, { schema: "failsafe" }));
}

function flatten(nodes) {
  return nodes.flatMap((node) => {
    const options = node.children.filter(({ role }) => role === "option");
    const folded = node.role === "combobox" && options.length > MAX_OPTIONS;
    return [node, ...(folded ? [] : flatten(node.children))];
  });
}

function compact(text) {
  return text.replace(/\s/g, "");
}

function holdsControl({ children }) {
  return flatten(children).some(({ role }) =>
    /^(link|button|heading|.*box|radio|switch|slider|spinbutton)$/.test(role),
  );
}

function saysNothing({ role, name, value, children }) {
  return EMPTY_WITHOUT_CONTENT.test(role) && !name && !value && children.every(saysNothing);
}

function pruned(nodes) {
  return nodes
    .filter((node) => !saysNothing(node))
    .flatMap((node) => {
      if (node.role === "img" && !node.name) return pruned(node.children);
      const whole = NAMED_FROM_CONTENT.test(node.role) && !holdsControl(node);
      // To Playwright an image with a click listener is no control, so it still names its cell.
      const name =
        node.name || (whole && CELLS.test(node.role) ? node.children.map((child) => child.name).join(" ") : "");
      return { ...node, name, children: whole ? [] : pruned(node.children), holdsControl: holdsControl(node) };
    });
}

/** The role, name and states of every node, in order. `summaries` are the texts of the page's `summary` elements. */
export function outline(nodes, summaries = []) {
  return flatten(pruned(nodes))
    .filter(({ role, name }) => !UNLISTED.has(role) && !(role === "button" && summaries.includes(name)))
    .map((node) => {
      const unnamed = node.role === "row" || (CELLS.test(node.role) && node.holdsControl);
      const name = unnamed ? "" : node.name.slice(0, MAX_NAME - 10);
      const states = node.states.filter((state) => SHARED_STATES.test(state)).sort();
      if (node.role === "heading" && states.length === 0) states.push("level=2");
      return [node.role, JSON.stringify(name), ...states].join(" ");
    });
}

/** The texts and values that Playwright shows and tabwarden does not. */
export function lostText(ours, theirs) {
  const shown = compact(
    flatten(ours)
      .map(({ name, value }) => name + value)
      .join(""),
  );
  return flatten(theirs)
    .map(({ value }) => value)
    .filter((text) => !shown.includes(compact(text)));
}
