// Which agent's page a paused request comes from, if any. The browser says only which frame or worker.
import type { Session } from "../cdp/connection.js";
import { setBounded } from "../core/bounded.js";
import { ignore } from "../core/deadline.js";
import type { Frame } from "../page/frames.js";
import type { Page } from "../page/page.js";

/** A closing page may still send requests, as from `pagehide`. */
const AFTERLIFE_MS = 5000;
const FRAME_NEWS_MS = 1000;
const MAX_REMEMBERED = 200;

export interface Sender {
  page: Page;
  /** The frame whose next document is being fetched, if that is what the request is for. */
  navigating: Frame | undefined;
}

export interface SenderFinder {
  isOutcast(frameId: string): boolean;
  known(frameId: string, isDocument: boolean): Sender | undefined;
  trace(frameId: string, url: string, isDocument: boolean): Promise<Sender | undefined>;
  /** What has to be in place before an agent's frame may load this address. */
  beforeDocument?(url: string): Promise<void>;
}

/** For a gate on a tab's own session: whatever that pauses is the tab's. */
export function sendersOf(page: Page): SenderFinder {
  const known = (frameId: string, isDocument: boolean): Sender => ({
    page,
    navigating: isDocument ? page.frames.ensure(frameId) : undefined,
  });
  return { known, trace: async (frameId, _, isDocument) => known(frameId, isDocument), isOutcast: () => false };
}

function isSameDocument(a: string | undefined, b: string): boolean {
  return a?.split("#")[0] === b;
}

export class Senders implements SenderFinder {
  readonly #pages = new Set<Page>();
  /** Popups that were refused a tab, and are being closed. */
  readonly #outcasts = new Map<string, true>();
  readonly #targets = new Map<string, Promise<{ type: string; url: string } | undefined>>();

  constructor(readonly browser: Session) {}

  add(page: Page): void {
    // A pooled tab gets a new page under its old id.
    for (const old of this.#pages) if (old.targetId === page.targetId) this.#pages.delete(old);
    this.#pages.add(page);
    page.life.onAbort(() => setTimeout(() => this.#pages.delete(page), AFTERLIFE_MS).unref());
  }

  castOut(targetId: string): void {
    setBounded(this.#outcasts, targetId, true, MAX_REMEMBERED);
  }

  isOutcast(frameId: string): boolean {
    return this.#outcasts.has(frameId);
  }

  known(frameId: string, isDocument: boolean): Sender | undefined {
    for (const page of this.#pages) {
      const frame = page.frames.get(frameId);
      if (frame) return { page, navigating: isDocument ? frame : undefined };
    }
    return undefined;
  }

  /** For a request from no known frame: a worker's, a brand-new frame's, or the owner's own. */
  async trace(frameId: string, url: string, isDocument: boolean): Promise<Sender | undefined> {
    const awaiting = this.#awaiting(url);
    // Only a request that some agent's page would refuse is worth a delay.
    const suspects = [...this.#pages].filter(({ host: { sites } }) =>
      isDocument ? sites.barsFrame(url) : sites.denial(url),
    );
    if (suspects.length === 0 && !awaiting) return undefined;
    const target = await this.#target(frameId);
    if (target?.type.endsWith("worker")) {
      // A service worker fetches the documents of the pages that it controls.
      if (awaiting && target.type === "service_worker") return awaiting;
      const origin = `${URL.canParse(target.url) && new URL(target.url).origin}/`;
      const page = suspects.find(({ frames }) => frames.all().some((frame) => frame.url.startsWith(origin)));
      return page && { page, navigating: undefined };
    }
    // News of a frame comes from its page's process, and may be overtaken by the frame's first request.
    if (target?.type !== "page") await Promise.all(suspects.map((page) => page.answers(FRAME_NEWS_MS)));
    return this.known(frameId, isDocument);
  }

  #awaiting(url: string): Sender | undefined {
    for (const page of this.#pages) {
      const navigating = page.frames.all().find(({ destination }) => isSameDocument(destination?.url, url));
      if (navigating) return { page, navigating };
    }
    return undefined;
  }

  #target(targetId: string): Promise<{ type: string; url: string } | undefined> {
    const target =
      this.#targets.get(targetId) ??
      this.browser.send("Target.getTargetInfo", { targetId }).then(({ targetInfo }) => targetInfo, ignore);
    setBounded(this.#targets, targetId, target, MAX_REMEMBERED);
    return target;
  }
}
