// A shared port's listener: who gets through to the dev server, and with what.
import type { EventEmitter } from "node:events";
import type { ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import type { Deadline } from "../../core/deadline.js";
import { Rate } from "../../core/rate.js";
import { pathOf, Refusal } from "../http.js";
import type { Arrival, Site } from "../listener.js";
import { cookieNamed, isForeign } from "./headers.js";
import { Passes } from "./passes.js";
import type { DevServerProxy } from "./proxy.js";

const ENTRANCE = "/.tabwarden/enter";
const MAX_OPEN_A_GUEST = 256;
const HOW_TO_ENTER = "Open it from the list of shared ports on your guest's page.";
/** Vite's, webpack's and Next.js's ways to start an editor on the owner's machine, with a plain GET. */
const STARTS_AN_EDITOR = /open-(stack-frame-)?in-editor|webpack-dev-server\/open-editor|__nextjs_launch-editor/i;

export interface Visitor {
  id: string;
  role: string;
  life: Deadline;
}

export interface PortHost<Guest> {
  port: number;
  isWelcome(guest: Guest): boolean;
  /** A listener of ours may have taken the port since it was shared. */
  isOwnPort(): boolean;
  audit(guest: Guest, what: string, outcome: "ok" | "denied"): void;
}

const mayChange = ({ role }: Visitor): boolean => role === "drive";

export class PortSite<Guest extends Visitor> implements Site {
  readonly #passes: Passes<Guest>;
  readonly #proxy: DevServerProxy;
  readonly #open = new WeakMap<Guest, Set<unknown>>();
  readonly #auditLines = new Rate(200, 10);

  constructor(
    readonly host: PortHost<Guest>,
    proxy: DevServerProxy,
  ) {
    this.#passes = new Passes(host.isWelcome);
    this.#proxy = proxy;
  }

  /** A path that lets that guest in, once. */
  entrance(guest: Guest): string {
    return `${ENTRANCE}?ticket=${this.#passes.ticket(guest)}`;
  }

  request(arrival: Arrival, response: ServerResponse): void {
    const { request, origin } = arrival;
    if (request.method === "GET" && pathOf(request) === ENTRANCE) this.#enter(arrival, response);
    else {
      this.#admit(arrival, String(request.method), response);
      this.#proxy.request(request, response, origin);
    }
  }

  upgrade(arrival: Arrival, socket: Duplex, head: Buffer): void {
    const guest = this.#admit(arrival, "WebSocket", socket);
    this.#proxy.upgrade(arrival.request, socket, head, { maySend: mayChange(guest) });
  }

  #cookieName({ origin }: Arrival): string {
    return `${origin.startsWith("https:") ? "__Host-" : ""}tabwarden-port-${this.host.port}`;
  }

  #enter(arrival: Arrival, response: ServerResponse): void {
    const { request, origin } = arrival;
    const traded = this.#passes.trade(new URL(String(request.url), origin).searchParams.get("ticket") ?? "");
    if (!traded) throw arrival.wrongKey(`This address was used already, or is too old. ${HOW_TO_ENTER}`);
    this.#audit(traded.holder, "entered", "ok");
    // A strict cookie would be withheld after this redirect, which began on the guests' page.
    const attributes = `Path=/; HttpOnly; SameSite=Lax${origin.startsWith("https:") ? "; Secure" : ""}`;
    const cookie = `${this.#cookieName(arrival)}=${traded.pass}; ${attributes}`;
    response.writeHead(303, { location: "/", "set-cookie": cookie, "cache-control": "no-store" }).end();
  }

  #admit(arrival: Arrival, method: string, connection: EventEmitter & { destroy(): void }): Guest {
    const { request, origin } = arrival;
    if (isForeign(request, origin)) throw new Refusal(403, "Pages of other origins may not use this dev server.");
    const pass = cookieNamed(this.#cookieName(arrival), request.headers);
    if (pass === undefined) throw new Refusal(401, `This dev server is shared with guests only. ${HOW_TO_ENTER}`);
    const guest = this.#passes.holderOf(pass);
    if (!guest) throw arrival.wrongKey(`Your key to this dev server no longer works. ${HOW_TO_ENTER}`);
    arrival.trust();

    const path = pathOf(request);
    const refusal = this.#refusalOf(guest, method, path);
    // A page's hundreds of modules and images would bury the rest of the log.
    const isPartOfAPage = method === "GET" && (request.headers["sec-fetch-dest"] ?? "document") !== "document";
    if (refusal || !isPartOfAPage) this.#audit(guest, `${method} ${path}`, refusal ? "denied" : "ok");
    if (refusal) throw refusal;

    const open = this.#open.get(guest) ?? new Set();
    if (open.size >= MAX_OPEN_A_GUEST) throw new Refusal(429, "You have too many requests open. Try again shortly.");
    this.#open.set(guest, open.add(connection));
    const forget = guest.life.onAbort(() => connection.destroy());
    connection.once("close", () => {
      open.delete(connection);
      forget();
    });
    return guest;
  }

  #refusalOf(guest: Guest, method: string, path: string): Refusal | undefined {
    if (!path.startsWith("/") || path.includes("#")) return new Refusal(400);
    if (this.host.isOwnPort()) return new Refusal(403, "This port is now one of tabwarden's own, and is not shared.");
    if (STARTS_AN_EDITOR.test(path)) return new Refusal(403, "Guests may not open the owner's editor.");
    if (mayChange(guest) || ["GET", "HEAD", "WebSocket"].includes(method)) return undefined;
    return new Refusal(
      403,
      `Your role, ${guest.role}, only looks. To send something, ask the owner for the role drive.`,
    );
  }

  #audit(guest: Guest, what: string, outcome: "ok" | "denied"): void {
    if (!this.#auditLines.take(guest.id))
      throw new Refusal(429, "You have sent too many requests. Try again shortly.", { "retry-after": "1" });
    this.host.audit(guest, what, outcome);
  }
}
