// From what was observed of a page to why it is not the one that was wanted. No cause is guessed. Pure.
import type { FailureClass } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import type { Challenge, Outline } from "../injected/protocol.js";
import { isSignInAddress, SHORT_PAGE, signInStep } from "./sign-in.js";
import * as walls from "./walls.js";

export interface Observed {
  url: string;
  /** The address that was asked for, where it led on to this one. */
  askedUrl?: string | undefined;
  status?: number | undefined;
  header(name: string): string | undefined;
  mimeType?: string | undefined;
  /** The browser's error, if its own error page is showing. */
  netError?: string | undefined;
  outline?: Outline | undefined;
  /** An unanswered CAPTCHA, in any frame. */
  challenge?: Challenge | undefined;
}

export interface Diagnosis {
  kind: FailureClass;
  /** Holds no address, so it can be stored. */
  evidence: string;
  /** The same request may well succeed in a moment. */
  transient?: boolean;
  retryAfterMs?: number | undefined;
  /** The kind of CAPTCHA. */
  challenge?: string;
}

const CLASS_BY_STATUS: Record<number, FailureClass | undefined> = {
  401: "authentication",
  402: "paywall",
  406: "unsupported",
  407: "authentication",
  415: "unsupported",
  429: "rate_limit",
  451: "permission",
  505: "unsupported",
  511: "authentication",
};
const TRANSIENT_STATUS = new Set([408, 429, 502, 503, 504]);
const TRANSIENT_ERROR =
  /ERR_(CONNECTION_(RESET|CLOSED|REFUSED|ABORTED|FAILED|TIMED_OUT)|EMPTY_RESPONSE|TIMED_OUT|NETWORK_CHANGED|SOCKET_NOT_CONNECTED|HTTP2_|QUIC_|NAME_RESOLUTION_FAILED)/;

function describeNetError(error: string): string {
  return /ERR_(CERT|SSL)_/.test(error) ? `${error}, a certificate error that is not bypassed` : error;
}

export function signInPrompt({ status, header }: Pick<Observed, "status" | "header">): string | undefined {
  const challenge = header(status === 407 ? "proxy-authenticate" : "www-authenticate");
  if (!challenge || (status !== 401 && status !== 407) || !/^(basic|digest|ntlm|negotiate)/i.test(challenge))
    return undefined;
  return `an HTTP sign-in prompt, ${quote(clip(challenge.split(",")[0] ?? "", 100))}, was dismissed`;
}

/** How long `Retry-After` asks to wait. A date is measured against the server's own clock, if it gave it. */
export function retryAfterMs(header: Observed["header"], now = Date.now()): number | undefined {
  const value = header("retry-after")?.trim() ?? "";
  if (/^\d{1,10}(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const until = /^[a-z]{3}/i.test(value) ? Date.parse(/GMT$/.test(value) ? value : `${value} GMT`) : Number.NaN;
  return Number.isNaN(until) ? undefined : Math.max(0, until - (Date.parse(header("date") ?? "") || now));
}

function captcha({ status = 0, header, outline, challenge }: Observed): [challenge: string, sign: string] | undefined {
  // A widget under a long article guards its comment form, and not the page.
  const blocks = status >= 400 || challenge?.puzzle || (outline?.length ?? 0) < SHORT_PAGE || outline?.dialog;
  if (challenge && blocks)
    return [challenge.kind, `the page shows ${challenge.kind === "hCaptcha" ? "an" : "a"} ${challenge.kind} challenge`];
  if (header("cf-mitigated") === "challenge") return ["interstitial", "cf-mitigated: challenge"];
  if (header("x-amzn-waf-action") === "captcha") return ["interstitial", "x-amzn-waf-action: captcha"];
  const sign = outline && !outline.challenge?.answered && walls.interstitial(outline);
  return sign ? ["interstitial", sign] : undefined;
}

function signInWall({ url, askedUrl, status = 0, outline }: Observed & { outline: Outline }): string | undefined {
  const step = signInStep(outline, url);
  if (step && status >= 400) return `the page is ${step}`;
  const placeOf = (address: string): string => address.replace(/^https?:|\/?(\?.*|#(?!!?\/).*)?$/g, "");
  const diverted = askedUrl !== undefined && placeOf(askedUrl) !== placeOf(url) && !isSignInAddress(askedUrl);
  return step && diverted ? `redirected to ${step}` : walls.signInNotice(outline);
}

function byContent(observed: Observed): [FailureClass, string | undefined] | undefined {
  const { status = 0, outline, mimeType = "" } = observed;
  if (status < 400 && /^(audio|video)\/|^application\/pdf/.test(mimeType))
    return ["unsupported", `content of type ${clip(mimeType, 60)} has no text to read`];
  // What a missing or broken page says around its error is the site's usual furniture.
  if (!outline || (status >= 400 && status !== 403)) return undefined;
  const found: [FailureClass, string | undefined][] = [
    ["rate_limit", walls.rateNotice(outline)],
    ["paywall", walls.paywall(outline)],
    ["authentication", signInWall({ ...observed, outline })],
    ["unsupported", walls.browserNotice(outline)],
    ["unknown", status < 400 ? walls.errorNotice(outline) : undefined],
  ];
  return found.find(([, sign]) => sign);
}

export function diagnose(observed: Observed): Diagnosis | undefined {
  const { status = 0, header, netError, outline } = observed;
  const refused = status >= 400;
  if (netError !== undefined && !refused) {
    const kind = /ERR_BLOCKED_BY_(CLIENT|ADMINISTRATOR)/.test(netError) ? "policy" : "network";
    return { kind, evidence: describeNetError(netError), transient: TRANSIENT_ERROR.test(netError) };
  }
  const evidence = (...signs: (string | undefined)[]): string =>
    [refused && `HTTP ${status}`, ...signs].filter(Boolean).join("; ");
  const [challenge, sign] = captcha(observed) ?? [];
  if (challenge) return { kind: "captcha", evidence: evidence(sign), challenge };
  const robots = outline && status !== 404 && walls.robotsNotice(outline, refused);
  if (robots) return { kind: "robots", evidence: evidence(robots) };

  const wait = refused ? retryAfterMs(header) : undefined;
  const waitSign = wait === undefined ? undefined : `Retry-After: ${Math.ceil(wait / 1000)} s`;
  if (status === 403 && header("x-ratelimit-remaining") === "0")
    return { kind: "rate_limit", evidence: evidence("x-ratelimit-remaining: 0", waitSign), retryAfterMs: wait };
  const [shown, words] = byContent(observed) ?? [];
  if (shown) return { kind: shown, evidence: evidence(words) };
  if (!refused) return undefined;
  return {
    kind: CLASS_BY_STATUS[status] ?? (status === 403 ? "permission" : "error"),
    evidence: evidence(signInPrompt(observed), waitSign),
    transient: TRANSIENT_STATUS.has(status),
    retryAfterMs: wait,
  };
}
