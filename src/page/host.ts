// What a page needs from outside: from whoever holds its tab, and from its browser.
import type { Protocol, Session } from "../cdp/connection.js";
import type { Deadline } from "../core/deadline.js";
import type { Span } from "../core/text.js";
import type { BarText, OwnerInput, PromptHandling } from "../injected/protocol.js";
import type { PageDocument } from "./document.js";
import type { PageEnd } from "./ending.js";
import type { Attempt, Ruling } from "./gate.js";
import type { Person } from "./give-way.js";
import type { Download, Page } from "./page.js";
import type { Use } from "./permits.js";
import type { Place } from "./placeholders.js";
import type { SiteGuard } from "./site-guard.js";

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
