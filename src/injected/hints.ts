// What tells one nameless control from another.
import { clip, hasLetter, quote, squash } from "../core/text.js";
import { type TreeNode, wordsOf } from "./node.js";
import { piecesOf, rowsOf } from "./rows.js";

const ICON_CLASS = /icon|^(fa|bi|mdi|ri|ti|pi|lucide|glyphicon)-/i;

function fileName(url: string | null): string | undefined {
  return url && !url.startsWith("data:") ? url.split("?")[0]?.split(/[/#]/).pop() : undefined;
}

function markupOf(element: Element): string | undefined {
  const parts = [element, ...[...element.querySelectorAll("*")].slice(0, 5)];
  const attribute = (name: string): string | undefined =>
    parts.map((part) => part.getAttribute(name)).find(Boolean) ?? undefined;
  const classes = parts.flatMap((part) => [...part.classList]);
  return (
    attribute("data-testid") ??
    attribute("data-icon") ??
    attribute("data-action") ??
    attribute("name") ??
    (classes
      .filter((name) => ICON_CLASS.test(name))
      .slice(-2)
      .join(" ") ||
      undefined) ??
    fileName(element.querySelector("use")?.getAttribute("href") ?? attribute("src") ?? null) ??
    attribute("id") ??
    (classes.slice(0, 2).join(" ") || undefined)
  );
}

function surroundingsOf(element: Element, node: TreeNode): string | undefined {
  const inRow = rowsOf(element).flatMap(piecesOf)[0];
  if (inRow) return inRow;
  const siblings = node.parent?.children ?? [];
  const index = siblings.indexOf(node);
  return [siblings[index - 1], siblings[index + 1]].map((sibling) => sibling && wordsOf(sibling)).find(Boolean);
}

export function hintsFor(element: Element, node: TreeNode): string[] {
  const hints = { hint: markupOf(element), near: surroundingsOf(element, node) };
  return Object.entries(hints).flatMap(([key, text]) => (text ? [`${key}=${quote(clip(squash(text), 40))}`] : []));
}

/** Which row a control belongs to, for lists of look-alike candidates. */
export function rowHintFor(element: Element): string[] {
  const words = rowsOf(element).map((row) =>
    piecesOf(row)
      .filter((piece) => hasLetter(piece) || /\d/.test(piece))
      .slice(0, 3)
      .join(" "),
  );
  const longest = words.sort((a, b) => b.length - a.length)[0];
  return longest ? [`in=${quote(clip(squash(longest), 60))}`] : [];
}
