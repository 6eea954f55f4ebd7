// Facts about this document that only the protocol can see. The daemon hands them in.

export type Gesture = "click" | "drop";

const gestures = new WeakMap<Element, Gesture>();
const frameIds = new WeakMap<Element, string>();
const frameOwners = new Map<string, WeakRef<Element>>();

export function noteListener(element: Element, gesture: Gesture): void {
  if (gestures.get(element) !== "click") gestures.set(element, gesture);
}

export function listenedGesture(element: Element): Gesture | undefined {
  return gestures.get(element);
}

export function noteFrame(owner: Element, frameId: string): void {
  for (const [id, known] of frameOwners) if (!known.deref()?.isConnected) frameOwners.delete(id);
  frameIds.set(owner, frameId);
  frameOwners.set(frameId, new WeakRef(owner));
}

export function frameIdOf(owner: Element): string | undefined {
  return frameIds.get(owner);
}

export function ownerOf(frameId: string): Element | undefined {
  return frameOwners.get(frameId)?.deref();
}
