// Asking the daemon from a component, and telling the owner what came of it.
import { useEffect, useState } from "preact/hooks";
import type { ActionName, Asked, Result } from "../../dashboard/table.js";
import { connection, link } from "../store.js";
import { Cell } from "./cell.js";

export interface Toast {
  text: string;
  isError: boolean;
}

const TOAST_MS = 4000;
const ERROR_MS = 12_000;

export const toast = new Cell<Toast | undefined>(undefined);
/** The error that each action last showed, which its next success takes back. */
const failures = new Map<ActionName, Toast | undefined>();
let toastTimer: ReturnType<typeof setTimeout> | undefined;

export function say(text: string, isError = false, ms = isError ? ERROR_MS : TOAST_MS): void {
  toast.set({ text, isError });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.set(undefined), ms);
}

/** Without its code, which is for programs. */
export function problemOf(error: unknown): string {
  const text = (error instanceof Error ? error.message : String(error)).replace(/^[a-z_]+: /, "");
  return text.replace(/^[a-z]+ /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

/** Says why it failed, or `done`. Gives undefined after a failure. */
export async function act<A extends ActionName>(
  action: A,
  input: Asked<A>,
  done?: string,
): Promise<{ result: Result<A> } | undefined> {
  try {
    const result = await link.ask(action, input);
    if (done) say(done);
    else if (toast.value === failures.get(action)) toast.set(undefined);
    return { result };
  } catch (error) {
    say(problemOf(error), true);
    failures.set(action, toast.value);
    return undefined;
  }
}

export interface Answer<T> {
  data?: T | undefined;
  problem?: string | undefined;
}

/** Asks while `input` is given, and again after a reconnect or a new `revision`. The last answer stays meanwhile. */
export function useAnswer<A extends ActionName>(
  action: A,
  input: Asked<A> | undefined,
  revision?: unknown,
): Answer<Result<A>> {
  const key = JSON.stringify(input);
  const isOpen = connection.use() === "open";
  const [answer, setAnswer] = useState<Answer<Result<A>> & { key?: string }>({});
  useEffect(() => {
    if (!input || !isOpen) return;
    let isWanted = true;
    link.ask(action, input).then(
      (data) => isWanted && setAnswer({ key, data }),
      (error) => isWanted && link.state === "open" && setAnswer({ key, problem: problemOf(error) }),
    );
    return () => {
      isWanted = false;
    };
  }, [action, key, isOpen, revision]);
  return answer.key === key ? answer : {};
}
