// `[scheme://]host[:port][/path]`, with `*` wildcards. A part left out matches anything.
import ipaddr from "ipaddr.js";
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";
import { type Address, canonicalHost, ipOf, plainPath } from "./address.js";

type Test = (text: string) => boolean;

export interface Pattern {
  /** As it was written, in lower case. */
  readonly text: string;
  readonly host: string;
  /** It matches however the server reads the path: the test for what a pattern allows. */
  covers(address: Address): boolean;
  /** It matches on some reading of the path: the test for what a pattern forbids or guards. */
  touches(address: Address): boolean;
}

const SHAPE = /^(?:([a-z*]+):\/\/)?(\[[^\]]*\]|[^/:?#@\s]+)(?::([\d*]+))?(\/[^#]*)?$/;
/** Agents never get these, so naming them changes nothing. */
const OTHER_SCHEME =
  /^(?:(?:file|ftp|wss?|chrome[\w-]*|edge|brave|devtools):\/\/|(?:about|data|javascript|blob|file|view-source):)/;

/** No regular expression, so that no pattern can make matching slow. */
function glob(pattern: string): Test {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    if (!text.startsWith(first)) return false;
    let at = first.length;
    for (const piece of middle) {
      const found = text.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return text.length - last.length >= at && text.endsWith(last);
  };
}

function malformed(text: string, mend: string): Failure {
  return new Failure("bad_input", `${quote(clip(text, 100))} is not a pattern; ${mend}`);
}

function hostOf(written: string): string | undefined {
  const parse = (host: string): string | undefined =>
    URL.canParse(`http://${host}`) && !/[\\,;"'{}()|^$+]/.test(host) ? new URL(`http://${host}`).hostname : undefined;
  if (!written.includes("*")) {
    const host = parse(written);
    return host && canonicalHost(host);
  }
  // Label by label, each before a name, so that a number is not taken for a whole address.
  const labels = written
    .replace(/\.+$/, "")
    .split(".")
    .map((label) =>
      /^[\w*-]+$/.test(label) ? label : label.includes("*") ? undefined : parse(`${label}.x`)?.slice(0, -2),
    );
  return labels.every(Boolean) ? labels.join(".") : undefined;
}

function hostTest(host: string): Test {
  const matches = glob(host);
  // `192.168.*` means addresses, and not 192.168.evil.test.
  return /^\d[\d.*]*$/.test(host) ? (text) => matches(text) && ipOf(text) !== undefined : matches;
}

/** A path covers what lies below it, and `/a/*` covers `/a` too. */
function pathTest(written: string): (path: string, query: string) => boolean {
  const wanted = plainPath(written);
  const whole = glob(wanted);
  if (wanted.includes("?")) return (path, query) => whole(path + query);
  const folder = wanted.replace(/\/\*?$/, "");
  const [itself, below] = [glob(folder), glob(`${folder}/*`)];
  return (path) => itself(path) || below(path);
}

function byHostAlone(text: string, matches: Test): Pattern {
  const test = ({ host }: Address): boolean => matches(host);
  return { text, host: text, covers: test, touches: test };
}

function network(text: string): Pattern {
  const range = ipaddr.parseCIDR(text);
  return byHostAlone(text, (host) => {
    const ip = ipOf(host);
    return ip?.kind() === range[0].kind() && ip.match(range);
  });
}

/** Throws `bad_input`, with the mend, if it is none. */
export function parsePattern(written: string): Pattern {
  const text = written.trim().toLowerCase();
  if (OTHER_SCHEME.test(text)) return byHostAlone(text, () => false);
  if (/^(\d+(\.\d+){3}|[\da-f]*:[\da-f:]*)\/\d+$/.test(text) && ipaddr.isValidCIDR(text)) return network(text);
  const [, scheme = "*", writtenHost = "", port = "*", path = "/"] =
    SHAPE.exec(ipaddr.IPv6.isValid(text) ? `[${text}]` : text) ?? [];
  if (writtenHost.startsWith(".")) throw malformed(text, `did you mean "*${clip(text, 100)}"?`);
  if (writtenHost.startsWith("-")) throw malformed(text, "in a list, a space follows the dash.");
  const host = hostOf(writtenHost);
  if (!host) throw malformed(text, 'write [scheme://]host[:port][/path], such as "*.example.org".');
  const [isScheme, isHost, isPort, isPath] = [glob(scheme), hostTest(host), glob(port), pathTest(path)];
  if (!isScheme("http") && !isScheme("https")) throw malformed(text, "its scheme must be http or https.");
  const isSite = (address: Address): boolean =>
    isHost(address.host) && isScheme(address.scheme) && isPort(address.port);
  return {
    text,
    host,
    covers: (address) => isSite(address) && address.paths.every((one) => isPath(one, address.query)),
    touches: (address) => isSite(address) && address.paths.some((one) => isPath(one, address.query)),
  };
}
