// What the owner's rules ask of a click, a key press or a dialog's OK: a yes for its class, a yes for its site, and a
// line in the log.
import { amountsIn } from "../../core/amounts.js";
import type { Deadline } from "../../core/deadline.js";
import { quote } from "../../core/text.js";
import type { Permission } from "../../owner/grants.js";
import type { Attempt, Ruling } from "../../page/gate.js";
import type { Page } from "../../page/page.js";
import type { Use } from "../../page/permits.js";
import type { Exhibit } from "../../page/sight.js";
import { classify, type Deed, deedAskedBy, operates } from "../../policy/deeds.js";
import { originOf } from "../../policy/urls.js";
import { auditAhead } from "../audit.js";
import type { Parts } from "../parts.js";
import type { Tab } from "../tabs/tab.js";
import type { Task } from "../tasks.js";
import type { Question } from "./consent.js";
import type { Driver } from "./driver.js";

type Need = Omit<Question, "action" | "details">;
type Dialog = NonNullable<Page["dialog"]>;

interface Allowed {
  deed: Deed;
  origin: string | undefined;
  /** Those that the owner saw; absent under a grant, which covers any. */
  amounts: readonly string[] | undefined;
  authorities: readonly string[];
}

/** The dialogs that an action opened after the owner had allowed it. */
const openedBy = new WeakMap<Dialog, Allowed>();

class DeedRuling implements Ruling {
  readonly pays: boolean;
  readonly origin: string | undefined;
  /** What has to be allowed, the class before the site. A yes to the first covers the rest. */
  readonly needs: Need[] = [];
  readonly #top: string | undefined;
  readonly #isDevWork: boolean;

  constructor(
    readonly parts: Parts,
    readonly tab: Tab,
    readonly deed: Deed | undefined,
    places: readonly string[],
    readonly driver?: Driver,
  ) {
    const rules = parts.policies.of(tab.task.project, tab.profile);
    // A frame without an address of its own acts for the document around it.
    const addresses = places.filter((place) => originOf(place));
    const origin = originOf(addresses[0] ?? "");
    this.pays = deed === "pay";
    this.origin = origin;
    this.#top = originOf(addresses.at(-1) ?? "");

    const pattern = addresses.map((place) => rules.sensitivePattern(place)).find(Boolean);
    const onSite: Permission[] = pattern ? [{ kind: "sensitive_action", subject: pattern }] : [];
    const rule = pattern
      ? `It matches the sensitive pattern ${quote(pattern)}, so only the owner's yes, with unattended: false in config.yaml,`
      : `Leaving ${deed} out of confirm in policy.yaml`;
    this.#isDevWork = addresses.length > 0 && addresses.every((place) => rules.isDevHost(place));
    if (deed && rules.confirm.has(deed) && !this.#isDevWork) {
      // A page without an origin is nothing that a grant could name.
      const scopes: Need["scopes"] = !origin ? ["once"] : pattern ? ["once", "task"] : ["once", "task", "always"];
      this.needs.push({ kind: deed, subject: origin ?? "about:blank", origin, scopes, alsoGrants: onSite, rule });
    }
    for (const permission of onSite) this.needs.push({ ...permission, origin, scopes: ["task", "once"], rule });
  }

  get isConfirmed(): boolean {
    return this.deed !== undefined && this.needs[0]?.kind === this.deed;
  }

  get #task(): Task {
    return this.driver?.task ?? this.tab.task;
  }

  #unmet(): Need[] {
    return this.needs.filter((need) => !this.parts.consent.granted(this.#task, need));
  }

  needsOwner(): boolean {
    return this.#unmet().length > 0;
  }

  async ask(action: string, details: readonly string[], deadline: Deadline, exhibit?: Exhibit): Promise<void> {
    const { tab, deed } = this;
    const unmet = this.#unmet();
    const [need] = unmet;
    if (!need) return;
    const site = unmet.find(({ kind }) => kind === "sensitive_action")?.subject;
    const notes = [
      ...(site ? [`${quote(site)} is sensitive; a yes for the task covers its other clicks and submissions`] : []),
      ...(this.#top && this.#top !== this.origin ? [`in a frame of a page from ${this.#top}`] : []),
    ];
    await this.parts.consent.obtain(
      { task: this.#task, deadline, call: this.driver ? undefined : tab.call, tab, exhibit },
      { ...need, action: deed ? `${deed}: ${action}` : action, details: [...notes, ...details] },
    );
  }

  proceed(amounts?: readonly string[]): void {
    const { parts, tab, deed, origin } = this;
    const { call, task, page } = tab;
    // Waiting for the disk costs more than the click, which development and an ordinary form are not worth.
    const flush = this.needs.length > 0 || (!this.#isDevWork && deed !== "submit");
    if (deed) this.driver?.auditAhead(deed, origin, flush);
    if (!call || this.driver) return;
    for (const grant of this.needs.flatMap((need) => parts.consent.granted(task, need) ?? [])) {
      const authority = `${grant.id} (${grant.scope})`;
      if (!call.authorities.has(`owner ${authority}`)) call.authorities.add(`grant ${authority}`);
    }
    if (!deed) return;
    auditAhead(parts, call, { kind: deed, origin: origin && task.redactor.apply(origin) }, { flush });
    if (!this.isConfirmed || !page || page.dialog) return;
    const note = (): void => {
      if (page.dialog && tab.call === call)
        openedBy.set(page.dialog, { deed, origin, amounts, authorities: [...call.authorities] });
    };
    page.dialogListeners.add(note);
    void tab.lane.drained.then(() => page.dialogListeners.delete(note));
  }
}

export function showsSensitiveSite(parts: Parts, { task, profile, page }: Tab): boolean {
  const rules = parts.policies.recent(task.project, profile);
  const frames = page?.frames.all().map(({ url }) => url) ?? [];
  return [page?.url ?? "", ...frames].some((url) => rules.sensitivePattern(url));
}

export function weigh(parts: Parts, tab: Tab, attempt: Attempt, driver?: Driver): Ruling | undefined {
  const deed = (driver ? undefined : tab.call?.intent.deed) ?? classify(attempt);
  return deed || operates(attempt) ? new DeedRuling(parts, tab, deed, attempt.places, driver) : undefined;
}

/** Whether a dialog only asks again what the owner has allowed: the same class, the same site, and no new value. */
function repeats(allowed: Allowed, { deed, origin }: DeedRuling, { type, message }: Dialog): boolean {
  // The owner has not seen a prompt's answer, which may be the amount or the recipient.
  if (type === "prompt" && allowed.amounts) return false;
  const digits = (amount: string): string => amount.replace(/[.,]00(?!\d)|[^\d.,]/g, "");
  const seen = allowed.amounts?.map(digits);
  const isSameAmount = !seen || amountsIn(message).every((amount) => seen.includes(digits(amount)));
  return deed === allowed.deed && origin === allowed.origin && isSameAmount;
}

/**
 * Returns once a native dialog may be accepted. `otherwise` applies the rule for dialogs at large, and is skipped
 * where the owner has had their say on this one, so that one acceptance asks at most once.
 */
export async function permitAcceptance(
  parts: Parts,
  tab: Tab,
  dialog: Dialog,
  { action, details = [] }: Use,
  deadline: Deadline,
  otherwise: () => Promise<void>,
  driver?: Driver,
): Promise<void> {
  const { type, message, url } = dialog;
  if (type !== "confirm" && type !== "prompt") return otherwise();
  const allowed = openedBy.get(dialog);
  const ruling = new DeedRuling(parts, tab, deedAskedBy(message) ?? allowed?.deed, [url, tab.url], driver);
  if (allowed && !driver && repeats(allowed, ruling, dialog)) {
    for (const authority of allowed.authorities) tab.call?.authorities.add(authority);
  } else if (ruling.needsOwner()) {
    await ruling.ask(action, details, deadline);
  } else if (!ruling.isConfirmed) {
    await otherwise();
  }
  ruling.proceed();
}
