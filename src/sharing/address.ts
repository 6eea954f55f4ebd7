// Where a listener may listen, and what it may be called. Keys never cross a network in the clear.
import { Failure } from "../core/errors.js";
import { isConfidential, isLoopbackName } from "../core/hosts.js";
import { clip, quote } from "../core/text.js";

export interface ListenAddress {
  host: string;
  port: number;
}

/** `HOST:PORT`, or a port alone, which is on loopback. */
export function listenAddress(given: string, hasTls: boolean): ListenAddress {
  const [, named, port] = /^(?:([\w.-]*|\[[\da-f:.]+\]):)?(\d{1,5})$/i.exec(given.trim()) ?? [];
  const url = `http://${named || "127.0.0.1"}`;
  if (port === undefined || Number(port) > 65_535 || !URL.canParse(url))
    throw new Failure(
      "bad_input",
      `${quote(clip(given, 80))} is not HOST:PORT. Nothing was changed. Pass one such as 127.0.0.1:8931.`,
    );
  const host = new URL(url).hostname;
  if (!hasTls && !isLoopbackName(host))
    throw new Failure(
      "policy",
      `${host} is beyond loopback, where keys need TLS or a tunnel. Nothing was changed. Pass --tls-cert and --tls-key, or listen on 127.0.0.1 behind --tunnel or your own proxy (--url).`,
    );
  return { host, port: Number(port) };
}

export function publicOriginOf(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || url.href !== `${url.origin}/`)
    throw new Failure(
      "bad_input",
      `${quote(clip(given, 200))} is not an origin. Nothing was changed. Pass a scheme and a host with no path, such as https://browser.example.com.`,
    );
  if (isConfidential(url)) return url.origin;
  throw new Failure(
    "policy",
    `${url.origin} would carry keys in the clear. Nothing was changed. Put TLS in front of it, and pass its https address.`,
  );
}
