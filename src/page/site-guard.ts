import type { Deadline } from "../core/deadline.js";
import type { Page } from "./page.js";

/** The page itself dropped a held navigation, perhaps only to begin it again. */
export class Overtaken extends Error {}

/** A request for the main frame's next document, or for one hop of it. */
export interface Departure {
  page: Page;
  url: string;
  body: string | undefined;
  /** Call it before holding the request. The deadline is aborted if the page gives the navigation up. */
  hold(): Deadline;
}

/** Where a tab's holder may go. */
export interface SiteGuard {
  /** Whether `denial` can refuse anything, so that every kind of request has to be looked at. */
  readonly deniesRequests: boolean;
  /** The rule that forbids any request to this address. */
  denial(url: string): string | undefined;
  /** Why no frame may show this address, as words for a result. */
  barsFrame(url: string): string | undefined;
  /** Whether the request may be sent. It may wait for the owner, and it tells the agent of a refusal. */
  allows(departure: Departure): Promise<boolean>;
  /** Throws if the text may not be typed into the frame at this address. */
  checkTyped(text: string, frameUrl: string): void;
  /** Rejects unless the page at this address may be read and acted on. It may wait for the owner. */
  admit(url: string, deadline: Deadline): Promise<void>;
}
