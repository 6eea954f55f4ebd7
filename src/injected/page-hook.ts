// Runs in the page's own world before its scripts, to see what an isolated world cannot: timers, closed shadow
// roots being made, and permission prompts.
import { answerEngine } from "./hook-channel.js";
import type { Cause } from "./protocol.js";

const LONGEST_AWAITED_TIMER = 500;
// A frame out of view gets no animation frames at all.
const LONGEST_AWAITED_FRAME = 100;
const INPUT_EVENT =
  /^(pointer|mouse|key|touch|drag|drop|wheel|focus|blur|submit|change|(before)?input|.*click|contextm)/;

const now = performance.now.bind(performance);
const afterMicrotasks = queueMicrotask.bind(window);
const sourceOf = Function.prototype.toString;
const { apply } = Reflect;

/** The timers that are awaited, each with the time at which to stop waiting for it. */
const awaited = new Map<string, number>();
/** How often each kind of timer fired by itself lately. One that keeps doing so is a poll or a clock. */
const recurring = new Map<string, { times: number; until: number }>();
const prompts = new Set<string>();
let acting = false;
let epoch = 0;
let running: Cause = "unknown";
let closedRoots = 0;
let observesLayout = false;

function currentCause(): Cause {
  if (running !== "unknown") return running;
  const event = window.event;
  return acting && event?.isTrusted && INPUT_EVENT.test(event.type) ? "input" : "unknown";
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

function runAs(cause: Cause, callback: () => unknown): unknown {
  running = cause;
  try {
    return callback();
  } finally {
    // Mutation observers run as microtasks, and still belong to this callback.
    afterMicrotasks(() => {
      running = "unknown";
    });
  }
}

type Interceptor = (call: (args: unknown[]) => unknown, args: unknown[]) => unknown;

function intercept(owner: object | undefined, name: string, interceptor: Interceptor): void {
  const native: unknown = owner && Reflect.get(owner, name);
  if (!owner || typeof native !== "function") return;
  const handler: ProxyHandler<typeof native> = {
    apply: (target, self, args) => interceptor((passed) => apply(target, self, passed), args),
  };
  Reflect.set(owner, name, new Proxy(native, handler));
}

function trackOneShot(kind: "timer" | "frame"): Interceptor {
  return (call, args) => {
    const [callback, ...rest] = args;
    const delay = kind === "timer" ? Number(rest[0]) || 0 : 0;
    const source: string = typeof callback === "function" ? apply(sourceOf, callback, []) : "";
    const signature = `${kind}${delay}${source.slice(0, 120)}`;
    const cause = currentCause();
    const surelyCaused = cause === "input" || (cause === "action" && acting);
    const caused = surelyCaused || (cause !== "background" && !recurs(signature));
    const setIn = epoch;

    function wrapped(this: unknown, ...passed: unknown[]): unknown {
      awaited.delete(key);
      const own = caused && setIn === epoch;
      if (!own || !acting) noteFiring(signature, delay);
      return runAs(own ? "action" : "background", () => apply(callback as () => unknown, this, passed));
    }

    // A string of code cannot be wrapped; it is awaited until it is due.
    const id = call(source ? [wrapped, ...rest] : args);
    const key = `${kind}${id}`;
    if (caused && delay <= LONGEST_AWAITED_TIMER) {
      const slack = kind === "frame" ? LONGEST_AWAITED_FRAME : source ? 3000 : 10;
      awaited.set(key, now() + delay + slack);
    }
    return id;
  };
}

function forget(kind: "timer" | "frame"): Interceptor {
  return (call, args) => {
    awaited.delete(`${kind}${args[0]}`);
    return call(args);
  };
}

function notePrompt(describe: (options: Record<string, unknown>) => string): Interceptor {
  return (call, args) => {
    prompts.add(describe(Object(args[0])));
    return call(args);
  };
}

intercept(window, "setTimeout", trackOneShot("timer"));
intercept(window, "requestAnimationFrame", trackOneShot("frame"));
intercept(window, "clearTimeout", forget("timer"));
intercept(window, "clearInterval", forget("timer"));
intercept(window, "cancelAnimationFrame", forget("frame"));

intercept(window, "setInterval", (call, args) => {
  const [callback, ...rest] = args;
  if (typeof callback !== "function") return call(args);
  const setIn = acting && currentCause() !== "background" ? epoch : undefined;
  function wrapped(this: unknown, ...passed: unknown[]): unknown {
    return runAs(setIn === epoch ? "unknown" : "background", () => apply(callback as () => unknown, this, passed));
  }
  return call([wrapped, ...rest]);
});

// The browser starts a history traversal a moment after the call, with no timer to show for it.
for (const name of ["back", "forward", "go"]) {
  intercept(History.prototype, name, (call, args) => {
    awaited.set("history", now() + 150);
    return call(args);
  });
}

for (const { prototype } of [IntersectionObserver, ResizeObserver]) {
  intercept(prototype, "observe", (call, args) => {
    observesLayout = true;
    return call(args);
  });
}

intercept(Element.prototype, "attachShadow", (call, args) => {
  if (Object(args[0]).mode === "closed") closedRoots++;
  return call(args);
});

const mediaPrompt = notePrompt(({ video, audio }) =>
  video && audio ? "camera and microphone" : video ? "camera" : "microphone",
);
intercept(window.MediaDevices?.prototype, "getUserMedia", mediaPrompt);
intercept(
  window.Geolocation?.prototype,
  "getCurrentPosition",
  notePrompt(() => "location"),
);
intercept(
  window.Geolocation?.prototype,
  "watchPosition",
  notePrompt(() => "location"),
);
intercept(
  window.Notification,
  "requestPermission",
  notePrompt(() => "notifications"),
);
intercept(
  window.Clipboard?.prototype,
  "readText",
  notePrompt(() => "clipboard"),
);

// Printing and screen capture open windows of the browser's own, which would block the tab with nobody to close them.
intercept(window, "print", () => void prompts.add("printing"));
intercept(window.MediaDevices?.prototype, "getDisplayMedia", () => {
  prompts.add("screen capture");
  return Promise.reject(new DOMException("Permission denied", "NotAllowedError"));
});

answerEngine((command) => {
  for (const [key, until] of awaited) if (until < now()) awaited.delete(key);
  const status = { cause: currentCause(), pending: awaited.size, closedRoots, observesLayout, prompts: [] as string[] };
  if (command === "status") return status;
  status.prompts = [...prompts];
  prompts.clear();
  awaited.clear();
  acting = command === "begin";
  epoch++;
  return status;
});
