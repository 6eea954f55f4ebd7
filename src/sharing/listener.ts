// One HTTP or HTTPS port: the names that it answers to, and the bounds on those who have proved nothing.
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { ignore } from "../core/deadline.js";
import { bareHost, isLoopbackName } from "../core/hosts.js";
import { Rate } from "../core/rate.js";
import { Refusal, refuse, refuseUpgrade } from "./http.js";

const HEADERS_MS = 10_000;
const REQUEST_MS = 60_000;
const MAX_CONNECTIONS = 512;
const MAX_STRANGERS = 128;
/** Docker's and Podman's names for the loopback of the machine that runs a container. No public DNS can hand them out. */
const FROM_A_CONTAINER = ["host.docker.internal", "host.containers.internal"];

/** A request that came under one of the listener's names. */
export interface Arrival {
  request: IncomingMessage;
  /** The origin that the sender knows the listener by. */
  origin: string;
  /** Call once it has shown a good key: its connection is then not dropped to make room. */
  trust(): void;
  /** The refusal for a wrong key, which is 429 once there were many. */
  wrongKey(message?: string): Refusal;
}

/** Either may throw a `Refusal`. */
export interface Site {
  request(arrival: Arrival, response: ServerResponse): void | Promise<void>;
  upgrade(arrival: Arrival, socket: Duplex, head: Buffer): void | Promise<void>;
}

export interface Tls {
  cert: Buffer;
  key: Buffer;
}

function peerOf({ remoteAddress, remotePort }: Socket): string {
  return `${remoteAddress} ${remotePort}`;
}

export class Listener {
  /** Where a tunnel or a reverse proxy shows it. */
  publicOrigin: string | undefined;
  readonly #server: Server;
  readonly #certificate: X509Certificate | undefined;
  readonly #connections = new Set<Socket>();
  /** Oldest first. By peer, since under TLS a request's socket is not the one that was accepted. */
  readonly #strangers = new Map<string, Socket>();
  readonly #wrongKeys = new Rate(10, 0.2);
  #host = "";

  constructor(
    readonly site: Site,
    tls?: Tls,
  ) {
    const options = { headersTimeout: HEADERS_MS, requestTimeout: REQUEST_MS, connectionsCheckingInterval: 2000 };
    this.#certificate = tls && new X509Certificate(tls.cert);
    this.#server = tls
      ? createSecureServer({ ...options, ...tls, handshakeTimeout: HEADERS_MS })
      : createServer(options);
    this.#server.maxConnections = MAX_CONNECTIONS;
    this.#server.on("connection", (socket: Socket) => this.#accept(socket));
    this.#server.on("request", (request, response) =>
      this.#serve(request, (arrival) => site.request(arrival, response)).then((refusal) => {
        if (refusal) response.headersSent ? response.destroy() : refuse(response, refusal);
      }),
    );
    this.#server.on("upgrade", (request, socket, head) => {
      socket.on("error", ignore);
      void this.#serve(request, (arrival) => site.upgrade(arrival, socket, head)).then(
        (refusal) => refusal && refuseUpgrade(socket, refusal),
      );
    });
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  /** Where it listens. */
  get origin(): string {
    return new URL(`${this.#scheme}//${this.#host}:${this.port}`).origin;
  }

  get #scheme(): string {
    return this.#certificate ? "https:" : "http:";
  }

  /** An IPv6 host is in brackets. */
  async listen(host: string, port: number): Promise<void> {
    this.#host = host;
    await once(this.#server.listen(port, bareHost(host)), "listening");
  }

  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    for (const socket of this.#connections) socket.destroy();
    await closed;
  }

  /** Connections that say nothing must not keep out those who hold a key. */
  #accept(socket: Socket): void {
    const peer = peerOf(socket);
    this.#connections.add(socket);
    this.#strangers.set(peer, socket);
    socket.once("close", () => {
      this.#connections.delete(socket);
      if (this.#strangers.get(peer) === socket) this.#strangers.delete(peer);
    });
    for (const [oldest, stranger] of this.#strangers) {
      if (this.#strangers.size <= MAX_STRANGERS) break;
      this.#strangers.delete(oldest);
      stranger.destroy();
    }
  }

  async #serve(request: IncomingMessage, handle: (arrival: Arrival) => unknown): Promise<Refusal | undefined> {
    try {
      await handle({
        request,
        origin: this.#originOf(request.headers.host ?? ""),
        trust: () => this.#strangers.delete(peerOf(request.socket)),
        wrongKey: (message) =>
          this.#wrongKeys.take(request.socket.remoteAddress)
            ? new Refusal(401, message, { "www-authenticate": 'Bearer realm="tabwarden"' })
            : new Refusal(429, "rate_limit: too many wrong keys. Check yours, and try again.", { "retry-after": "5" }),
      });
      return undefined;
    } catch (error) {
      if (error instanceof Refusal) return error;
      if (!request.socket.destroyed) console.error(error);
      return new Refusal(500);
    }
  }

  /** A name that someone pointed at this machine afterwards arrives under that name. */
  #originOf(host: string): string {
    const spelt = (scheme: string): URL | undefined =>
      /^[\w.:[\]-]+$/.test(host) && URL.canParse(`${scheme}//${host}`) ? new URL(`${scheme}//${host}`) : undefined;
    const { publicOrigin } = this;
    if (publicOrigin && spelt(new URL(publicOrigin).protocol)?.origin === publicOrigin) return publicOrigin;
    const direct = spelt(this.#scheme);
    if (direct && this.#answersTo(direct.hostname)) return direct.origin;
    throw new Refusal(403, "policy: this is not one of the server's names. Its owner gives it one with --url.");
  }

  #answersTo(name: string): boolean {
    if (isLoopbackName(name) || FROM_A_CONTAINER.includes(name) || name === this.#host) return true;
    const isAddress = /^\[|^[\d.]+$/.test(name);
    return Boolean(isAddress ? this.#certificate?.checkIP(bareHost(name)) : this.#certificate?.checkHost(name));
  }
}
