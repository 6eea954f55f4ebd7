// What may be kept of an address, and which addresses may not be passed on at all.
import ipaddr from "ipaddr.js";
import { MASK } from "../core/text.js";
import { isTokenLike } from "./tokens.js";

const MAX_SEGMENT = 200;
const MAX_HOST = 253;
const MAX_PATH = 2000;
const MAX_NESTING = 3;
/** What the URL parser makes of a masked host. */
const MASKED_HOST = "xn--nvgaa";
const PRIVATE_RANGES = new Set(["private", "linkLocal", "uniqueLocal", "carrierGradeNat", "deprecatedSiteLocal"]);
const INTERNAL_NAME =
  /^[^.]+$|\.(?:internal|intranet|local|localdomain|lan|corp|home|home\.arpa|private)$|(?:^|\.)(?:internal|intranet|corp)\.[^.]+\.[^.]/;
const SIGN_IN_HOST = /^(?:login|signin|sso|auth|oauth|idp|accounts)\.[^.]+\.[^.]/;
/** Matched against a segment without its dashes, underscores and extension. */
const SIGN_IN_SEGMENT =
  /^(?:(?:wp|user|service)?(?:log|sign)(?:in|on)(?:oidc|callback)?|(?:o?auth2?|oidc|sso|saml)?callback|o?auth2?|authori[sz]e|authenticate|openid(?:connect)?|oidc|sso|saml2?|adfs|mfa|2fa|otp|magic(?:link)?|reset|(?:reset|forgot)password|password(?:reset)?)$/;
/** Below these, "oauth" is a subject and not a route. */
const READING_SEGMENT = /^(?:docs?|documentation|wiki|blog|guides?|tutorials?|reference|topics?|tags?)$/;
const KEY_FOLLOWS =
  /^(?:(?:access|auth|api|reset)?(?:token|key)s?|secrets?|invit(?:e|ation)s?|verif(?:y|ication)(?:email)?|confirm(?:ation)?(?:email)?|activat(?:e|ion)|unsubscribe|recover(?:y)?|sessions?|share[ds]?|signed|signature|webhooks?)$/;
const PRIVATE_PARAMETER =
  /token|secret|passw|pwd|signature|credential|session|sessid|(?:api|access|private|auth|subscription)key|^(?:xamz|xgoog|saml|oauth)|^(?:sig|hmac|auth|authorization|bearer|jwt|sid|otp|pin|pass|ticket|invite|nonce)$/;
/** `code=US` and `key=name` are no keys. */
const PRIVATE_IF_LONG = /^(?:code|key)$/;

function decoded(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

function wordOf(segment: string): string {
  return decoded(segment)
    .toLowerCase()
    .replace(/;.*|\.[a-z]{2,6}(?=;|$)|[-_]/gs, "");
}

function isInternalHost(hostname: string): boolean {
  const host = hostname.replace(/^\[|[\].]$/g, "");
  if (host.length > MAX_HOST) return true;
  if (ipaddr.isValid(host)) return PRIVATE_RANGES.has(ipaddr.process(host).range());
  return host === MASKED_HOST || (!/(?:^|\.)localhost$/.test(host) && INTERNAL_NAME.test(host));
}

function isSignInPath(path: string): boolean {
  const word = boundedPath(path)
    .split("/")
    .map(wordOf)
    .find((one) => READING_SEGMENT.test(one) || SIGN_IN_SEGMENT.test(one));
  return word !== undefined && SIGN_IN_SEGMENT.test(word);
}

/** Past the bound a path is one masked segment, so that no address can fill a store, or take seconds to judge. */
function boundedPath(path: string): string {
  return path.length > MAX_PATH ? `${path.slice(0, path.lastIndexOf("/", MAX_PATH) + 1)}${MASK}` : path;
}

function isSignInRoute({ hostname, pathname }: URL): boolean {
  return SIGN_IN_HOST.test(hostname) || isSignInPath(pathname);
}

function isPrivateParameter(name: string, value: string): boolean {
  const word = name.toLowerCase().replace(/[^a-z]/g, "");
  return value !== "" && (PRIVATE_PARAMETER.test(word) || (PRIVATE_IF_LONG.test(word) && value.length >= 6));
}

function isPrivateSegment(segment: string): boolean {
  const text = decoded(decoded(segment));
  if (text === MASK || text.length > MAX_SEGMENT || isTokenLike(text)) return true;
  return [...new URLSearchParams(text)].some(([name, value]) => isPrivateParameter(name, value));
}

function maskedPath(path: string): string {
  let keyFollows = false;
  const segments = boundedPath(path)
    .split("/")
    .map((segment) => {
      const [name = "", ...parameters] = segment.split(";");
      const kept = name !== "" && (keyFollows || isPrivateSegment(name)) ? MASK : name;
      keyFollows ||= KEY_FOLLOWS.test(wordOf(name));
      return parameters.length > 0 ? `${kept};${MASK}` : kept;
    });
  return segments.join("/");
}

function webAddress(url: string): URL | undefined {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  return parsed?.protocol === "http:" || parsed?.protocol === "https:" ? parsed : undefined;
}

function isBlank(url: string): boolean {
  return /^about:blank(?:[?#]|$)/.test(url);
}

/**
 * An address as inventories, checkpoints and reports hold it: without credentials, query and fragment, and with `MASK`
 * for a token, a sign-in route and an internal host. One that contains `MASK` cannot be opened again.
 */
export function sanitizeUrl(url: string): string {
  const parsed = webAddress(url);
  if (!parsed) return url === "" || isBlank(url) ? "about:blank" : `${/^[a-z-]{2,16}:/.exec(url)?.[0] ?? ""}${MASK}`;
  const origin = isInternalHost(parsed.hostname) ? `${parsed.protocol}//${MASK}` : parsed.origin;
  return origin + (isSignInRoute(parsed) ? `/${MASK}` : maskedPath(parsed.pathname));
}

function hasPrivateParameters(text: string, depth: number): boolean {
  return [...new URLSearchParams(text)].some(([name, value]) => {
    if (isPrivateParameter(name, value)) return true;
    if (/^https?:\/\//i.test(value)) return isPrivate(value, depth + 1);
    return [name, value].some((part) => isTokenLike(part.slice(0, 2000)));
  });
}

function isPrivate(url: string, depth: number): boolean {
  const parsed = webAddress(url);
  if (!parsed) return !isBlank(url);
  if (depth > MAX_NESTING || parsed.username || parsed.password) return true;
  // A single-page application keeps a route, and a query of its own, in the fragment.
  const [route = "", ...queries] = parsed.hash.slice(1).split("?");
  if (/^!?\//.test(route) && (isSignInPath(route) || maskedPath(route) !== route)) return true;
  if (sanitizeUrl(url).includes(MASK)) return true;
  return [parsed.search, route, ...queries].some((text) => hasPrivateParameters(text, depth));
}

/**
 * Whether the whole address, query and fragment included, must be neither stored nor handed to a third party: it has
 * credentials, a token or a signature, is a sign-in route or on an internal host, or is no web address.
 * Loopback is not private here, since it says nothing about the owner; a caller that passes addresses on adds it.
 */
export function isPrivateUrl(url: string): boolean {
  return isPrivate(url, 0);
}

/** Free text, such as an agent's note, with the addresses in it made fit for storing. */
export function sanitizeText(text: string): string {
  return text.replace(/\bhttps?:\/\/[^\s"<>]*[^\s"<>).,;:]/gi, (url) => (isPrivateUrl(url) ? sanitizeUrl(url) : url));
}
