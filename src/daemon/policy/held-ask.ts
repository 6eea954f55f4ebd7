import { Deadline } from "../../core/deadline.js";
import { Overtaken } from "../../page/site-guard.js";

const RETRY_GRACE_MS = 1000;

/** One question about a tab's held navigation. It outlasts the page's own retries, or the owner could never answer it. */
export class HeldAsk {
  /** Aborting it withdraws the question. */
  readonly deadline = new Deadline();
  answered: Promise<unknown> = Promise.resolve();
  #latest: Deadline | undefined;

  constructor(
    /** What is asked about. */
    readonly subject: string,
    endsWith: readonly (Deadline | undefined)[],
  ) {
    for (const cause of endsWith) if (cause) this.deadline.onAbort(cause.onAbort((why) => this.deadline.abort(why)));
  }

  /** The question stands for as long as this request does, or a later one. */
  follow(request: Deadline): void {
    this.#latest = request;
    request.onAbort((reason) => {
      const lapse = (): void => {
        if (this.#latest === request) this.deadline.abort(reason);
      };
      if (reason instanceof Overtaken) setTimeout(lapse, RETRY_GRACE_MS);
      else lapse();
    });
  }

  end(): void {
    this.deadline.abort(new Error("the navigation is no longer held"));
  }
}
