// A web address, reduced to what it really names.
import ipaddr from "ipaddr.js";

export interface Address {
  scheme: string;
  /** In lower case and punycode, with no final dot. An IPv6 address is in brackets. */
  host: string;
  port: string;
  /** Servers differ on what they decode, so a path has two readings: as sent, and with `%2F` and `%2E` resolved too. */
  paths: readonly [string, string];
  query: string;
}

const DEFAULT_PORTS: Record<string, string | undefined> = { http: "80", https: "443" };
const LOCAL_NAME = /\.(local|internal|lan|home\.arpa)$/;

export function ipOf(host: string): ipaddr.IPv4 | ipaddr.IPv6 | undefined {
  if (!/^\[.*\]$|^[\d.]+$/.test(host)) return undefined;
  const bare = host.replace(/^\[|\]$/g, "");
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : undefined;
}

/** Takes a host as `URL` gives it. An IPv4 address dressed as an IPv6 one is undressed. */
export function canonicalHost(hostname: string): string {
  const ip = hostname.startsWith("[") ? ipOf(hostname) : undefined;
  return ip?.kind() === "ipv4" ? ip.toString() : hostname.replace(/\.+$/, "");
}

function decoded(text: string, decode: (encoded: string) => string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => {
    try {
      return decode(run);
    } catch {
      return run.replace(/%[0-7][\da-f]/gi, decode);
    }
  });
}

export function plainPath(path: string): string {
  return decoded(path, decodeURI).toLowerCase();
}

function resolvedPath(path: string): string {
  const segments: string[] = [];
  for (const written of decoded(path, decodeURIComponent).toLowerCase().split(/[/\\]/)) {
    const [segment = ""] = written.split(";");
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return `/${segments.join("/")}${segments.length > 0 && path.endsWith("/") ? "/" : ""}`;
}

/** Undefined for anything but an http or https address. */
export function addressOf(url: string): Address | undefined {
  if (!URL.canParse(url)) return undefined;
  const { protocol, hostname, port, pathname, search } = new URL(url);
  const scheme = protocol.slice(0, -1);
  if (scheme !== "http" && scheme !== "https") return undefined;
  return {
    scheme,
    host: canonicalHost(hostname),
    port: port || (DEFAULT_PORTS[scheme] ?? ""),
    paths: [plainPath(pathname), resolvedPath(pathname)],
    query: plainPath(search),
  };
}

/** Whether a host is on a private or link-local network, by its address or its suffix. Loopback is not. */
export function isOnPrivateNetwork(host: string): boolean {
  const range = ipOf(host)?.range();
  return range === undefined ? LOCAL_NAME.test(host) : range !== "unicast" && range !== "loopback";
}

/** By its address or its name. Connecting to the unspecified address reaches loopback too. */
export function isThisMachine(host: string): boolean {
  const range = ipOf(host)?.range();
  return range === undefined ? /(^|\.)localhost$/.test(host) : range === "loopback" || range === "unspecified";
}
