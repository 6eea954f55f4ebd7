// Whether a step that was carried out did what a run needs of it. A single tool only reports; a run has to stop.

import { type ErrorCode, Failure } from "../../core/errors.js";
import { clip, quote } from "../../core/text.js";
import { hasFailed, outcomeOf, writes } from "../../page/evidence.js";
import type { FieldState } from "../../page/form-review.js";
import type { Exchange } from "../../page/network.js";
import { isSignInAddress } from "../../page/sign-in.js";
import { roughSiteOf } from "../../policy/urls.js";
import { hasRemark } from "./form-watch.js";

/** For a page that marks no field as invalid, and only says so. */
const COMPLAINT =
  /(?<!\b(?:no|0|without) )\b(?:errors?|invalid|incorrect|failed|is required|not (?:valid|allowed|accepted|saved)|cannot|can't|could not|try again|went wrong|(?:has|is) expired|rejected|must (?:be|have|contain|accept|agree|match)|already (?:taken|in use|exists|registered)|too (?:short|long)|please (?:enter|select|choose|fill|correct|fix|provide|accept|agree))\b/i;

/** Once the form is out, new text may be the content that it made, so only the plainest refusal counts. */
const REFUSAL =
  /^[+~ ]*- (?:alert|status|text|paragraph|generic)\b[^:]*: \W*(?:(?:error|sorry|invalid|could not|couldn't|unable to|failed to)\b|[^*?]{0,80}\b(?:(?:is|was|has) already (?:been )?(?:taken|in use|used|registered)|already exists|is (?:required|invalid|not valid))\W*$)/i;

const ACCOUNT_PAGE = /forgot|reset|recover|regist|sign-?up|verif|invit/i;

/** What a step was seen to cause. */
export interface Caused {
  lines: readonly string[];
  /** Its requests for documents and data. They go on being updated after the step. */
  exchanges: readonly Exchange[];
  pageUrl: string;
  /** It came to its own end. Of one that was cut short, the rest of this may be missing. */
  ended?: boolean;
}

export function effectOf({ lines }: Pick<Caused, "lines">): string | undefined {
  return lines.find((line) => line.startsWith("effect: "))?.slice("effect: ".length);
}

function succeeded(exchange: Exchange): boolean {
  return exchange.status !== undefined && !hasFailed(exchange);
}

export function unanswered({ exchanges }: Pick<Caused, "exchanges">): Exchange[] {
  return exchanges.filter((one) => writes(one) && one.status === undefined && !one.finished);
}

export function describeRequest({ method, url }: Exchange): string {
  return `${clip(method, 20)} ${clip(new URL(url).pathname, 100)}`;
}

/** `isFinal`: no later step acts, so this one's requests are what the run is for. */
export function failedRequest({ exchanges, pageUrl }: Caused, isFinal: boolean): Failure | undefined {
  const isOwn = (one: Exchange): boolean => one.type === "Document" || roughSiteOf(one.url) === roughSiteOf(pageUrl);
  const hasWorked = exchanges.some((one) => succeeded(one) && (writes(one) || one.type === "Document"));
  const wasRepeated = (one: Exchange): boolean =>
    exchanges.some(
      (other) => other.index > one.index && other.method === one.method && other.url === one.url && succeeded(other),
    );
  // Another site's counter, or a side panel's data, may fail while the form goes through.
  const matters = (one: Exchange): boolean =>
    writes(one) && isOwn(one) ? true : isFinal && !hasWorked && one.type !== "Document" && (writes(one) || isOwn(one));
  const failed = exchanges.find((one) => hasFailed(one) && !wasRepeated(one) && matters(one));
  if (!failed) return undefined;
  return new Failure(
    failed.status === undefined ? "network" : "error",
    `it was carried out, but its request failed: ${describeRequest(failed)} ${outcomeOf(failed)}. Check the site before sending it again.`,
  );
}

/** A run may well go on to fill in a sign-in page, or a form that has a CAPTCHA further down. */
export function blockedPage({ lines }: Caused, isLast: boolean): Failure | undefined {
  const [, kind, evidence] = lines.map((line) => /^failure: (\w+) (.*)/.exec(line)).find(Boolean) ?? [];
  if (!kind || (!isLast && (kind === "authentication" || kind === "captcha"))) return undefined;
  return new Failure(kind as ErrorCode, `it led to a page that is blocked ${evidence}. Deal with that first.`);
}

export function resetFields(reset: readonly FieldState[]): Failure | undefined {
  if (reset.length === 0) return undefined;
  const labels = reset.slice(0, 10).map(({ label }) => quote(clip(label, 60)));
  return new Failure(
    "not_applied",
    `it was carried out, but the page has since changed ${labels.join(", ")}. Set a field after those that it depends on.`,
  );
}

/** Whether anything left the browser that could be the form. */
export function hasSent(caused: Caused): boolean {
  const wasHeldBack = ({ error = "" }: Exchange): boolean => /BLOCKED_BY_CLIENT|blocked by/.test(error);
  return caused.exchanges.some((one) => writes(one) && !wasHeldBack(one));
}

function echoes(line: string, typed: readonly FieldState[]): boolean {
  const couldPass = (value: string): boolean => COMPLAINT.test(value) || REFUSAL.test(`- text: ${value}`);
  return typed.some(({ value }) => couldPass(value) && line.includes(value.slice(0, 40)));
}

interface FormChange {
  before: readonly FieldState[];
  after: readonly FieldState[];
}

function documentsOf({ exchanges }: Caused): Exchange[] {
  return exchanges.filter(({ type }) => type === "Document");
}

/** A site whose session has run out drops the form and redirects. Forms about the account rightly end there too. */
export function sentToSignIn(caused: Caused, typed: readonly FieldState[]): Failure | undefined {
  const pages = documentsOf(caused);
  const isAboutAccount =
    typed.some(({ masked }) => masked) || isSignInAddress(caused.pageUrl) || ACCOUNT_PAGE.test(caused.pageUrl);
  if (isAboutAccount || !pages.slice(0, -1).some(writes) || !isSignInAddress(pages.at(-1)?.url ?? "")) return undefined;
  return new Failure(
    "authentication",
    "the site answered the form with its sign-in page, and may have dropped it. Sign in, and check the site before sending it again.",
  );
}

/** The site answered the form with a page that has the same fields. */
export function cameBack(caused: Caused, { before, after }: FormChange): boolean {
  const set = before.filter(({ asked }) => asked !== undefined);
  const isAnswer = effectOf(caused) === "navigated" && documentsOf(caused).some(writes);
  return isAnswer && set.length > 0 && set.every(({ label }) => after.some((field) => field.label === label));
}

/** `lines` are those of a page on which the form came back. */
export function refusedOnReturn(
  caused: Caused,
  lines: readonly string[],
  typed: readonly FieldState[] = [],
): Failure | undefined {
  // After a redirect, plain text may be what others have sent through the same form.
  const isDirect = documentsOf(caused).slice(-1).some(writes);
  const refuses = (line: string): boolean =>
    /^ *- alert\b/.test(line) ? COMPLAINT.test(line) || REFUSAL.test(line) : isDirect && REFUSAL.test(line);
  const said = lines.find((line) => refuses(line) && !echoes(line, typed))?.replace(/^[^:]*: /, "");
  if (said === undefined) return undefined;
  return new Failure(
    "not_applied",
    `the form was sent, and came back with ${quote(clip(said, 200))}. Mend that, and submit again.`,
  );
}

/**
 * A submit that the browser or the page turned down. `before` and `after` are the form on either side of the step.
 * The failure is `not_applied`, whether or not the form was sent first.
 */
export function refusedSubmit(caused: Caused, form: FormChange | undefined, isFinal: boolean): Failure | undefined {
  const effect = effectOf(caused);
  const wentOut = hasSent(caused) || effect === "navigated";
  const refused = (what: string): Failure =>
    new Failure("not_applied", `${what}. Mend the fields below, and submit again.`);
  if (!wentOut && caused.lines.some((line) => line.startsWith("invalid: ")))
    return refused("the form was not sent, since it is not valid");
  if (!form) return undefined;
  const isNews = ({ label, message, empty, flagged }: FieldState): boolean => {
    const earlier = form.before.find((one) => one.label === label);
    if (!earlier || message === undefined || message === earlier.message) return false;
    // A form that is emptied after it went through may complain of that, and an alert may say "Saved".
    const wasEmptied = empty && !earlier.empty && effect !== "navigated";
    return !wasEmptied && (flagged || COMPLAINT.test(message) || (!wentOut && (empty || effect === "none")));
  };
  // Once the form is out, any other new text may be the content that it made.
  const said = wentOut ? /^[+~] +- alert\b/ : /^[+~] +- (?:alert|status|text|paragraph|generic|listitem)\b/;
  const isKept = form.after.some(({ asked, differs }) => asked !== undefined && !differs);
  const isComplaint = (line: string): boolean => (said.test(line) && COMPLAINT.test(line)) || REFUSAL.test(line);
  const hasComplained =
    isFinal && isKept && caused.lines.some((line) => isComplaint(line) && !echoes(line, form.before));
  if (hasComplained || form.after.some(isNews))
    return refused(wentOut ? "the form was sent, and the site turned it down" : "the page did not accept the form");
  const complains = effect === "none" || caused.lines.some((line) => /^[+~] +- alert/.test(line));
  const stillWrong = form.after.filter(
    (field) => hasRemark(field) && form.before.some((one) => one.ref === field.ref && hasRemark(one)),
  );
  const isStuck = stillWrong.some(({ flagged }) => flagged) || (complains && stillWrong.length > 0);
  if (!isFinal || wentOut) return undefined;
  if (isStuck) return refused("nothing was sent, and the form is not complete");
  if (
    effect !== "none" ||
    caused.exchanges.length > 0 ||
    !/^(clicked button|pressed "Enter")/.test(caused.lines[0] ?? "")
  )
    return undefined;
  return new Failure(
    "unknown",
    "it made no request and changed nothing, so the form has most likely not been sent. Check the page.",
  );
}

/** Until it is answered, whatever the step asked for has not happened. */
export function openQuestion({ lines }: Caused): Failure | undefined {
  if (!lines.some((line) => /^dialog: (confirm|prompt|beforeunload) /.test(line))) return undefined;
  return new Failure(
    "not_actionable",
    'it opened a dialog that waits for an answer. Give one with browser_handle_dialog; in a run, with the step {"do":"dialog","value":"accept"}.',
  );
}
