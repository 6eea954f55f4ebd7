import type { Protocol, Session } from "../cdp/connection.js";
import type { Signal } from "../core/deadline.js";

/** A navigation that a page asked for may be dropped without a word; this long after, it is no longer expected. */
const REQUEST_LAPSES_MS = 1000;
const LOADED = ["DOMContentLoaded", "load"];

type Progress =
  | { stage: "idle" }
  | { stage: "requested"; url: string; at: number }
  | { stage: "started"; url: string; loaderId: string };

/** Where the main frame is, and where it is going: idle → requested → started → idle. */
export class Navigation {
  url = "about:blank";
  /** The browser's error page is showing in place of `url`. */
  unreachable = false;
  loaderId = "";
  /** How many documents have been committed. */
  commits = 0;
  /** The current document's milestones, such as `DOMContentLoaded`. */
  milestones = new Set(LOADED);
  #progress: Progress = { stage: "idle" };
  readonly #abandonListeners = new Set<() => void>();

  constructor(
    session: Session,
    mainId: string,
    readonly changed: Signal,
  ) {
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition, url }) => {
      if (frameId !== mainId || disposition !== "currentTab" || !/^(https?|about|blob):/.test(url)) return;
      this.#enter({ stage: "requested", url, at: performance.now() });
    });
    session.on("Page.frameStartedNavigating", ({ frameId, url, loaderId, navigationType }) => {
      if (frameId === mainId && !/samedocument/i.test(navigationType)) this.#enter({ stage: "started", url, loaderId });
    });
    session.on("Page.frameNavigated", ({ frame, type }) => {
      if (frame.id !== mainId) return;
      this.unreachable = frame.unreachableUrl !== undefined;
      this.url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? "");
      this.loaderId = frame.loaderId;
      this.milestones = new Set(type === "BackForwardCacheRestore" ? LOADED : []);
      this.commits++;
      const overtaken =
        this.#progress.stage === "started" && this.#progress.loaderId !== frame.loaderId && !this.unreachable;
      this.#enter(overtaken ? this.#progress : { stage: "idle" });
    });
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) => {
      if (frameId !== mainId) return;
      this.url = url;
      this.#enter(
        this.#progress.stage === "requested" && this.#progress.url === url ? { stage: "idle" } : this.#progress,
      );
    });
    session.on("Page.lifecycleEvent", ({ frameId, loaderId, name }) => {
      if (frameId !== mainId || loaderId !== this.loaderId) return;
      this.milestones.add(name);
      changed.notify();
    });
    session.on("Network.loadingFailed", ({ requestId, canceled }) => {
      if (canceled && this.#progress.stage === "started" && requestId === this.#progress.loaderId)
        this.#enter({ stage: "idle" });
    });
    session.on("Page.frameStoppedLoading", ({ frameId }) => {
      if (frameId !== mainId) return;
      this.milestones.add("DOMContentLoaded").add("load");
      this.#enter(this.#progress.stage === "started" ? { stage: "idle" } : this.#progress);
    });
  }

  /** For a tab that showed a page before it was attached. */
  startFrom({ url, urlFragment = "", unreachableUrl, loaderId }: Protocol.Page.Frame): void {
    if (this.commits > 0 || unreachableUrl || !/^(?!about:)\w+:/.test(url)) return;
    this.url = url + urlFragment;
    this.loaderId = loaderId;
    this.commits = 1;
  }

  /** The address being loaded. Until it commits, the browser holds back all questions to the page. */
  get destination(): string | undefined {
    const progress = this.#progress;
    if (progress.stage === "idle") return undefined;
    return progress.stage === "requested" && performance.now() - progress.at > REQUEST_LAPSES_MS
      ? undefined
      : progress.url;
  }

  /** The gate holds a request for this address. A popup's can come before any news of it. Returns its loader. */
  hold(url: string, requestId: string | undefined): string {
    const loaderId = this.#progress.stage === "started" ? this.#progress.loaderId : (requestId ?? "");
    this.#enter({ stage: "started", url, loaderId });
    return loaderId;
  }

  /** For when tabwarden, and not the page, gives a navigation up. Returns the function that removes the listener. */
  onAbandon(listener: () => void): () => void {
    this.#abandonListeners.add(listener);
    return () => this.#abandonListeners.delete(listener);
  }

  abandon(): void {
    for (const listener of this.#abandonListeners) listener();
    this.#enter({ stage: "idle" });
  }

  #enter(progress: Progress): void {
    this.#progress = progress;
    this.changed.notify();
  }
}
