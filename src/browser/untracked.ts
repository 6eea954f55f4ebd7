// Tabs of a managed browser that no agent opened.
import type { Protocol, Session } from "../cdp/connection.js";
import { ignore, within } from "../core/deadline.js";

const HOLDS_INPUT = `[...document.querySelectorAll("input, textarea")].some((field) =>
  field.type === "password" || (field.type !== "hidden" && field.value !== field.defaultValue && field.value !== "on") ||
  field.checked !== field.defaultChecked) || document.activeElement?.isContentEditable === true`;

export class UntrackedTab {
  readonly targetId: string;
  readonly url: string;

  constructor(
    readonly browser: Session,
    { targetId, url }: Protocol.Target.TargetInfo,
    readonly attach: <T>(targetId: string, use: (session: Session) => Promise<T>) => Promise<T>,
  ) {
    this.targetId = targetId;
    this.url = url;
  }

  /** One that does not answer may. */
  async mayHoldInput(): Promise<boolean> {
    const answer = await this.attach(this.targetId, (session) =>
      within(
        session.send("Runtime.evaluate", { expression: HOLDS_INPUT }).then(({ result }) => result.value),
        5000,
      ),
    ).catch(ignore);
    return answer !== false;
  }

  async close(): Promise<void> {
    await this.browser.send("Target.closeTarget", { targetId: this.targetId }).catch(ignore);
  }
}
