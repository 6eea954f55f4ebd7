import type { Protocol, Session } from "../cdp/connection.js";
import type { Signal } from "../core/deadline.js";
import { PageDocument } from "./document.js";
import { WORLD } from "./scripts.js";

export interface Frame {
  readonly id: string;
  parent: Frame | undefined;
  /** Its committed address, or the one that it failed to load. */
  url: string;
  /** The address that it has begun to load. */
  destination: { url: string; loaderId: string } | undefined;
  document: PageDocument | undefined;
  /** The page's own world, in which `browser_evaluate` runs. */
  mainWorld: Protocol.Runtime.ExecutionContextDescription | undefined;
  /** When its current load began. */
  loadingSince: number | undefined;
}

/** A tab's frames and their documents. A cross-site frame reports through a session of its own. */
export class Frames {
  readonly main: Frame;
  /** When each session that has yet to report its documents was attached. */
  readonly attaching = new Map<Session, number>();
  readonly #frames = new Map<string, Frame>();

  constructor(
    mainId: string,
    readonly changed: Signal,
    /** Why no inner frame may show an address, if so. */
    readonly bars: (url: string) => string | undefined,
  ) {
    this.main = this.ensure(mainId);
  }

  get(id: string): Frame | undefined {
    return this.#frames.get(id);
  }

  /** Why an inner frame is neither read nor acted on. A service worker can fill one without any request. */
  barOn(frame: Frame | undefined): string | undefined {
    return frame && frame !== this.main ? (this.bars(frame.url) ?? this.barOn(frame.parent)) : undefined;
  }

  /** A frame's document, unless the frame is barred. */
  readable(id: string): PageDocument | undefined {
    const frame = this.get(id);
    return this.barOn(frame) ? undefined : frame?.document;
  }

  all(): Frame[] {
    return [...this.#frames.values()];
  }

  documents(): PageDocument[] {
    return this.all().flatMap(({ document }) => document ?? []);
  }

  /** Whether an inner frame that began to load after `since` is still at it. */
  loading(since: number): boolean {
    const starts = this.all().map((frame) => (frame === this.main ? undefined : frame.loadingSince));
    return [...starts, ...this.attaching.values()].some((start) => start !== undefined && start >= since);
  }

  listen(session: Session): void {
    session.on("Page.frameAttached", ({ frameId, parentFrameId }) => this.ensure(frameId, parentFrameId));
    session.on("Page.frameNavigated", ({ frame }) => this.#dropChildren(this.#commit(frame)));
    // These two come from the browser's own process, and so ahead of the request at the gate.
    session.on("Page.frameStartedNavigating", ({ frameId, url, loaderId, navigationType }) => {
      if (!/samedocument/i.test(navigationType)) this.ensure(frameId).destination = { url, loaderId };
    });
    session.on("Network.requestWillBeSent", ({ frameId = "", type, request, loaderId }) => {
      const frame = type === "Document" && this.get(frameId);
      if (frame) frame.destination = { url: request.url, loaderId };
    });
    session.on("Network.loadingFailed", ({ requestId, type }) => {
      if (type !== "Document") return;
      for (const frame of this.all()) if (frame.destination?.loaderId === requestId) frame.destination = undefined;
    });
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) => {
      const frame = this.get(frameId);
      if (frame) frame.url = url;
    });
    session.on("Page.frameDetached", ({ frameId, reason }) => reason === "remove" && this.#remove(this.get(frameId)));
    session.on("Page.frameRequestedNavigation", ({ frameId, disposition, url }) => {
      if (disposition === "currentTab" && url.startsWith("http")) this.#setLoading(frameId, performance.now());
    });
    session.on("Page.frameStartedLoading", ({ frameId }) => this.#setLoading(frameId, performance.now()));
    session.on("Page.frameStoppedLoading", ({ frameId }) => this.#setLoading(frameId, undefined));
    // A frame that is attached late, as a sandboxed one is, repeats only this.
    session.on("Page.lifecycleEvent", ({ frameId, name }) => name === "load" && this.#setLoading(frameId, undefined));
    session.on("Runtime.executionContextCreated", ({ context }) => this.#onContext(session, context));
    session.on("Runtime.executionContextDestroyed", ({ executionContextUniqueId }) =>
      this.#endDocuments(({ context }) => context.uniqueId === executionContextUniqueId),
    );
    session.on("Runtime.executionContextsCleared", () => this.endSession(session));
  }

  endSession(session: Session): void {
    this.#endDocuments((document) => document.session === session);
  }

  /** For frames that were there before their session was. */
  addTree({ frame, childFrames = [] }: Protocol.Page.FrameTree): void {
    const known = this.ensure(frame.id, frame.parentId);
    const url = frame.unreachableUrl ?? frame.url;
    if (url.startsWith("http")) known.url = url;
    for (const child of childFrames) this.addTree(child);
  }

  /** A cross-site frame that was there before the debugger is judged even if it never answers. */
  addTarget({ targetId, parentFrameId, url }: Protocol.Target.TargetInfo): void {
    if (!this.get(targetId) && url.startsWith("http")) this.ensure(targetId, parentFrameId).url = url;
  }

  #commit({ id, parentId, url, unreachableUrl }: Protocol.Page.Frame): Frame {
    return Object.assign(this.ensure(id, parentId), { url: unreachableUrl ?? url, destination: undefined });
  }

  #onContext(session: Session, context: Protocol.Runtime.ExecutionContextDescription): void {
    const { frameId, isDefault } = (context.auxData ?? {}) as { frameId?: string; isDefault?: boolean };
    if (!frameId || (!isDefault && context.name !== WORLD)) return;
    const frame = this.ensure(frameId);
    if (isDefault) {
      frame.mainWorld = context;
      return;
    }
    frame.document?.end();
    frame.document = new PageDocument(frame, session, context);
    this.changed.notify();
  }

  /** A frame's first request may come ahead of any news of it. */
  ensure(id: string, parentId?: string): Frame {
    const frame = this.#frames.get(id) ?? {
      id,
      parent: undefined,
      url: "about:blank",
      destination: undefined,
      document: undefined,
      mainWorld: undefined,
      loadingSince: undefined,
    };
    this.#frames.set(id, frame);
    if (parentId) frame.parent = this.ensure(parentId);
    return frame;
  }

  #setLoading(id: string, since: number | undefined): void {
    const frame = this.get(id);
    if (frame) frame.loadingSince = since;
    this.changed.notify();
  }

  /** A new document in a frame ends the frames of the old one, which the browser does not always announce. */
  #dropChildren(parent: Frame): void {
    for (const frame of this.all()) if (frame.parent === parent) this.#remove(frame);
  }

  #remove(frame: Frame | undefined): void {
    if (!frame || frame === this.main) return;
    this.#frames.delete(frame.id);
    frame.document?.end();
    this.#dropChildren(frame);
    this.changed.notify();
  }

  #endDocuments(ended: (document: PageDocument) => boolean): void {
    for (const document of this.documents().filter(ended)) {
      document.end();
      document.frame.document = undefined;
    }
    this.changed.notify();
  }
}
