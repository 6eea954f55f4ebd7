// What changes in a request on its way to the dev server, and in the answer on its way back.
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";

/** Cookies ignore ports, so a browser may send those of every port that is shared from one host. */
const OUR_COOKIE = /^\s*(__Host-)?tabwarden-/i;
/** They would give the public address away to a server that is told it is on localhost. */
const FORWARDING = /^(forwarded$|x-forwarded-|x-real-ip$|cf-)/;
/** Orders to a cache or proxy in front of us, which checks no key. */
const FOR_INTERMEDIARIES = /^(x-accel-|surrogate-control$)|cdn-cache-control$/;
const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"];

/** Whether a page of another origin made the request. A link that someone follows from one does not count. */
export function isForeign({ method, headers }: IncomingMessage, origin: string): boolean {
  // A page whose referrer policy is no-referrer posts its own forms with the origin `null`.
  if (headers.origin === "null") return headers["sec-fetch-site"] !== "same-origin";
  if (headers.origin !== undefined) return headers.origin !== origin;
  const isFollowedLink = headers["sec-fetch-dest"] === "document" && method === "GET";
  return !isFollowedLink && !["none", "same-origin"].includes(String(headers["sec-fetch-site"] ?? "none"));
}

export function cookieNamed(name: string, { cookie = "" }: IncomingHttpHeaders): string | undefined {
  const pair = cookie.split(/;\s*/).find((one) => one.startsWith(`${name}=`));
  return pair?.slice(name.length + 1);
}

/** As if a browser on this machine had sent them. */
export function inward(headers: IncomingHttpHeaders, port: number): IncomingHttpHeaders {
  const { cookie = "", origin, referer = "", host, ...rest } = headers;
  const local = `http://localhost:${port}`;
  const cookies = cookie.split(/;\s*/).filter((one) => one && !OUR_COOKIE.test(one));
  const from = URL.canParse(referer) ? new URL(referer) : undefined;
  return {
    ...Object.fromEntries(Object.entries(rest).filter(([name]) => !FORWARDING.test(name))),
    host: `localhost:${port}`,
    ...(origin !== undefined && { origin: local }),
    ...(from && from.host === host && { referer: local + from.pathname + from.search }),
    ...(cookies.length > 0 && { cookie: cookies.join("; ") }),
  };
}

function relocated(location: string, port: number, origin: string): string {
  const absolute = location.startsWith("//") ? `http:${location}` : location;
  if (!URL.canParse(absolute)) return location;
  const url = new URL(absolute);
  const isDevServer = LOOPBACK_NAMES.includes(url.hostname) && Number(url.port || 80) === port;
  return isDevServer ? origin + url.pathname + url.search + url.hash : location;
}

export function outward(headers: IncomingHttpHeaders, port: number, origin: string): IncomingHttpHeaders {
  const { location, "set-cookie": cookies = [], "cache-control": caching = "", ...rest } = headers;
  const kept = caching.split(/\s*,\s*/).filter((one) => one && !/^(public|private|s-maxage)/i.test(one));
  // These describe the connection to the dev server, which ends with each answer.
  const { connection: _, "keep-alive": __, ...endToEnd } = rest;
  return {
    ...Object.fromEntries(Object.entries(endToEnd).filter(([name]) => !FOR_INTERMEDIARIES.test(name))),
    ...(location !== undefined && { location: relocated(location, port, origin) }),
    "set-cookie": cookies.filter((one) => !OUR_COOKIE.test(one)).map((one) => one.replace(/;\s*domain=[^;]*/gi, "")),
    "cache-control": ["private", ...kept].join(", "),
  };
}
