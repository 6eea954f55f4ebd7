import type { HookCommand, HookStatus } from "./protocol.js";

// The two worlds share no variables, but they do share events. `performance` is the target because
// `document.open()` wipes the listeners of the window and the document.
const ASK = "tabwarden:ask";
const ANSWER = "tabwarden:answer";
const RETIRE = "tabwarden:retire";

const NO_HOOK: HookStatus = {
  cause: "unknown",
  pending: 0,
  laterMs: 0,
  closedRoots: 0,
  observesLayout: true,
  prompts: [],
};

/** The page's side. It keeps the built-ins that it uses, since the page may replace them. */
export function answerEngine(status: (command: HookCommand) => HookStatus, retire: () => void): void {
  const NativeEvent = CustomEvent;
  const dispatch = performance.dispatchEvent.bind(performance);
  const answer = (event: Event): void => {
    dispatch(new NativeEvent(ANSWER, { detail: status((event as CustomEvent<HookCommand>).detail) }));
  };
  const leave = (): void => {
    performance.removeEventListener(ASK, answer);
    retire();
  };
  // The hook of an earlier visit may have had no farewell.
  dispatch(new NativeEvent(RETIRE));
  performance.addEventListener(ASK, answer);
  performance.addEventListener(RETIRE, leave, { once: true });
}

/** The engine's side. A page can forge the answer, so it serves settling alone and never policy. */
export function askHook(command: HookCommand): HookStatus {
  let answer: Partial<HookStatus> | null = null;
  const listener = (event: Event): void => {
    answer = (event as CustomEvent<Partial<HookStatus> | null>).detail;
  };
  performance.addEventListener(ANSWER, listener);
  performance.dispatchEvent(new CustomEvent(ASK, { detail: command }));
  performance.removeEventListener(ANSWER, listener);
  return Object.assign({ ...NO_HOOK }, answer);
}
