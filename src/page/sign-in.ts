// Whether a page is a step of signing in, and whether someone is signed in. Pure.
import { clip, quote } from "../core/text.js";
import type { AccountSigns, Outline } from "../injected/protocol.js";

export interface SignInState {
  state: "signed_in" | "signed_out" | "unknown";
  evidence: string;
}

export type SignInStep = "a password form" | "a sign-in form" | "a one-time-code form" | "a consent step";

const SIGN_IN_WORDS =
  /\b((sign|log) ?-?(in|on)|authenticat\w+|anmeld\w+|connexion|se connecter|iniciar sesión|accedi|inloggen)\b|войти|вход|ログイン|登录|로그인/i;
const SIGN_IN_ROUTE = /\/(log-?[io]n|sign[-_]?[io]n|sso|auth(?!ors?\b)\w*|sessions?\/new)(\/|\.\w+$|$)/i;
const OTHER_PASSWORD_USE = /\b(change|reset|update|new|choose|set)\b.{0,12}password|sign ?up|create .{0,10}account/i;
const CODE_FIELD = /one.?time|\b(t?otp|2fa|mfa)|(verification|authenticat\w+|sign.?in|login|\d.digit|sms).?code/i;
const CODE_HEADING = /two.(factor|step)|2.step|\b(2fa|mfa)\b|verif(y|ication)|one.time|enter (the|your) .{0,20}code/i;
const CONSENT_WORDS =
  /\b(wants|would like|is requesting|requests|is asking)\b.{0,30}\b(access|permission)|^authori[sz]e\b|^(allow|grant) .{0,60}access/im;
const CONSENT_BUTTON = /^(allow|authori[sz]e|approve|accept|grant|continue)\b/i;
/** A page with less text than this is for whatever form it has. */
const LITTLE_TEXT = 400;
export const SHORT_PAGE = 1500;

export function isSignInAddress(url: string): boolean {
  return URL.canParse(url) && SIGN_IN_ROUTE.test(new URL(url).pathname);
}

/** Whether a page calls itself a sign-in. */
export function speaksOfSignIn({ title, headings }: Outline, url: string): boolean {
  return SIGN_IN_WORDS.test(`${title}\n${headings[0] ?? ""}`) || isSignInAddress(url);
}

function asksForPassword(outline: Outline, named: boolean): boolean {
  const fields = outline.fields.filter(({ place }) => place !== "margin");
  const passwords = fields.filter(({ type }) => type === "password");
  const current = passwords.filter(({ hint }) => !/new.?password|confirm|repeat/i.test(hint));
  const [password] = current;
  if (!password) return false;
  // A sign-in page may have a form to register beside it.
  if (passwords.length > 1 || OTHER_PASSWORD_USE.test(outline.headings[0] ?? outline.title)) return named;
  if (password.place === "dialog") return named || SIGN_IN_WORDS.test(outline.dialog);
  if (named) return true;
  const offered = outline.buttons.some((name) => SIGN_IN_WORDS.test(name));
  return fields.length <= 3 && outline.length < (offered ? 2 * LITTLE_TEXT : fields.length <= 2 ? LITTLE_TEXT : 0);
}

/** The step of signing in that the page is for. A box in its header, or a form to change a password, is none. */
export function signInStep(outline: Outline, url: string): SignInStep | undefined {
  const { title, headings, buttons, text, length } = outline;
  const named = speaksOfSignIn(outline, url);
  if (asksForPassword(outline, named)) return "a password form";
  const short = length < SHORT_PAGE;
  const fields = outline.fields.filter(({ place }) => place === "dialog" || (short && place === "content"));
  const headed = CODE_HEADING.test([title, ...headings].join("\n"));
  if (fields.some(({ hint }) => CODE_FIELD.test(hint) || ((headed || named) && /\b(code|digit|pin)\b/i.test(hint))))
    return "a one-time-code form";
  if (!short) return undefined;
  const consents = (CONSENT_WORDS.test(text) && !/cookies/i.test(text)) || /[?&]client_id=/.test(url);
  if (consents && buttons.some((name) => CONSENT_BUTTON.test(name))) return "a consent step";
  const identifies = fields.some(({ type, hint }) => type === "email" || /user|e-?mail|login|phone/i.test(hint));
  const delegates = /^(continue|(sign|log) ?in) (with|using)\b/im.test(text);
  return named && (identifies || delegates) ? "a sign-in form" : undefined;
}

export function signInState(step: SignInStep | undefined, signs: AccountSigns, status?: number): SignInState {
  const control = (name: string): string => `the page has a ${quote(clip(name, 40))} control`;
  if (status === 401) return { state: "signed_out", evidence: "HTTP 401" };
  if (step === "a consent step") return { state: "unknown", evidence: `the page is ${step}` };
  if (step && !signs.signOut) return { state: "signed_out", evidence: `the page is ${step}` };
  const signedIn = signs.signOut ?? (signs.signIn ? undefined : signs.signOutInMenu);
  if (signedIn && !signs.signIn && !step) return { state: "signed_in", evidence: control(signedIn) };
  if (signs.greeting && !step) return { state: "signed_in", evidence: 'the page says "signed in as"' };
  if (signedIn) return { state: "unknown", evidence: "the page offers both to sign in and to sign out" };
  if (signs.signIn) return { state: "signed_out", evidence: control(signs.signIn) };
  return { state: "unknown", evidence: "the page shows no sign of either" };
}
