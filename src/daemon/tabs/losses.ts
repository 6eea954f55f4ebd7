// Tabs that a task no longer has without having wished it, and what it is told of them.
import { setBounded } from "../../core/bounded.js";
import { Failure } from "../../core/errors.js";
import { clip } from "../../core/text.js";
import { OUT_OF_REACH, type PageEnd } from "../../page/ending.js";

export type Cause = PageEnd | "daemon-died" | "daemon-stopped" | "lapsed" | "suspended" | "unshared";

const WORDS: Record<Cause, string> = {
  closed: "was closed by its page or by the owner",
  crashed: "was lost when its renderer crashed",
  "browser-exited": "was lost when the browser crashed or was closed",
  detached: "went back to the owner",
  dismissed: "is no longer yours: the owner dismissed the browser's debugging bar",
  "out-of-reach": `is no longer yours: it ${OUT_OF_REACH.cause}`,
  disconnected: "was lost when the link to the owner's browser broke: the browser closed, or its extension restarted",
  "cut-off": "was lost when the connection to its remote browser broke, and sign-ins there may have ended with it",
  "daemon-died": "was lost when the daemon crashed; it has restarted",
  "daemon-stopped": "was lost when the daemon was stopped; it has restarted",
  lapsed: "is no longer yours: its lease lapsed, as it was idle while others waited for a tab",
  suspended: "is no longer yours: its lease was released when the project was paused or ended",
  unshared: "is no longer yours: the owner does not share it with you",
};

interface Loss {
  cause: Cause;
  profile: string;
  text: string;
  url: string;
  /** Its page may be loaded again without being asked for. */
  reloadable: boolean;
  /** The tab that has taken its place. */
  successor?: string;
}

function wasTakenBack(cause: Cause): boolean {
  return cause === "lapsed" || cause === "suspended" || cause === "unshared";
}

function isLeftOpen(cause: Cause): boolean {
  return cause === "detached" || cause === "dismissed" || cause === "out-of-reach";
}

export class Losses {
  readonly #losses = new Map<string, Loss>();
  #lastReloaded: string | undefined;

  constructor(readonly tell: (notice: string) => void) {}

  add(tab: { id: string; url: string; profile: string }, cause: Cause, reloadable = false, tells = true): void {
    const text = `${tab.id} (${clip(tab.url, 200)}) ${WORDS[cause]}`;
    setBounded(this.#losses, tab.id, { cause, profile: tab.profile, text, url: tab.url, reloadable }, 100);
    if (!tells) return;
    if (cause === "closed") this.tell(`note: ${text}`);
    else if (isLeftOpen(cause)) this.tell(`lost: ${text}. Its refs are gone.`);
    else if (wasTakenBack(cause))
      this.tell(`lost: ${text}. Its refs are gone; browser_task status has its checkpoint.`);
    else this.tell(`lost: ${text}. Its refs and unsaved input are gone.`);
  }

  of(id: string): Loss | undefined {
    return this.#losses.get(id);
  }

  /** Once for a loss, and not for a page that crashes again after it. */
  takeForReload(id: string): Loss | undefined {
    const loss = this.#losses.get(id);
    if (!loss?.reloadable || (loss.cause === "crashed" && loss.url === this.#lastReloaded)) return undefined;
    this.#lastReloaded = loss.url;
    loss.reloadable = false;
    return loss;
  }

  replace(id: string, successor: string): void {
    const loss = this.#losses.get(id);
    if (loss) Object.assign(loss, { successor, reloadable: false });
  }

  forget(id: string): void {
    this.#losses.delete(id);
  }
}

export function lossFailure({ cause, text, successor }: Loss): Failure {
  if (cause === "closed")
    return new Failure("not_found", `${text}. Nothing was done. See your other tabs with browser_tabs list.`);
  if (cause === "out-of-reach") return new Failure("unsupported", `${text}. Nothing was done. ${OUT_OF_REACH.next}`);
  const code = wasTakenBack(cause) || isLeftOpen(cause) ? "not_found" : "crash";
  const next = successor ? `Go on in ${successor}, or open` : "Open";
  return new Failure(code, `${text}. Nothing was done. ${next} the page again with browser_navigate.`);
}
