// Tabs that ended without their holder's wish, and what the holder is told of them.
import { setBounded } from "../../core/bounded.js";
import { Failure } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import type { PageEnd } from "../../page/page.js";
import type { Task } from "../tasks.js";

export type Cause = PageEnd | "daemon-died" | "daemon-stopped";

const WORDS: Record<Cause, string> = {
  closed: "was closed by its page or by the owner",
  crashed: "was lost when its renderer crashed",
  "browser-exited": "was lost when the browser crashed or was closed",
  "daemon-died": "was lost when the daemon crashed; it has restarted",
  "daemon-stopped": "was lost when the daemon was stopped; it has restarted",
};

interface Loss {
  task: Task;
  cause: Cause;
  profile: string;
  text: string;
}

export class Losses {
  readonly #losses = new Map<string, Loss>();

  add(task: Task, tab: { id: string; url: string; profile: string }, cause: Cause): void {
    const text = `${tab.id} (${clip(tab.url, 200)}) ${WORDS[cause]}`;
    setBounded(this.#losses, tab.id, { task, cause, profile: tab.profile, text }, 500);
    task.tell(cause === "closed" ? `note: ${text}` : `lost: ${text}. Its refs and unsaved input are gone.`);
  }

  of(task: Task, id: string): Loss | undefined {
    const loss = this.#losses.get(id);
    return loss?.task === task ? loss : undefined;
  }

  forget(task: Task): void {
    for (const [id, loss] of this.#losses) if (loss.task === task) this.#losses.delete(id);
  }
}

export function lossFailure({ cause, text }: Loss): Failure {
  if (cause === "closed")
    return new Failure("not_found", `${text}. Nothing was done. See your other tabs with browser_tabs list.`);
  return new Failure("crash", `${text}. Nothing was done. Open the page again with browser_navigate.`);
}
