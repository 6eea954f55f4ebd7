// A page's routes, on whichever listener: the checks on every request, its files, and the socket's handshake.
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import * as z from "zod";
import { parseJson } from "../core/json.js";
import { Rate } from "../core/rate.js";
import { jsonOf, pathOf, Refusal } from "../sharing/http.js";
import type { Arrival, Site } from "../sharing/listener.js";
import { ROUTES, type Route } from "./table.js";
import { SIGNED_OUT } from "./viewer.js";

const MAX_MESSAGE_BYTES = 1024 * 1024;
const HANDSHAKE_MS = 10_000;

const FILES: Partial<Record<Route, [file: string, type: string]>> = {
  "GET /": ["index.html", "text/html"],
  "GET /app.js": ["app.js", "text/javascript"],
  "GET /app.css": ["app.css", "text/css"],
  "GET /icon.svg": ["icon.svg", "image/svg+xml"],
};

const enrolment = z.object({ code: z.string(), publicKey: z.base64().max(200), name: z.string().optional() });
const proof = z.object({ publicKey: z.string(), signature: z.string() });

export interface PageHost {
  /** Where the page's files are, within `dist`. */
  folder: string;
  /** Spends a code. Returns whether it was good. */
  enrol(code: string, publicKey: string, name: string | undefined): boolean;
  /** Takes the socket, if a page that it knows has signed the challenge. */
  admit(challenge: string, publicKey: string, signature: string, socket: WebSocket): boolean;
}

function routeOf({ request, origin }: Arrival, method: string | undefined): Route {
  const { headers } = request;
  const isOwn = headers.origin === origin;
  // Another port of this host counts as the same site, and is not this origin.
  const isFollowedLink = headers["sec-fetch-dest"] === "document" && method === "GET";
  const isForeign = !["none", "same-origin"].includes(String(headers["sec-fetch-site"] ?? "none"));
  if ((headers.origin !== undefined && !isOwn) || (isForeign && !isFollowedLink)) throw new Refusal(403);
  const route = `${method} ${pathOf(request)}`;
  if (!Object.hasOwn(ROUTES, route)) throw new Refusal(404);
  if (ROUTES[route as Route] !== "public" && !isOwn) throw new Refusal(403);
  return route as Route;
}

function headersFor(origin: string): Map<string, string> {
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data: blob:",
    `connect-src 'self' ${origin.replace(/^http/, "ws")}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return new Map([
    ["content-security-policy", policy.join("; ")],
    ["x-frame-options", "DENY"],
    ["x-content-type-options", "nosniff"],
    ["cross-origin-opener-policy", "same-origin"],
    ["cross-origin-resource-policy", "same-origin"],
    ["referrer-policy", "same-origin"],
    ["cache-control", "no-store"],
  ]);
}

export class PageSite implements Site {
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES, clientTracking: false });
  readonly #fileReads = new Rate(200, 20);

  constructor(readonly host: PageHost) {}

  async request(arrival: Arrival, response: ServerResponse): Promise<void> {
    const { request, origin } = arrival;
    response.setHeaders(headersFor(origin));
    const [file, type = "text/plain"] = FILES[routeOf(arrival, request.method?.replace("HEAD", "GET"))] ?? [];
    const body = await (file ? this.#read(arrival, file) : this.#enrol(arrival));
    response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body);
  }

  upgrade(arrival: Arrival, socket: Duplex, head: Buffer): void {
    routeOf(arrival, "UPGRADE");
    this.#sockets.handleUpgrade(arrival.request, socket, head, (opened) => this.#greet(arrival, opened));
  }

  #read({ request }: Arrival, file: string): Promise<Buffer> {
    if (!this.#fileReads.take(request.socket.remoteAddress)) throw new Refusal(429, undefined, { "retry-after": "1" });
    return readFile(join(__dirname, this.host.folder, file));
  }

  async #enrol({ request, wrongKey }: Arrival): Promise<string> {
    const { code, publicKey, name } = await jsonOf(request, enrolment);
    if (!this.host.enrol(code, publicKey, name)) throw wrongKey();
    return "OK";
  }

  #greet({ origin, trust }: Arrival, socket: WebSocket): void {
    const challenge = randomBytes(24).toString("base64url");
    const patience = setTimeout(() => socket.terminate(), HANDSHAKE_MS);
    socket.on("error", () => socket.terminate());
    socket.once("close", () => clearTimeout(patience));
    socket.once("message", (text) => {
      const { data: given } = proof.safeParse(parseJson(String(text)));
      // With the port in it, a signature that was given to another listener is of no use here.
      const signed = `${new URL(origin).port} ${challenge}`;
      if (!given || !this.host.admit(signed, given.publicKey, given.signature, socket)) return socket.close(SIGNED_OUT);
      clearTimeout(patience);
      trust();
    });
    socket.send(JSON.stringify({ challenge }));
  }
}
