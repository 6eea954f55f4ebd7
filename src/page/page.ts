import type { Protocol, Session } from "../cdp/connection.js";
import { Deadline, ignore, LATE, Signal, within } from "../core/deadline.js";
import { Failure } from "../core/errors.js";
import { clip, quote, type Span } from "../core/text.js";
import type { BarText, OwnerInput, PromptHandling } from "../injected/protocol.js";
import { AskedValues } from "./asked.js";
import { ConsoleLog } from "./console.js";
import type { PageDocument } from "./document.js";
import { Frames } from "./frames.js";
import type { Attempt, Ruling } from "./gate.js";
import type { Person } from "./give-way.js";
import { Navigation } from "./navigation.js";
import { NetworkLog } from "./network.js";
import { News } from "./news.js";
import { listenToOwner, setOwnersTurn } from "./owners-turn.js";
import type { Use } from "./permits.js";
import type { Place } from "./placeholders.js";
import { PageRefs } from "./refs.js";
import { Screencast } from "./screencast.js";
import { ENGINE_SCRIPT, hookScript, WORLD } from "./scripts.js";
import type { SiteGuard } from "./site-guard.js";

import { Traces } from "./traces.js";
import { PageWindow } from "./window/page-window.js";

/** After the first three, which any browser has, come the ways to lose a tab of the owner's browser, and a remote one. */
export type PageEnd =
  "closed" | "crashed" | "browser-exited" | "detached" | "dismissed" | "out-of-reach" | "disconnected" | "cut-off";

/** What a page needs from whoever holds its tab. */
export interface PageHost {
  readonly taskId: string;
  /** It is the owner's tab, read in passing, and nothing that they could notice may change. */
  readonly isOnlyRead: boolean;
  issueRef(): number;
  /** A password field holds this, so results must not show it. */
  notePassword(value: string, typed: boolean): void;
  /** The agent types this into a field that the page calls so. */
  noteTyped(text: string, label: string): void;
  /** The owner types a password, which is masked in place of what it was a key earlier. Gives whether it is new. */
  revisePassword(earlier: string | undefined, value: string): boolean;
  /** Knows the secrets and passwords. Its `edition` rises with each new one. */
  readonly redactor: { readonly edition: number; spans(text: string): Span[]; apply(line: string): string };
  /** Replaces a typed value's placeholders, and throws if one may not go to this frame. */
  expand(text: string, place: Place): Promise<{ expanded: string; hasSecret: boolean }>;
  /** The answer to an HTTP sign-in prompt. */
  credentials(place: Place): Promise<{ username: string; password: string } | undefined>;
  readonly sites: SiteGuard;
  /** Throws if its agent has been paused. */
  beforeInput(): void;
  /** Then shortcut keys and choices from a list are weighed too. */
  readonly showsSensitiveSite: boolean;
  /** What the owner's rules make of a click or a key press; nothing, if it only edits a field. */
  weigh(attempt: Attempt): Ruling | undefined;
  /** Returns once this dialog may be accepted. */
  permitAcceptance(dialog: Protocol.Page.JavascriptDialogOpeningEvent, use: Use, deadline: Deadline): Promise<void>;
  /** The owner has taken the tab over. */
  readonly isOwners: boolean;
  ownerInput(input: OwnerInput): void;
  readonly person: Person;
  /** What the bar in its window says, if it has one. */
  readonly bar: BarText | null;
  /** A person has pressed the bar's button. */
  pauseAgent(): void;
  /** Pending while the page is a popup that waits for room; its documents are held until then. */
  readonly slot: Promise<void> | undefined;
  /** What its opener is told, once it is clear that this popup has to wait. */
  readonly heldNotice: string | undefined;
  /** Gives a popup a tab, and returns the tab's id; `undefined` refuses it. */
  adoptPopup(open: (host: PageHost) => Page): string | undefined;
  /** Moves a finished download to where the agent can reach it, and returns its path. */
  keepDownload(temporaryPath: string, suggestedName: string): Promise<string>;
  /** How often a navigation that failed transiently is tried again. */
  retries(): number;
  /** A download has begun or ended. */
  downloadChanged(download: Download): void;
  navigated(): void;
  ended(page: Page, how: PageEnd): void;
}

/** What a page needs in a browser that lacks our switches. */
export interface PageSetUp {
  hasWindow?: boolean;
  /** Runs for each session of the page, before its target does. */
  equip?(page: Page, session: Session): Promise<unknown>;
  prompts?: PromptHandling;
  /** The tab may outlive its session, with no chance to clear up. */
  mayBeCutOff?: boolean;
  /** For a browser on another machine, where our paths would name its files: sends their bytes to a document. */
  carry?(document: PageDocument, paths: readonly string[]): Promise<CarriedFiles>;
}

/** Files that a document's engine holds, and that its page has yet to see. */
export interface CarriedFiles {
  giveTo(backendNodeId: number): Promise<void>;
  /** Gives whether the element took them. */
  dropOn(handle: number, items: Record<string, string>): Promise<boolean>;
}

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
export const OUT_OF_REACH = {
  cause: "came to show something that the browser lets no extension control, such as a password manager's frame",
  next: "Opening it again would end the same way: ask the owner to do this step, or to turn that extension off for the site; or use another profile.",
};
const END_MESSAGES: Record<PageEnd, string> = {
  closed: "the tab closed during this call",
  crashed: "the tab's renderer crashed during this call",
  "browser-exited": "the browser exited during this call",
  detached: "the tab went back to the owner during this call",
  dismissed: "the owner dismissed the browser's debugging bar during this call, which ends all control of the tab",
  "out-of-reach": `during this call, the tab ${OUT_OF_REACH.cause}, and it is now the owner's`,
  disconnected: "the link to the owner's browser was lost during this call",
  "cut-off": "the connection to the remote browser was lost during this call",
};

export function isCrash(how: PageEnd): boolean {
  return how === "crashed" || how === "browser-exited" || how === "disconnected" || how === "cut-off";
}

export class PageEnded extends Failure {
  constructor(readonly how: PageEnd) {
    const isGone = how === "closed" || how === "crashed" || how === "browser-exited" || how === "cut-off";
    const done = `What the call had begun may or may not have taken effect${isGone ? ", and unsaved input is lost" : ""}.`;
    const [code, next] =
      how === "out-of-reach"
        ? (["unsupported", OUT_OF_REACH.next] as const)
        : ([isCrash(how) ? "crash" : "not_found", "Open the page again with browser_navigate."] as const);
    super(code, `${END_MESSAGES[how]}. ${done} ${next}`);
  }
}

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
