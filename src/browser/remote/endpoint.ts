// The address of a remote browser or grid. It may hold a token anywhere, so no part of it is ever put into a message.
import { unescape as decode } from "node:querystring";
import { systemCode } from "../../core/errors.js";
import { isLoopbackName } from "../../core/hosts.js";
import { parseJson, stringsIn } from "../../core/json.js";
import { textWithin } from "../../core/streams.js";
import { clip, squash, tail } from "../../core/text.js";
import type { RemoteSettings } from "./settings.js";

const MAX_ANSWER_BYTES = 1_000_000;
const MIN_SECRET_LENGTH = 4;

/** Its message is fit to show. */
export class Unreachable extends Error {}

export interface Answer {
  status: number;
  body: Record<string, unknown>;
}

export interface SocketAddress {
  url: URL;
  headers: Record<string, string>;
}

export const isLoopback = ({ hostname }: URL): boolean => isLoopbackName(hostname);
export const isEncrypted = ({ protocol }: URL): boolean => protocol === "https:" || protocol === "wss:";

export function refusal(status: number): Unreachable {
  const hint = status === 401 || status === 403 ? ", so its token or password is missing or wrong" : "";
  return new Unreachable(`it answered HTTP ${status}${hint}`);
}

/** Why a connection failed, without the words of a library, which may quote the address. */
export function reasonOf(error: unknown): string {
  if (error instanceof Unreachable) return error.message;
  if (!(error instanceof Error)) return "the connection failed";
  if (/^(Abort|Timeout)Error$/.test(error.name)) return "it did not answer in time";
  const status = /^Unexpected server response: (\d+)$/.exec(error.message)?.[1];
  if (status) return refusal(Number(status)).message;
  const code = systemCode(error) ?? systemCode(error.cause);
  return code ? `the connection failed with ${code}` : "it did not answer as a Chromium's DevTools do";
}

async function jsonOf({ body }: Response): Promise<Record<string, unknown>> {
  const answer = await textWithin(body, MAX_ANSWER_BYTES);
  if (answer === undefined) throw new Unreachable("its answer is over 1 MB");
  return Object(parseJson(answer));
}

export class Endpoint implements SocketAddress {
  /** Without its user and password, which are in `headers`. */
  readonly url: URL;
  readonly headers: Record<string, string>;
  readonly #secrets: string[];

  constructor({ cdp, webdriver, headers, capabilities }: RemoteSettings) {
    const url = new URL(cdp ?? webdriver ?? "");
    const { username, password, pathname, search } = url;
    const basic = username || password ? Buffer.from(decode(`${username}:${password}`)).toString("base64") : "";
    const hasOwn = Object.keys(headers).some((name) => name.toLowerCase() === "authorization");
    this.headers = { ...(basic && !hasOwn && { authorization: `Basic ${basic}` }), ...headers };
    this.url = Object.assign(url, { username: "", password: "" });
    const values = search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf("=") + 1));
    const { browserName: _, ...others } = capabilities ?? {};
    this.#secrets = [username, password, basic, ...pathname.split("/"), ...values]
      .flatMap((part) => [part, decode(part)])
      .concat(
        stringsIn(others),
        stringsIn(headers).flatMap((value) => value.split(" ")),
      )
      .filter((part) => part.length >= MIN_SECRET_LENGTH)
      .sort((a, b) => b.length - a.length);
  }

  /** What the other side said, fit to show. */
  screen(said: unknown): string {
    const masked = this.#secrets.reduce((text, secret) => text.replaceAll(secret, "…"), String(said));
    return tail(clip(squash(masked.replace(/\b(https?|wss?):\/\/\S+/g, "…")), 300));
  }

  /** No redirect is followed, since the headers would go along. */
  async request(method: string, path: string, signal: AbortSignal, json?: object): Promise<Answer> {
    const url = new URL(this.url);
    url.pathname = url.pathname.replace(/\/(json\/version\/?)?$/, "") + path;
    const response = await fetch(url, {
      method,
      signal,
      redirect: "manual",
      headers: { ...this.headers, ...(json && { "content-type": "application/json; charset=utf-8" }) },
      ...(json && { body: JSON.stringify(json) }),
    });
    return { status: response.status, body: await jsonOf(response) };
  }

  /** Its DevTools socket: the address itself, or the one that `/json/version` names. */
  async socket(signal: AbortSignal): Promise<SocketAddress> {
    if (this.url.protocol.startsWith("ws")) return this;
    const { status, body } = await this.request("GET", "/json/version", signal);
    if (status !== 200) throw refusal(status);
    return this.follow(body.webSocketDebuggerUrl);
  }

  /**
   * A socket that the other side has named. Behind a proxy or in a container it names a host that only it can reach, so
   * such a one is sought at this address. Credentials go to no other host, and TLS is never given up.
   */
  follow(named: unknown): SocketAddress {
    if (typeof named !== "string" || !/^wss?:/.test(named) || !URL.canParse(named))
      throw new Unreachable("its answer names no DevTools socket");
    const url = new URL(named);
    const isSameHost = url.hostname === this.url.hostname || (isLoopback(url) && isLoopback(this.url));
    if (!isSameHost && isEncrypted(url) && !isLoopback(url)) return { url, headers: {} };
    if (!isSameHost || (isEncrypted(this.url) && !isEncrypted(url))) {
      url.protocol = isEncrypted(this.url) ? "wss:" : "ws:";
      url.hostname = this.url.hostname;
      url.port = this.url.port;
    }
    url.search ||= this.url.search;
    return { url, headers: this.headers };
  }
}
