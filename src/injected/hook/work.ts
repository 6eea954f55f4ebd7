// The page's scheduled work, and whether an action set it off.
import type { Cause } from "../protocol.js";
import { apply, type Interceptor, intercept } from "./intercept.js";

const LONGEST_AWAITED_TIMER = 500;
/** A frame out of view gets no animation frames at all. */
const LONGEST_AWAITED_FRAME = 100;
const LONGEST_ANIMATION_STEP = 50;
const LONGEST_IDLE_ANIMATION = 400;
const LONGEST_AWAITED_WORK = 3000;
const LONGEST_MENTIONED_TIMER = 30_000;
const INPUT_EVENT =
  /^(pointer|mouse|key|touch|drag|drop|wheel|focus|blur|submit|change|(before)?input|.*click|contextm)/;

const now = performance.now.bind(performance);
const afterMicrotasks = queueMicrotask.bind(window);
const NativeError = Error;
const NativeObserver = MutationObserver;
const nativeFrame = requestAnimationFrame.bind(window);

/** The work that is awaited, each with the time at which to stop waiting for it. */
const awaited = new Map<unknown, number>();
/** The delays of the action's timers that are too long to wait for. */
const later = new Map<unknown, number>();
/** How often each kind of timer fired by itself lately. One that keeps doing so is a poll or a clock. */
const recurring = new Map<string, { times: number; until: number }>();
let acting = false;
let epoch = 0;
let running: Cause = "unknown";

export function currentCause(): Cause {
  if (running !== "unknown") return running;
  const event = window.event;
  return acting && event?.isTrusted && INPUT_EVENT.test(event.type) ? "input" : "unknown";
}

function isSurelyTheActions(): boolean {
  return currentCause() === "input" || (currentCause() === "action" && acting);
}

function recurs(signature: string): boolean {
  const record = recurring.get(signature);
  return record !== undefined && record.times >= 2 && record.until > now();
}

function noteFiring(signature: string, delay: number): void {
  const record = recurring.get(signature);
  if (recurring.size > 500) recurring.clear();
  const times = record && record.until > now() ? record.times + 1 : 1;
  recurring.set(signature, { times, until: now() + Math.max(3 * delay, 1000) });
}

function forget(key: unknown): void {
  awaited.delete(key);
  later.delete(key);
}

function runAs(cause: Cause, callback: unknown, self: unknown, args: unknown[]): unknown {
  running = cause;
  try {
    return apply(callback as () => unknown, self, args);
  } finally {
    // Mutation observers run as microtasks, and still belong to this callback.
    afterMicrotasks(() => {
      running = "unknown";
    });
  }
}

function trackOneShot(kind: "timer" | "frame"): Interceptor {
  return (call, args) => {
    const [callback, ...rest] = args;
    const delay = kind === "timer" ? Number(rest[0]) || 0 : 0;
    const sure = isSurelyTheActions();
    // The callback says too little: all users of a `sleep` helper pass the same one.
    const signature = `${delay}${new NativeError().stack}`;
    const caused = sure || (currentCause() !== "background" && !recurs(signature));
    const setIn = epoch;

    function wrapped(this: unknown, ...passed: unknown[]): unknown {
      forget(key);
      const own = caused && setIn === epoch;
      if (!own || !acting) noteFiring(signature, delay);
      return runAs(own ? "action" : "background", callback, this, passed);
    }

    // A string of code cannot be wrapped; it is awaited until it is due.
    const wrappable = typeof callback === "function";
    const id = call(wrappable ? [wrapped, ...rest] : args);
    const key = `${kind}${id}`;
    const slack = kind === "frame" ? LONGEST_AWAITED_FRAME : wrappable ? LONGEST_AWAITED_WORK : 10;
    if (caused && delay <= LONGEST_AWAITED_TIMER) awaited.set(key, now() + delay + slack);
    else if (sure && delay <= LONGEST_MENTIONED_TIMER) later.set(key, delay);
    return id;
  };
}

function trackClearing(kind: "timer" | "frame"): Interceptor {
  return (call, args) => {
    forget(`${kind}${args[0]}`);
    return call(args);
  };
}

intercept(window, "setTimeout", trackOneShot("timer"));
intercept(window, "requestAnimationFrame", trackOneShot("frame"));
intercept(window, "clearTimeout", trackClearing("timer"));
intercept(window, "clearInterval", trackClearing("timer"));
intercept(window, "cancelAnimationFrame", trackClearing("frame"));

/** Tells, tick by tick, when an interval has long changed nothing: a dialog's focus trap polls as fast as an animation. */
function idleWatch(delay: number): () => boolean {
  let idleTicks = 0;
  let observer: MutationObserver | undefined;
  const onChange = (): void => {
    idleTicks = 0;
    observer?.disconnect();
  };
  return () => {
    observer ??= new NativeObserver(onChange);
    const idle = ++idleTicks * Math.max(4, delay) > LONGEST_IDLE_ANIMATION;
    if (idle) observer.disconnect();
    else observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    return idle;
  };
}

// An interval may never end, so only its first tick is awaited, unless it is quick enough to be an animation.
intercept(window, "setInterval", (call, args) => {
  const [callback, ...rest] = args;
  if (typeof callback !== "function") return call(args);
  const delay = Number(rest[0]) || 0;
  const setIn = acting && currentCause() !== "background" ? epoch : undefined;
  const isIdle = idleWatch(delay);
  function wrapped(this: unknown, ...passed: unknown[]): unknown {
    if (delay > LONGEST_ANIMATION_STEP || (awaited.has(key) && isIdle())) awaited.delete(key);
    return runAs(setIn === epoch ? "unknown" : "background", callback, this, passed);
  }
  const id = call([wrapped, ...rest]);
  const key = `timer${id}`;
  if (isSurelyTheActions() && delay <= LONGEST_MENTIONED_TIMER) later.set(key, delay);
  if (isSurelyTheActions() && delay <= LONGEST_AWAITED_TIMER) awaited.set(key, now() + LONGEST_AWAITED_WORK);
  return id;
});

// The browser starts a history traversal a moment after the call, with no timer to show for it.
for (const name of ["back", "forward", "go"]) {
  intercept(History.prototype, name, (call, args) => {
    awaited.set("history", now() + 150);
    return call(args);
  });
}

/** Awaits work of the browser's own, until the returned function is called. */
function beginWork(limitMs = LONGEST_AWAITED_WORK): () => void {
  const key = {};
  if (currentCause() !== "background") awaited.set(key, now() + limitMs);
  return () => forget(key);
}

// Scroll handlers, such as a virtualised list's, run with the next frame.
const awaitScroll: Interceptor = (call, args) => {
  if (acting && currentCause() !== "background") nativeFrame(beginWork(LONGEST_AWAITED_FRAME));
  return call(args);
};
for (const owner of [window, Element.prototype]) {
  for (const name of ["scroll", "scrollTo", "scrollBy", "scrollIntoView"]) intercept(owner, name, awaitScroll);
}
for (const name of ["scrollTop", "scrollLeft"]) {
  const descriptor = Object.getOwnPropertyDescriptor(Element.prototype, name) ?? {};
  intercept(descriptor, "set", awaitScroll);
  Object.defineProperty(Element.prototype, name, descriptor);
}

for (const name of ["text", "arrayBuffer", "bytes"]) {
  intercept(Blob.prototype, name, (call, args) => (call(args) as Promise<unknown>).finally(beginWork()));
}
for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer", "readAsBinaryString"]) {
  intercept(FileReader.prototype, name, (call, args, reader) => {
    call(args);
    (reader as FileReader).addEventListener("loadend", beginWork(), { once: true });
  });
}
intercept(window.IDBDatabase?.prototype, "transaction", (call, args) => {
  const transaction = call(args) as IDBTransaction;
  const end = beginWork();
  for (const type of ["complete", "abort"]) transaction.addEventListener(type, end);
  return transaction;
});

export function pendingWork(): { pending: number; laterMs: number } {
  for (const [key, until] of awaited) if (until < now()) awaited.delete(key);
  return { pending: awaited.size, laterMs: [...later.values()].reduce((a, b) => Math.min(a || b, b), 0) };
}

/** Whatever is scheduled by now is no longer the coming action's. */
export function beginEpoch(actionFollows: boolean): void {
  awaited.clear();
  later.clear();
  acting = actionFollows;
  epoch++;
}
