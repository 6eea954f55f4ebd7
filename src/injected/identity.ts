// The numbers behind refs. An element keeps its number for as long as it stands for the same thing.
import { setBounded } from "../core/bounded.js";
import { type RowKey, rowKeysOf, stillInRows } from "./rows.js";

export interface Identity {
  id: number;
  element: WeakRef<Element>;
  role: string;
  /** The name that the agent has seen. */
  name: string;
  rows: RowKey[];
}

const MAX_IDENTITIES = 100_000;

// The world outlasts its engine when the debugger leaves a tab and comes back, and refs are to hold across that.
const world = globalThis as {
  numbers?: { byElement: WeakMap<Element, Identity>; byId: Map<number, Identity>; last: number };
};
world.numbers ??= { byElement: new WeakMap(), byId: new Map(), last: 0 };
const { numbers } = world;
const { byElement, byId } = numbers;
/** New names in a result that is still being made. */
const renamed = new Map<Identity, string>();

export function identify(element: Element, role: string, name: string): number {
  let identity = byElement.get(element);
  if (!identity || isReused(element)) {
    identity = { id: ++numbers.last, element: new WeakRef(element), role, name, rows: rowKeysOf(element) };
    byElement.set(element, identity);
  }
  if (identity.name !== name) renamed.set(identity, name);
  setBounded(byId, identity.id, identity, MAX_IDENTITIES);
  return identity.id;
}

/** The lines made so far have reached the agent. */
export function markNamesSeen(): void {
  for (const [identity, name] of renamed) identity.name = name;
  renamed.clear();
}

export function identityOf(element: Element): Identity | undefined {
  return byElement.get(element);
}

export function identityById(id: number): Identity | undefined {
  return byId.get(id);
}

/** Whether an element that has a number now stands for another row. */
export function isReused(element: Element): boolean {
  const identity = byElement.get(element);
  return identity !== undefined && !stillInRows(element, identity.rows);
}
