// Finds what no script can see (listeners, closed shadow roots, which frame an iframe holds) and tells the engine.
import type { Protocol } from "../cdp/connection.js";
import type { Fact } from "../injected/engine.js";
import type { ProbeNeeded } from "../injected/protocol.js";
import { ifGone, type PageDocument } from "./document.js";
import type { Frame } from "./frames.js";

type Finding = [backendNodeId: number, fact: Fact];

const CLICKS = new Set(["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"]);
const DROPS = new Set(["drop", "dragover"]);
/** Each costs a protocol call. Any beyond are taken up by the next probe. */
const MAX_NEW_LISTENERS = 2000;
const MAX_GONE = 50_000;

async function introduce(document: PageDocument, findings: Finding[]): Promise<void> {
  if (findings.length === 0) return;
  const { session, context, objectGroup } = document;
  const resolve = async ([backendNodeId]: Finding): Promise<Protocol.Runtime.CallArgument> => {
    const node = await session
      .send("DOM.resolveNode", { backendNodeId, executionContextId: context.id, objectGroup })
      .catch(ifGone);
    return node?.object.objectId ? { objectId: node.object.objectId } : { value: null };
  };
  const nodes = await document.whileHere(Promise.all(findings.map(resolve)));
  await document.run("function(...a){engine().learn(...a)}", [{ value: findings.map(([, fact]) => fact) }, ...nodes]);
}

/**
 * Asked from another world than the page's own, Chromium's search for listeners mixes up the two worlds' node
 * wrappers, and can crash the tab.
 */
async function allListeners(document: PageDocument): Promise<Protocol.DOMDebugger.EventListener[]> {
  const objectId = await document.inPageWorld();
  if (!objectId) return [];
  return (await document.session.send("DOMDebugger.getEventListeners", { objectId, depth: -1, pierce: true }))
    .listeners;
}

async function listeners(document: PageDocument, frames: readonly Frame[]): Promise<Finding[]> {
  const fresh = new Map<string, Finding>();
  const listed = await allListeners(document);
  // An application that never reloads makes new elements without end. Those still there are introduced again.
  if (document.introduced.size > listed.length + MAX_GONE) document.introduced.clear();
  for (const { type, backendNodeId } of listed) {
    const gesture = CLICKS.has(type) ? "click" : DROPS.has(type) ? "drop" : undefined;
    const key = `${gesture}${backendNodeId}`;
    if (!gesture || !backendNodeId || document.introduced.has(key) || fresh.size >= MAX_NEW_LISTENERS) continue;
    document.introduced.add(key);
    fresh.set(key, [backendNodeId, { gesture }]);
  }
  if (fresh.size === 0) return [];
  // The search also enters frames of the same process. A node of theirs resolved here would be unusable there.
  const inner = frames.flatMap(({ parent, document: child }) =>
    parent === document.frame && child?.session === document.session ? [child] : [],
  );
  const theirs = await Promise.all(inner.map((child) => allListeners(child).catch(ifGone)));
  const foreign = new Set(theirs.flatMap((found) => found ?? []).map(({ backendNodeId }) => backendNodeId));
  return [...fresh.values()].filter(([backendNodeId]) => !foreign.has(backendNodeId));
}

function closedRootsIn({
  children = [],
  shadowRoots = [],
  shadowRootType,
  backendNodeId,
}: Protocol.DOM.Node): number[] {
  const inner = [...shadowRoots, ...children].flatMap(closedRootsIn);
  return shadowRootType === "closed" ? [backendNodeId, ...inner] : inner;
}

async function closedRoots(document: PageDocument, known: number | undefined): Promise<Finding[]> {
  const { session } = document;
  const objectId = await document.inPageWorld();
  if (!objectId || known === undefined) return [];
  // Serialising is some thirty times cheaper than describing every node, and tells whether that is needed.
  const { outerHTML } = await session.send("DOM.getOuterHTML", { objectId, includeShadowDOM: true });
  if ((outerHTML.match(/<template shadowrootmode="closed"/g)?.length ?? 0) <= known) return [];
  const { node } = await session.send("DOM.describeNode", { objectId, depth: -1, pierce: true });
  return closedRootsIn(node).map((id) => [id, { closedRoot: true }]);
}

export async function probe(
  document: PageDocument,
  { knownClosedRoots }: ProbeNeeded["probe"],
  frames: readonly Frame[],
): Promise<void> {
  const searches = [listeners(document, frames), closedRoots(document, knownClosedRoots)];
  const found = await document.whileHere(Promise.all(searches.map((search) => search.catch(ifGone))));
  const findings = found.flatMap((some) => some ?? []);
  await introduce(document, findings);
  if (findings.length > 0) document.release();
}

export async function probeClosedRoots(document: PageDocument): Promise<void> {
  const findings = await document.whileHere(closedRoots(document, 0));
  await introduce(document, findings);
  if (findings.length > 0) document.release();
}

/** Tells the engine which element holds each new frame. Returns whether there were any. */
export async function introduceFrames(document: PageDocument, frames: readonly Frame[]): Promise<boolean> {
  const fresh = frames.filter(({ id, parent }) => parent === document.frame && !document.introduced.has(id));
  const owners = fresh.map(async ({ id }): Promise<Finding[]> => {
    const owner = await document.session.send("DOM.getFrameOwner", { frameId: id }).catch(ifGone);
    document.introduced.add(id);
    return owner ? [[owner.backendNodeId, { frame: id }]] : [];
  });
  await introduce(document, (await document.whileHere(Promise.all(owners))).flat());
  return fresh.length > 0;
}
