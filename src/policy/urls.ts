import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";

const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const HOST_AND_PORT = /^[^/:?#@]+:\d+(?:[/?#]|$)/;
const NAMES_A_SECRET = /(?:\{|%7B){2}(?:\s|%20)*secret(?:\s|%20)*(?::|%3A)/i;
const SCRIPT_OR_LOCAL = /^(javascript|data|file|blob|about|chrome|view-source|tel|sms|mailto):/i;
/** Hosts that seldom have a certificate: loopback, bare addresses, and names that exist only on a local network. */
const LOCAL_HOST = /^(\[.*\]|[\d.]+|[^.]+|.*\.(localhost|local|test|internal))$/;

/** An address as an agent or a person writes it, as the browser will understand it. */
export function normalizeUrl(given: string): string {
  const text = given.trim().replace(/[\t\r\n]/g, "");
  if (NAMES_A_SECRET.test(text)) {
    const next = "Open the page without it, and type the secret into a field.";
    throw new Failure(
      "policy",
      `a secret never goes into an address, which logs and histories keep. Nothing was opened. ${next}`,
    );
  }
  const hasScheme = SCHEME.test(text) && (SCRIPT_OR_LOCAL.test(text) || !HOST_AND_PORT.test(text));
  const isPath = /^(\.{0,2}\/(?!\/)|~|\\)/.test(text);
  const candidate = hasScheme ? text : `http://${text.replace(/^\/\//, "")}`;
  if (isPath || !URL.canParse(candidate) || (!hasScheme && new URL(candidate).hostname.includes("%"))) {
    throw new Failure(
      "bad_input",
      `${quote(clip(given, 200))} is not a web address. Nothing was opened. Pass one like https://example.com/page.`,
    );
  }
  const { hostname, port, href } = new URL(candidate);
  const plain =
    hasScheme ||
    (port !== "443" && (HOST_AND_PORT.test(candidate.slice("http://".length)) || LOCAL_HOST.test(hostname)));
  return plain ? href : new URL(candidate.replace("http:", "https:")).href;
}

export type Verdict = { allow: true } | { allow: false; reason: string };

/** Whether an agent may have a page at this address. */
export function judgeUrl(url: string): Verdict {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol === "http:" || parsed?.protocol === "https:") return { allow: true };
  if (parsed?.protocol === "about:" && parsed.pathname === "blank") return { allow: true };
  return { allow: false, reason: `${quote(clip(url, 100))} is not an http or https address, or about:blank` };
}

export function originOf(url: string): string | undefined {
  const origin = URL.canParse(url) ? new URL(url).origin : "null";
  return origin === "null" ? undefined : origin;
}

/** The host's last two labels. No rule may rest on it: all of `co.uk` is one site here. */
export function roughSiteOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.split(".").slice(-2).join(".") : "";
}

export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host : "";
}

/**
 * Whether an address holds the pattern's parts between its stars, in order. The query counts only if the pattern has
 * one: a sign-in page often names there the page that follows it.
 */
export function matchesUrl(pattern: string, url: string): boolean {
  const address = /[?=]/.test(pattern) ? url : url.replace(/\?[^#]*/g, "");
  let from = 0;
  return pattern.split("*").every((part) => {
    const at = address.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}
