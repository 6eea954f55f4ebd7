// The dashboard's listener on loopback: the checks on every request, the page's files, and the socket's handshake.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import * as z from "zod";
import { ignore } from "../core/deadline.js";
import type { Access } from "./access.js";
import { ROUTES, type Route } from "./table.js";
import { type Handlers, SIGNED_OUT, Viewer } from "./viewer.js";

const HOST = "127.0.0.1";
const MAX_BODY_BYTES = 4096;
const MAX_MESSAGE_BYTES = 1024 * 1024;
const MAX_CONNECTIONS = 128;
const HANDSHAKE_MS = 10_000;

const FILES: Partial<Record<Route, [file: string, type: string]>> = {
  "GET /": ["index.html", "text/html"],
  "GET /app.js": ["app.js", "text/javascript"],
  "GET /app.css": ["app.css", "text/css"],
  "GET /icon.svg": ["icon.svg", "image/svg+xml"],
};

const enrolment = z.object({ code: z.string(), publicKey: z.base64().max(200) });
const proof = z.object({ publicKey: z.string(), signature: z.string() });

function parse<T>(schema: z.ZodType<T>, text: string): T | undefined {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  let body = "";
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    body += chunk;
    if (body.length > MAX_BODY_BYTES) return undefined;
  }
  return body;
}

export interface ServerHost {
  access: Access;
  handlers: Handlers;
  joined(viewer: Viewer): void;
}

export class DashboardServer {
  readonly #http: Server = createServer({ requestTimeout: HANDSHAKE_MS, headersTimeout: HANDSHAKE_MS });
  readonly #sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES, clientTracking: false });

  constructor(readonly host: ServerHost) {
    this.#http.maxConnections = MAX_CONNECTIONS;
    this.#http.on("request", (request, response) => this.#answer(request, response).catch(() => response.destroy()));
    this.#http.on("upgrade", (request, socket, head) => this.#upgrade(request, socket, head));
  }

  get port(): number {
    return (this.#http.address() as AddressInfo).port;
  }

  get origin(): string {
    return `http://${HOST}:${this.port}`;
  }

  async listen(port: number): Promise<void> {
    await once(this.#http.listen(port, HOST), "listening");
  }

  /** The request's route, or the status that refuses it. */
  #route({ url = "", headers }: IncomingMessage, method: string | undefined): Route | number {
    // A name that was pointed at loopback afterwards arrives under that name.
    if (![`${HOST}:${this.port}`, `localhost:${this.port}`].includes(headers.host ?? "")) return 403;
    const isOwn = headers.origin === `http://${headers.host}`;
    // Another port of this host counts as the same site, and is not this origin.
    const isFollowedLink = headers["sec-fetch-dest"] === "document" && method === "GET";
    const isForeign = !["none", "same-origin"].includes(String(headers["sec-fetch-site"] ?? "none"));
    if ((headers.origin !== undefined && !isOwn) || (isForeign && !isFollowedLink)) return 403;
    const route = `${method} ${url.split("?")[0]}`;
    if (!Object.hasOwn(ROUTES, route)) return 404;
    return ROUTES[route as Route] === "public" || isOwn ? (route as Route) : 403;
  }

  #headers(): Record<string, string> {
    const policy = [
      "default-src 'none'",
      "script-src 'self'",
      "style-src 'self'",
      "img-src 'self' data: blob:",
      `connect-src 'self' ws://${HOST}:${this.port} ws://localhost:${this.port}`,
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
    ];
    return {
      "content-security-policy": policy.join("; "),
      "x-frame-options": "DENY",
      "x-content-type-options": "nosniff",
      "cross-origin-opener-policy": "same-origin",
      "cross-origin-resource-policy": "same-origin",
      "referrer-policy": "same-origin",
      "cache-control": "no-store",
    };
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = this.#route(request, request.method === "HEAD" ? "GET" : request.method);
    const [file, type = "text/plain"] = (typeof route === "string" && FILES[route]) || [];
    const status = typeof route === "number" ? route : file ? 200 : await this.#enrol(request);
    const body = file ? await readFile(join(__dirname, "ui", file)) : STATUS_CODES[status];
    // What is left of a refused body is never read.
    const closes = status >= 400 && { connection: "close" };
    response.writeHead(status, { ...this.#headers(), "content-type": `${type}; charset=utf-8`, ...closes }).end(body);
  }

  async #enrol(request: IncomingMessage): Promise<number> {
    const body = await bodyOf(request);
    if (body === undefined) return 413;
    const given = parse(enrolment, body);
    if (!given) return 400;
    return this.host.access.enrol(given.code, given.publicKey) ? 200 : 401;
  }

  #upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    socket.on("error", ignore);
    const route = this.#route(request, "UPGRADE");
    if (typeof route === "string") this.#sockets.handleUpgrade(request, socket, head, (opened) => this.#greet(opened));
    else socket.end(`HTTP/1.1 ${route} ${STATUS_CODES[route]}\r\nconnection: close\r\n\r\n`, () => socket.destroy());
  }

  #greet(socket: WebSocket): void {
    const { access, handlers } = this.host;
    const challenge = randomBytes(24).toString("base64url");
    const patience = setTimeout(() => socket.terminate(), HANDSHAKE_MS);
    socket.on("error", () => socket.terminate());
    socket.once("message", (text) => {
      const given = parse(proof, String(text));
      // With the port in it, a signature that was given to another listener is of no use here.
      const role = given && access.admit(`${this.port} ${challenge}`, given.publicKey, given.signature);
      if (!role) return socket.close(SIGNED_OUT);
      clearTimeout(patience);
      this.host.joined(new Viewer(socket, given.publicKey, role, handlers));
    });
    socket.send(JSON.stringify({ challenge }));
  }
}
