// Keeping searches from seeing secrets. The engine is never told one: it gives the daemon the document's texts, and
// learns which parts of those to hide.
import { MASK, type Span } from "../core/text.js";
import { allRoots } from "./dom.js";
import { currentTree, freshenTree, walk } from "./observation.js";
import type { Tree } from "./tree.js";
import { isPassword } from "./world.js";

/** For each text that has any, its place among those given and the parts to hide. */
export type Findings = [index: number, spans: Span[]][];

export interface Screening {
  /** Texts that were given before are wanted again, since the daemon has more to hide. */
  again: boolean;
  attributes: boolean;
  /** Walk even if no change was seen. */
  afresh: boolean;
}

let given: string[] = [];
let screened = new Set<string>();
let screenedTree: Tree | undefined;
/** The longest first. */
let hidden: string[] = [];

export function give(texts: Iterable<string>): string[] {
  given = [...texts];
  return given;
}

export function textsFound(findings: Findings): string[] {
  return findings.flatMap(([index, spans]) => spans.map((span) => given[index]?.slice(...span) ?? "")).filter(Boolean);
}

export function hide(findings: Findings): void {
  hidden = [...new Set([...hidden, ...textsFound(findings)])].sort((a, b) => b.length - a.length);
}

export function hiddenTexts(): readonly string[] {
  return hidden;
}

export function masked(text: string): string {
  return hidden.reduce((rest, secret) => rest.replaceAll(secret, MASK), text);
}

/** A match would confirm a guess. A password that is a mere word is let be, or "Confirm password" could not be named. */
export function quotesSecret(name: string): boolean {
  return hidden.some((secret) => name.includes(secret) && /[^a-z ]/i.test(secret));
}

function attributesIn(root: ParentNode): Attr[] {
  return [...root.querySelectorAll("*")].flatMap((element) => [...element.attributes]);
}

export function textsToScreen({ again, attributes, afresh }: Screening): string[] {
  if (afresh) walk();
  else freshenTree();
  screenedTree = currentTree();
  const texts = new Set<string>();
  for (const { text, label, value } of screenedTree.nodes.values()) texts.add(text).add(label).add(value);
  if (attributes) for (const { value } of allRoots().flatMap(attributesIn)) texts.add(value);
  const unseen = again ? texts : [...texts].filter((text) => !screened.has(text));
  screened = texts;
  return give(unseen);
}

/** The tree that was just screened, if one was: a later walk could hold a secret that is not yet hidden. */
export function takeScreenedTree(): Tree | undefined {
  const tree = screenedTree;
  screenedTree = undefined;
  return tree;
}

function maskedValue({ name, value, ownerElement }: Attr): string {
  return name === "value" && value && ownerElement && isPassword(ownerElement) ? MASK : masked(value);
}

/** `querySelectorAll`, except that a selector such as `[value^=a]` is matched against a copy with secrets masked. */
export function selectMasked(root: Document | ShadowRoot, selector: string): Element[] {
  const mayReveal = selector.includes("[") && (hidden.length > 0 || /value|\\/i.test(selector));
  const values = mayReveal ? attributesIn(root).map((attribute) => [attribute.value, maskedValue(attribute)]) : [];
  if (values.every(([value, shown]) => value === shown)) return [...root.querySelectorAll(selector)];
  // Nothing loads or runs in a document without a window.
  const inert = document.cloneNode(root === document) as Document;
  const copy = root === document ? inert : inert.createDocumentFragment();
  if (root !== document) copy.append(...[...root.children].map((child) => inert.importNode(child, true)));
  const attributes = attributesIn(copy);
  if (attributes.length !== values.length) return [];
  for (const [index, attribute] of attributes.entries()) {
    const shown = values[index]?.[1] ?? "";
    if (attribute.value !== shown) attribute.value = shown;
  }
  const matched = new Set(copy.querySelectorAll(selector));
  const copies = copy.querySelectorAll("*");
  return [...root.querySelectorAll("*")].filter((_, index) => matched.has(copies[index] as Element));
}
