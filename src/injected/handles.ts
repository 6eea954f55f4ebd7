// Elements held between the steps of one call.
import { setBounded } from "../core/bounded.js";
import { lineOf, standaloneLine } from "./lines.js";
import type { TreeNode } from "./node.js";
import type { Held } from "./protocol.js";
import { Refusal } from "./refusal.js";

const held = new Map<number, WeakRef<Element>>();
const handles = new WeakMap<Element, number>();
let lastHandle = 0;

/** An element always gets the same handle. */
export function holdElement(element: Element): number {
  const handle = handles.get(element) ?? ++lastHandle;
  handles.set(element, handle);
  setBounded(held, handle, new WeakRef(element), 500);
  return handle;
}

export function hold(node: TreeNode, { amongOthers = false, element = node.source as Element } = {}): Held {
  return { handle: holdElement(element), line: amongOthers ? standaloneLine(node, true) : lineOf(node, 0, true) };
}

/** The element, even if it has left the page since. */
export function heldOrGone(handle: number): Element | undefined {
  return held.get(handle)?.deref();
}

export function heldElement(handle: number): Element {
  const element = heldOrGone(handle);
  if (!element?.isConnected) throw new Refusal("stale_ref", "the target left the page during the call");
  return element;
}
