// The walls that a page puts up in words or markup. A page that only writes about one has none. Pure.
import { clip, quote } from "../core/text.js";
import type { Outline } from "../injected/protocol.js";
import { SHORT_PAGE } from "./sign-in.js";

/** A line longer than this is prose, and no notice. */
const NOTICE = 200;

const HUMAN_CHECK =
  /^(please )?((verify(ing)?|confirm|prove)( that)? you( a|['’])re (a )?(human|not a (ro)?bot)|are you a (human|robot)\??$|checking (your browser|if the site connection is secure)|(complete|solve) the (security check|captcha)|our systems have detected unusual traffic|press (&|and) hold to confirm)/i;
export const HUMAN_CONTROL: RegExp =
  /^(i( a|['’])m (not a robot|(a )?human)|verify( that)? you are (a )?human|press (&|and) hold)$/i;
const PAY_NOTICE =
  /^((please )?(subscribe|upgrade|become a (member|subscriber))\b.{0,30} to (continue|keep|read|unlock)|to (continue|keep) reading\b.{0,40}subscri|this (article|story|post|content) is (only )?(for|available|reserved|exclusive)\b.{0,30}(subscribers|members)|subscribers?[- ]only|you( ha|['’])ve (reached|used|read)\b.{0,50}(free (articles|stories)|article limit))/i;
const PAY_CALL =
  /\bsubscribe\b|subscribers?[- ]only|for (subscribers|members)|subscription (is )?required|(continue|keep) reading|become a member|unlock th/i;
const SIGN_IN_NOTICE =
  /^(you (must|need to|have to) (be )?|please )?(sign|log)(ged|ed)? ?in to (view|see|access|read) (this|the)|^(authentication|login|sign.in) (is )?required|^your session (has )?expired/i;
const ROBOTS_NOTICE =
  /(disallowed|blocked|forbidden|denied|prohibited|not (allowed|permitted))\b.{0,40}robots\.txt|robots\.txt (disallows|forbids|prohibits|does not allow)|\b(automated (access|traffic|requests|clients|tools)|(ro)?bots|crawlers|crawling|scraping)\b.{0,40}\b(is|are) (not (allowed|permitted)|prohibited|forbidden|blocked|disallowed)|^no (ro)?bots allowed/i;
const RATE_NOTICE =
  /^((error )?429\W*)?(too many requests|rate limit (exceeded|reached)|you are being rate.limited)\W*$/i;
const BROWSER_NOTICE =
  /^(unsupported browser|(your|this) browser is (not |no longer |un)supported|browser not supported)\W*$/i;
const ERROR_NOTICE =
  /^((oops|sorry)\W+)?(something went wrong|an? (unexpected |unknown )?error (has )?occurred|internal server error|application error\b.*|page not found|404\W+(page )?not found|error)\W*$/i;

function said(text: string, notice: RegExp): string | undefined {
  const line = text.split("\n").find((one) => one.length < NOTICE && notice.test(one));
  const words = line && notice.exec(line)?.[0];
  return words && `the page says ${quote(clip(words, 100))}`;
}

/** What a page with little on it says, in any line. */
function announced({ text, length }: Outline, notice: RegExp): string | undefined {
  return length < SHORT_PAGE ? said(text, notice) : undefined;
}

/** What a page with next to nothing on it says first. */
function headlined({ text, length }: Outline, notice: RegExp): string | undefined {
  return length < SHORT_PAGE / 3 ? said(text.split("\n", 1)[0] ?? "", notice) : undefined;
}

/** A page that is nothing but a check for humans. */
export function interstitial(outline: Outline): string | undefined {
  const { title, text, length, buttons } = outline;
  if (length >= SHORT_PAGE / 2) return undefined;
  const control = buttons.find((name) => HUMAN_CONTROL.test(name));
  if (control) return `the page has a ${quote(control)} control`;
  const waits = /^just a moment/i.test(title) && /enable javascript and cookies|security/i.test(text);
  return said(`${title}\n${text}`, HUMAN_CHECK) ?? (waits ? 'the page says "Just a moment"' : undefined);
}

export function paywall(outline: Outline): string | undefined {
  const { paywall: markup, dialog, ending, text, length } = outline;
  const call = markup.notices.map((notice) => PAY_CALL.exec(notice)?.[0]).find(Boolean);
  if (call) return `an element marked as a paywall says ${quote(call)}`;
  const notice = said(`${dialog}\n${ending}`, PAY_NOTICE) ?? announced(outline, PAY_NOTICE);
  const cutShort = markup.declared && length < SHORT_PAGE && /subscri/i.test(text);
  return notice ?? (cutShort ? "the page is marked isAccessibleForFree: false, and offers a subscription" : undefined);
}

export function signInNotice(outline: Outline): string | undefined {
  return outline.length < SHORT_PAGE / 3 ? announced(outline, SIGN_IN_NOTICE) : undefined;
}

/** With a refusing status any line may say it; otherwise it has to be all that the page is about. */
export function robotsNotice(outline: Outline, refused: boolean): string | undefined {
  if (refused) return said(outline.text.replace(/(?<=[.!]) /g, "\n"), ROBOTS_NOTICE);
  const denies = /^(access denied|forbidden|blocked)/i.test(outline.text) && outline.length < SHORT_PAGE / 3;
  return denies ? said(outline.text, ROBOTS_NOTICE) : headlined(outline, ROBOTS_NOTICE);
}

export function rateNotice(outline: Outline): string | undefined {
  return headlined(outline, RATE_NOTICE);
}

export function browserNotice(outline: Outline): string | undefined {
  return headlined(outline, BROWSER_NOTICE);
}

export function errorNotice(outline: Outline): string | undefined {
  return outline.fields.some(({ place }) => place !== "margin") ? undefined : headlined(outline, ERROR_NOTICE);
}
