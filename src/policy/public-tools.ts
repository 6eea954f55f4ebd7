// What may not be handed to a public tool: a site that converts or fetches data for whoever asks.
import { quote } from "../core/text.js";
import { addressOf, ipOf, isOnPrivateNetwork } from "./address.js";
import { isPrivateUrl } from "./sanitize.js";
import type { PublicTool } from "./settings.js";

const MAX_TEXT = 200_000;
const MAX_DECODINGS = 3;
const ADDRESS_START = /\b(?:https?|file):\/+/gi;
/** An address without a scheme is recognised only by a number, or by a local name. */
const BARE_LOCAL =
  /(?:^|[\s=/])((?:localhost(?=[:/])|\d{1,3}(?:\.\d{1,3}){3}|[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.(?:internal|local|lan|corp))(?::\d+)?)(?=[/\s&?]|$)/gi;

/** The text as it is, and after each round of percent-decoding. */
function readingsOf(text: string): string[] {
  const readings = [text];
  for (let last = text; readings.length <= MAX_DECODINGS && last.includes("%"); readings.push(last))
    last = last.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  return readings;
}

function addressesIn(text: string): string[] {
  const whole = [...text.matchAll(ADDRESS_START)].map(
    ({ index }) => /^[^\s"'<>]*/.exec(text.slice(index, index + 4000))?.[0] ?? "",
  );
  const bare = [...text.matchAll(BARE_LOCAL)].map(([, host]) => `http://${host}/`);
  return [...whole, ...bare].filter((url) => URL.canParse(url));
}

function isUnfit(url: string): boolean {
  const host = addressOf(url)?.host ?? "";
  return (
    isPrivateUrl(url) || isOnPrivateNetwork(host) || /(^|\.)localhost$/.test(host) || ipOf(host)?.range() === "loopback"
  );
}

/** Whether a typed value, a form's body or the tool's own address holds an address that is not for strangers. */
export function holdsPrivateUrl(text: string, toolUrl: string): boolean {
  const tool = addressOf(toolUrl);
  const isElsewhere = (url: string): boolean => {
    const address = addressOf(url);
    return address?.host !== tool?.host || address?.port !== tool?.port;
  };
  const rest = text === toolUrl ? text.replace(/^\w+:\/\/[^/?#]*/, "") : text;
  // Between a query's fields an address ends, unless it is written there unencoded; both are tried.
  const fields = rest.slice(0, MAX_TEXT).split("&");
  const texts = fields.length > 1 && !/:\/\//.test(rest) ? fields : [rest.slice(0, MAX_TEXT)];
  return texts.flatMap(readingsOf).flatMap(addressesIn).filter(isElsewhere).some(isUnfit);
}

/** `operator "Acme", purpose "PDF to text"` */
export function describeTool({ host, ...facts }: PublicTool): string {
  const told = Object.entries(facts).flatMap(([key, value]) => (value ? `${key} ${quote(value.slice(0, 200))}` : []));
  return [`${quote(host)} is a public tool`, ...told].join(", ");
}
