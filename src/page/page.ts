import type { Protocol, Session } from "../cdp/connection.js";
import { Deadline, ignore, LATE, Signal, within } from "../core/deadline.js";
import { clip, quote } from "../core/text.js";
import { AskedValues } from "./asked.js";
import { ConsoleLog } from "./console.js";
import type { PageDocument } from "./document.js";
import { type PageEnd, PageEnded } from "./ending.js";
import { Frames } from "./frames.js";
import type { PageHost, PageSetUp } from "./host.js";
import { Navigation } from "./navigation.js";
import { NetworkLog } from "./network.js";
import { News } from "./news.js";
import { listenToOwner, setOwnersTurn } from "./owners-turn.js";
import { PageRefs } from "./refs.js";
import { Screencast } from "./screencast.js";
import { ENGINE_SCRIPT, hookScript, WORLD } from "./scripts.js";
import { Traces } from "./traces.js";
import { PageWindow } from "./window/page-window.js";

export interface FileChooser {
  document: PageDocument;
  backendNodeId: number;
  multiple: boolean;
}

export interface Download {
  readonly name: string;
  bytes: number;
  state: "running" | "done" | "failed";
  /** When it began or last grew, in milliseconds since the epoch. */
  progressedAt: number;
}

const NETWORK_BUFFERS = { maxTotalBufferSize: 30_000_000, maxResourceBufferSize: 10_000_000, maxPostDataSize: 1024 };

/** One tab's state, kept current from the browser's events. The code that acts on it lives beside this file. */
export class Page {
  readonly changed = new Signal();
  /** Aborted when the tab ends. */
  readonly life = new Deadline();
  readonly frames: Frames;
  readonly navigation: Navigation;
  readonly network = new NetworkLog(this.changed);
  readonly console = new ConsoleLog(() => this.navigation.commits);
  readonly news = new News(this.changed);
  readonly asked = new AskedValues();
  readonly traces = new Traces();
  readonly refs: PageRefs;
  readonly screencast: Screencast;
  /** A headless browser has none. */
  readonly window: PageWindow | undefined;
  readonly ready: Promise<void>;
  readonly dialogListeners = new Set<() => void>();
  /** Its latest downloads, oldest first. */
  readonly downloads: Download[] = [];
  /** The document, by its count of commits, that input was last sent to. */
  inputAtCommit: number | undefined;
  /** The address that the last action navigated to, before any redirect. */
  askedUrl: string | undefined;
  /** The failure that a result last told, as its document's count of commits and its class. */
  toldFailure: string | undefined;
  /** How many actions have changed the page or written to a server. */
  changes = 0;
  dialog: Protocol.Page.JavascriptDialogOpeningEvent | undefined;
  fileChooser: FileChooser | undefined;
  /** It failed to answer in an earlier call. */
  unresponsive = false;
  /** It is being cleared for its next holder: each document that it asks for is answered with an empty one. */
  scrubbing = false;
  title = "";
  /** What the page last asked to open in a new window. */
  lastPopupUrl = "";
  /** The address that the last result showed, and the documents that its snapshot covered. */
  seen: { url: string; commits: number; documents: PageDocument[]; size: number } = {
    url: "about:blank",
    commits: 0,
    documents: [],
    size: 0,
  };
  emulatedMedia: Record<string, string> = {};

  constructor(
    readonly session: Session,
    readonly targetId: string,
    readonly host: PageHost,
    readonly setUp: PageSetUp = {},
  ) {
    this.frames = new Frames(targetId, this.changed, (url) => this.host.sites.barsFrame(url));
    this.navigation = new Navigation(session, targetId, this.changed);
    this.refs = new PageRefs(() => host.issueRef());
    this.screencast = new Screencast(session);
    this.window = setUp.hasWindow && !host.isOnlyRead ? new PageWindow(this) : undefined;
    this.#listenToTab();
    this.ready = this.#attach(session, () =>
      host.isOnlyRead
        ? []
        : [
            // Without these two, a tab in the background gets no frames and takes no input.
            session.send("Emulation.setFocusEmulationEnabled", { enabled: true }),
            this.screencast.keepAwake(),
          ],
    );
    this.ready.catch(ignore);
  }

  get url(): string {
    return this.navigation.url;
  }

  /** Whether the page's main thread answers within the time. */
  async answers(ms: number): Promise<boolean> {
    return (await within(this.session.send("Runtime.evaluate", { expression: "0" }).catch(ignore), ms)) !== LATE;
  }

  stopLoading(): void {
    if (!this.navigation.destination || this.host.isOnlyRead) return;
    this.navigation.abandon();
    this.session.send("Page.stopLoading").catch(ignore);
  }

  async close(): Promise<void> {
    if (this.unresponsive) this.session.send("Runtime.terminateExecution").catch(ignore);
    const closing = this.session.connection.browser.send("Target.closeTarget", { targetId: this.targetId });
    this.end("closed");
    await within(closing.catch(ignore), 5000);
  }

  end(how: PageEnd): void {
    if (this.life.aborted) return;
    this.life.abort(new PageEnded(how));
    for (const document of this.frames.documents()) document.end();
    this.host.ended(this, how);
    this.changed.notify();
  }

  #listenToTab(): void {
    const { session } = this;
    session.on("Inspector.targetCrashed", () => {
      this.end("crashed");
      void this.close();
    });
    session.on("Page.javascriptDialogOpening", (dialog) => {
      this.dialog = dialog;
      for (const listener of this.dialogListeners) listener();
    });
    session.on("Page.javascriptDialogClosed", ({ result }) => {
      if (this.dialog?.type === "beforeunload" && !result) this.navigation.abandon();
      this.dialog = undefined;
      this.changed.notify();
    });
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.id !== this.targetId) return;
      this.title = "";
      this.fileChooser = undefined;
      this.network.abandonBefore(frame.loaderId);
      this.network.forgetRecurrences();
      this.network.learning = true;
      this.refs.prune();
      this.host.navigated();
    });
  }

  #listenToFrames(session: Session): void {
    this.frames.listen(session);
    this.network.listen(session);
    this.console.listen(session);
    listenToOwner(this, session);
    session.on("Page.frameNavigated", ({ frame }) => this.traces.note(frame));
    session.on("Page.fileChooserOpened", ({ frameId, backendNodeId, mode }) => {
      const document = this.frames.get(frameId)?.document;
      if (backendNodeId && document)
        this.fileChooser = { document, backendNodeId, multiple: mode === "selectMultiple" };
    });
    session.on("Page.windowOpen", ({ url }) => {
      this.lastPopupUrl = url;
      this.news.expect("popup", performance.now(), 1500);
    });
    session.on("Page.frameRequestedNavigation", ({ disposition, url }) => {
      if (disposition === "newTab" || disposition === "newWindow") this.news.expect("popup", performance.now(), 1500);
      else if (disposition === "download") this.news.expect("download", performance.now(), 3000);
      else if (!/^(https?|about|blob|data|javascript):/.test(url)) {
        this.news.add(
          "note",
          `the page asked to open ${quote(clip(url, 200))}; only http and https addresses are opened`,
        );
      }
    });
    session.on("Target.attachedToTarget", ({ sessionId, targetInfo }) => {
      const child = session.connection.session(sessionId);
      if (targetInfo.type === "iframe") {
        this.frames.addTarget(targetInfo);
        child.on("Inspector.targetCrashed", () => this.frames.endSession(child));
        this.frames.attaching.set(child, performance.now());
        void this.#attach(child)
          .catch(ignore)
          .then(() => {
            this.frames.attaching.delete(child);
            this.changed.notify();
          });
      } else {
        // A service worker that is let go of before it has heard this never starts.
        void child
          .send("Runtime.runIfWaitingForDebugger")
          .catch(ignore)
          .then(() => session.send("Target.detachFromTarget", { sessionId }).catch(ignore));
      }
    });
    session.on("Target.detachedFromTarget", ({ sessionId }) =>
      this.frames.endSession(session.connection.session(sessionId)),
    );
  }

  /** The target is paused until the last command, so its first script already finds the hook. */
  async #attach(session: Session, extra = (): Promise<unknown>[] => []): Promise<void> {
    const acts = !this.host.isOnlyRead;
    this.#listenToFrames(session);
    await Promise.all([
      this.setUp.equip?.(this, session),
      session.send("Inspector.enable"),
      session.send("Page.enable"),
      session.send("Page.getFrameTree").then(({ frameTree }) => {
        this.frames.addTree(frameTree);
        if (session === this.session) this.navigation.startFrom(frameTree.frame);
      }),
      session.send("Page.setLifecycleEventsEnabled", { enabled: true }),
      session.send("Runtime.enable"),
      acts && session.send("Log.enable"),
      acts && session.send("Network.enable", NETWORK_BUFFERS),
      acts &&
        session.send("Page.addScriptToEvaluateOnNewDocument", {
          source: hookScript(this.setUp.prompts),
          runImmediately: true,
        }),
      session.send("Page.addScriptToEvaluateOnNewDocument", {
        source: ENGINE_SCRIPT,
        worldName: WORLD,
        runImmediately: true,
      }),
      acts && setOwnersTurn(session, this.host.isOwners),
      this.window?.attach(session),
      session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: acts, flatten: true }),
      ...extra(),
      session.send("Runtime.runIfWaitingForDebugger"),
    ]);
  }
}
