// The document as last walked, and what changed since the walk before.

import { clip, quote } from "../core/text.js";
import { currentPeriod, type Period, startPeriod, watch } from "./activity.js";
import { withNameCache } from "./aria.js";
import { compare, describeChanges } from "./diff.js";
import { allRoots, closest, focusedElement, matches } from "./dom.js";
import { watchEdits } from "./edits.js";
import { disarm } from "./guard.js";
import { askHook } from "./hook-channel.js";
import { markNamesSeen } from "./identity.js";
import { briefly, lineOf } from "./lines.js";
import { serveLiveView } from "./live-view.js";
import type { TreeNode } from "./node.js";
import { outlineOf } from "./outline.js";
import { watchOwnerInput } from "./owner-input.js";
import type { Observation, ProbeNeeded } from "./protocol.js";
import { forgetRows } from "./rows.js";
import { buildTree, looseNode, type Tree } from "./tree.js";

/** A walk this short is simply repeated. It also catches what no observer reports, such as a value set by script. */
const CHEAP_WALK_MS = 8;
/** A walk this recent serves the next action too, as between the steps of a run. Aiming takes about as long. */
const FRESH_WALK_MS = 30;
const FLEETING = /focus|hover|ripple|hit|^style$|^tabindex$|^value$/i;

let reported: Tree | undefined;
let latest: Tree | undefined;
let walkMs = 0;
let reportedAt = 0;
let closedRootsProbed: number | undefined;
let lastFocus: Element | null = null;

watch(document);
watchEdits();
watchOwnerInput();
serveLiveView();

export function walk(): Tree {
  const start = performance.now();
  latest = buildTree();
  walkMs = performance.now() - start;
  for (const root of [document, ...latest.shadowRoots]) watch(root);
  // Watching again restores the listeners after `document.open()`.
  watchEdits();
  watchOwnerInput();
  serveLiveView();
  forgetRows();
  return latest;
}

export function currentTree(): Tree {
  return latest ?? walk();
}

/** Walks again if an earlier step of this call has changed the document. */
export function freshenTree(): void {
  if (currentPeriod().stirs > 0) walk();
  forgetRows();
}

export function nodeFor(element: Element): TreeNode {
  return currentTree().nodes.get(element) ?? looseNode(element);
}

/** The node whose line shows an element: its own, or that of the control or text around it. */
export function nodeAround(element: Element): TreeNode {
  const { nodes } = currentTree();
  const holder = nodes.get(closest(element, (candidate) => nodes.has(candidate)) ?? element);
  return holder && (holder.source === element || holder.children.length === 0) ? holder : looseNode(element);
}

function lastingPart(value: string | null): string | undefined {
  return value
    ?.split(/\s+/)
    .filter((word) => !FLEETING.test(word))
    .join(" ");
}

/** Changes of state that a page shows by styling alone, such as a selected star or a dark theme. */
function restyled({ attributes }: Period): string[] {
  const remarks: string[] = [];
  for (const [element, before] of attributes) {
    for (const [name, former] of element.isConnected ? before : []) {
      const now = element.getAttribute(name);
      const styled = name === "style" && (now ?? "") !== (former ?? "");
      if (!styled && (FLEETING.test(name) || (lastingPart(now) || "") === (lastingPart(former) || ""))) continue;
      const subject = matches(element, "html, body") ? "the page" : briefly(nodeAround(element));
      remarks.push(`note: ${subject} now has ${now === null ? `no ${name}` : `${name}=${quote(clip(now, 80))}`}`);
    }
  }
  return remarks.slice(0, 3);
}

function validationRemarks({ invalid, acting }: Period): string[] {
  return [...(acting ? invalid : [])].map(
    (field) => `invalid: ${briefly(nodeFor(field))}: ${quote((field as HTMLInputElement).validationMessage)}`,
  );
}

function promptRemarks(prompts: unknown): string[] {
  const names = Array.isArray(prompts) ? prompts.filter((name) => /^[a-z ]{1,30}$/.test(String(name))).slice(0, 8) : [];
  return names.map((name) => `prompt: the page asked for permission (${name}); it was denied`);
}

function countClosedRoots(): number {
  return allRoots().filter((root) => root instanceof ShadowRoot && root.mode === "closed").length;
}

export interface ObserveOptions {
  /** An action follows. */
  acting: boolean;
  /** Walk, and look for new listeners, even if no mutation was seen. */
  thorough: boolean;
  /** The daemon has just probed. */
  probed: boolean;
  maxLines: number;
}

export function observe({ acting, thorough, probed, maxLines }: ObserveOptions): Observation | ProbeNeeded {
  disarm();
  markNamesSeen();
  const period = currentPeriod();
  const { closedRoots, laterMs } = askHook("status");
  const unprobed = closedRoots !== closedRootsProbed;
  if (!probed && (thorough || unprobed || period.elementsAdded)) {
    return { probe: unprobed || closedRoots > 0 ? { knownClosedRoots: latest ? countClosedRoots() : 0 } : {} };
  }
  closedRootsProbed = closedRoots;

  const before = reported;
  const isFresh = acting && performance.now() - reportedAt < FRESH_WALK_MS;
  const stale = !before || probed || period.acting || period.mutated || (walkMs < CHEAP_WALK_MS && !isFresh);
  const tree = stale ? walk() : before;
  const changes = before && tree !== before ? compare(before, tree) : [];
  const focused = focusedElement();
  const focusMoved = focused !== lastFocus;
  const ambient = period.stirs === 0 && changes.every(({ node }) => period.isAmbient(node.source));
  if (stale) reportedAt = performance.now();
  reported = tree;
  lastFocus = focused;

  return withNameCache(() => {
    const unseen = ambient || changes.every(({ mark }) => mark === "-") ? restyled(period) : [];
    return {
      url: location.href,
      title: document.title,
      first: !before,
      changes: describeChanges(changes, maxLines),
      ambient,
      remarks: [...validationRemarks(period), ...unseen, ...promptRemarks(startPeriod(acting))],
      unseenChange: unseen.length > 0 || (period.stirs > 0 && period.title !== document.title),
      laterMs: Math.round(Number(laterMs)) || 0,
      scrolled: period.hasScrolled(),
      focusMoved,
      ...(period.acting && focusMoved && focused && { focus: lineOf(nodeFor(focused), 0) }),
      size: tree.size,
      frames: tree.frames,
      passwords: tree.passwords,
      ...(tree !== before && { outline: outlineOf(tree) }),
    };
  });
}
