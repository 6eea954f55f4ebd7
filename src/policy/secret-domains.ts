// Which origins a secret may be given to.
import { Failure } from "../core/errors.js";
import { clip, quote } from "../core/text.js";

const DOMAIN = /^(?:https?:\/\/)?(\*\.)?(\[[\da-f:.]+\]|[^\s/:@*?#\\]+)(?::(\d{1,5}))?(?:\/\S*)?$/i;
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/;

function hostOf({ hostname }: URL): string {
  return hostname.replace(/\.$/, "");
}

/** `host`, `*.host` or either with a port, as the browser spells it. A pasted address is cut down to that. */
export function parseDomain(given: string): string {
  const [, wildcard = "", name = "", port] = DOMAIN.exec(given.trim()) ?? [];
  const host = URL.canParse(`https://${name}:${port ?? ""}`) ? hostOf(new URL(`https://${name}`)) : "";
  if (host && (!wildcard || host.includes(".") || host === "localhost"))
    return `${wildcard}${host}${port ? `:${Number(port)}` : ""}`;
  throw new Failure(
    "bad_input",
    `${quote(clip(given, 100))} is not a site's host. Nothing was stored. Pass one like example.com, *.example.com or localhost:3000.`,
  );
}

/** Why a secret bound to these domains may not go to an origin, if it may not. */
export function whyNotBound(domains: readonly string[], origin: string): string | undefined {
  const url = /^https?:/.test(origin) && URL.canParse(origin) ? new URL(origin) : undefined;
  if (!url) return "this frame belongs to no site, as a sandboxed or blank one does not";
  const host = hostOf(url);
  const names = [host, `${host}:${url.port || (url.protocol === "https:" ? 443 : 80)}`];
  const covers = (domain: string): boolean =>
    names.some((name) => (domain.startsWith("*.") ? name.endsWith(domain.slice(1)) : name === domain));
  if (!domains.some(covers)) return `it is for ${domains.join(", ")}, and this frame is on ${url.origin}`;
  return url.protocol === "https:" || LOOPBACK.test(host) ? undefined : `${url.origin} is not HTTPS`;
}
