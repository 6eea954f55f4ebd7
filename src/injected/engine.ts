// The engine's entry: all that the daemon can ask of a document. It runs in an isolated world.
import { isInChallenge } from "./challenge.js";
import "./world.js";
import { becomeQuiet, currentPeriod } from "./activity.js";
import { withNameCache } from "./aria.js";
import { aimAt, controlFacts } from "./control-facts.js";
import { countSecretsShown, cover, drawnTexts, hideInPicture, uncover } from "./covers.js";
import { allRoots, isVisible } from "./dom.js";
import { adoptInput, hasUnsavedInput, type Writes } from "./edits.js";
import {
  announce,
  beginTyping,
  chooseOptions,
  fileInputs,
  kindOf,
  readField,
  setPreset,
  type TypingOptions,
} from "./fields.js";
import { find, matchingNodes, type Pattern, scrollToMatch } from "./find.js";
import { hideFrames, showFrames } from "./frame-covers.js";
import { intoFrame, outOfFrame, reachThroughFrame } from "./frame-geometry.js";
import { disarm, takesDrop, watchDrag } from "./guard.js";
import { heldElement, heldOrGone, hold } from "./handles.js";
import { continueListing, type ListingOptions, newlyInView, rememberView, startListing } from "./listings.js";
import { byFocus, byId, byPoint, search, suggest } from "./locate.js";
import { markdownOf } from "./markdown.js";
import { mark, unmark } from "./marks.js";
import { currentTree, nodeFor, observe, walk } from "./observation.js";
import { accountSigns, outlineOf } from "./outline.js";
import type { Answer, Box, Point, Purpose } from "./protocol.js";
import { firstPaint, type ReachOptions, reach } from "./reach.js";
import { Refusal } from "./refusal.js";
import { type Gesture, noteFrame, noteListener, ownerOf } from "./registry.js";
import { layerBeside, routeOf } from "./route.js";
import { rekeyAfterEdit } from "./rows.js";
import { hide, takeScreenedTree, textsToScreen } from "./screening.js";
import { finishScroll, scrollerFor, scrollState, scrollsByItself, wheelPoint } from "./scrolling.js";
import { insertSecret } from "./secret-input.js";
import { buildTree } from "./tree.js";
import { beginSitting, endSitting, unveil } from "./veil.js";
import { hasBeenDrawn, nextFrame } from "./waits.js";
import type { WidgetMethods } from "./widgets/main.js";
import { revealClosedRoot } from "./world.js";

function optional(handle: number | null): Element | undefined {
  return handle === null ? undefined : heldElement(handle);
}

function showText(text: string, scroll: boolean): boolean {
  const [match] = matchingNodes(takeScreenedTree() ?? walk(), { text });
  if (match && scroll) scrollToMatch(match);
  return match !== undefined;
}

function boxOf(element: Element): Box {
  if (!isVisible(element)) throw new Refusal("not_actionable", "it is not visible");
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

function condition(writes: Writes) {
  const tree = buildTree();
  return {
    url: location.href,
    shown: innerWidth > 0 && innerHeight > 0,
    // An embedded widget's "Sign in" says nothing about the site around it.
    own: [...location.ancestorOrigins].every((ancestor) => ancestor === origin),
    unsaved: hasUnsavedInput(writes),
    outline: outlineOf(tree),
    account: accountSigns(tree),
  };
}

const methods = {
  observe,
  condition,
  adoptInput,
  isInChallenge: (handle: number) => isInChallenge(heldElement(handle)),
  isChallengeFrame: (frameId: string) => isInChallenge(ownerOf(frameId) ?? null),
  becomeQuiet,
  stirs: () => currentPeriod().stirs,
  firstPaint,
  nextFrame,
  disarm,
  watchDrag,
  takesDrop,

  list: (handle: number | null, options: ListingOptions) =>
    withNameCache(() => startListing(optional(handle), options)),
  listMore: (id: number) => withNameCache(() => continueListing(id)),
  find: (pattern: Pattern, limit: number) =>
    withNameCache(() => find(takeScreenedTree() ?? currentTree(), pattern, limit)),
  markdown: (handle: number | null) => markdownOf(optional(handle)),
  showText,
  rememberView,
  newlyInView,

  place: () => ({ origin, url: location.href }),
  insertSecret,
  textsToScreen,
  drawnTexts,
  hide,
  hideInPicture,
  hasBeenDrawn,
  countSecretsShown,
  cover,
  uncover,
  beginSitting,
  endSitting,
  unveil,
  walkAfresh: (): void => void walk(),
  mark: (handle: number) => mark(heldElement(handle)),
  unmark,

  byId,
  byPoint,
  byFocus(withFacts: boolean) {
    const held = byFocus();
    return held && { ...held, control: withFacts ? controlFacts(heldElement(held.handle)) : undefined };
  },
  byAccessKey(key: string) {
    const element = allRoots().flatMap((root) => root.querySelector(`[accesskey="${CSS.escape(key)}" i]`) ?? [])[0];
    return element ? { ...hold(nodeFor(element)), control: controlFacts(element) } : null;
  },
  search: (target: string, purpose: Purpose) => withNameCache(() => search(target, purpose)),
  suggest,

  reach: (handle: number, options: ReachOptions) => reach(heldElement(handle), options),
  isPresent: (handle: number) => heldOrGone(handle)?.isConnected === true,
  factsOf: (handle: number) => controlFacts(heldElement(handle), true),
  aimAt: (handle: number) => aimAt(heldElement(handle)),
  center: (handle: number) =>
    heldElement(handle).scrollIntoView({ block: "center", inline: "center", behavior: "instant" }),
  box: (handle: number) => boxOf(heldElement(handle)),
  viewport: () => ({ width: innerWidth, height: innerHeight, pixelRatio: devicePixelRatio }),
  reachThroughFrame,
  outOfFrame,
  hideFrames,
  showFrames,
  intoFrame,

  kindOf: (handle: number) => kindOf(heldElement(handle)),
  routeOf: (handle: number) => routeOf(heldElement(handle)),
  beginTyping: (handle: number, text: string, options: TypingOptions) =>
    beginTyping(heldElement(handle), text, options),
  setPreset: (handle: number, value: string) => setPreset(heldElement(handle), value),
  chooseOptions: (handle: number, values: string[]) => chooseOptions(heldElement(handle), values),
  announce: (handle: number) => announce(heldElement(handle)),
  fileInputs: (handle: number | null) => fileInputs(optional(handle)),
  readField(handle: number) {
    const element = heldOrGone(handle);
    if (!element) return null;
    rekeyAfterEdit(element);
    const { stirs } = currentPeriod();
    const overhung = stirs > 0 && element.matches("input:focus") && layerBeside(element) !== undefined;
    return { ...readField(element), present: element.isConnected, stirs, overhung };
  },

  scroller: (handle: number | null) => scrollerFor(optional(handle)),
  scrollsByItself: (handle: number) => scrollsByItself(heldElement(handle)),
  scrollState: (handle: number) => scrollState(heldElement(handle)),
  wheelPoint: (handle: number) => wheelPoint(heldElement(handle)),
  finishScroll: (handle: number, from: Point, by: Point, wheeled: boolean) =>
    finishScroll(heldElement(handle), from, by, wheeled),
};

export type Methods = typeof methods & WidgetMethods;

/** Takes in the widget script's methods. */
export function extend(more: WidgetMethods): void {
  Object.assign(methods, more);
}

export type Fact = { frame: string } | { gesture: Gesture } | { closedRoot: true };

async function answer(method: keyof Methods, args: unknown[]): Promise<Answer<unknown>> {
  if (!(method in methods)) return { needsWidgets: true };
  try {
    return { value: await ((methods as Methods)[method] as (...passed: unknown[]) => unknown)(...args) };
  } catch (error) {
    if (error instanceof Refusal) return { refused: error.refused };
    throw error;
  }
}

/** JSON text crosses the protocol several times faster than objects do. */
export async function call(method: keyof Methods, args: string): Promise<string> {
  return JSON.stringify(await answer(method, JSON.parse(args)));
}

/** Takes facts about nodes, which the protocol passes as objects. */
export function learn(facts: Fact[], ...nodes: unknown[]): void {
  facts.forEach((fact, index) => {
    const node = nodes[index];
    if ("closedRoot" in fact) {
      if (node instanceof ShadowRoot) revealClosedRoot(node);
    } else if (node instanceof Element) {
      if ("frame" in fact) noteFrame(node, fact.frame);
      else noteListener(node, fact.gesture);
    }
  });
}

export * as kit from "./kit.js";
export { heldElement as element };
