// Carries the requests and WebSockets of those who were let in to one dev server, and its answers back.
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import type { Duplex } from "node:stream";
import { createProxyServer } from "http-proxy-3";
import { systemCode } from "../../core/errors.js";
import { Refusal, refuse, refuseUpgrade } from "../http.js";
import { inward, outward } from "./headers.js";
import { listenOnly } from "./listen-only.js";

/** A dev server may compile for a long time before its first byte. */
const SILENCE_MS = 120_000;

export class DevServerProxy {
  readonly #proxy;
  readonly #origins = new WeakMap<IncomingMessage, string>();

  constructor(readonly port: number) {
    // By name, since one dev server listens on 127.0.0.1 and the next on ::1. `toProxy` leaves the path as it came.
    this.#proxy = createProxyServer({ target: `http://localhost:${port}`, toProxy: true, proxyTimeout: SILENCE_MS });
    this.#proxy.on("proxyRes", (answer, request, response) => {
      answer.headers = outward(answer.headers, port, this.#origins.get(request) ?? "");
      answer.once("error", () => response.destroy());
    });
    this.#proxy.on("proxyReqWs", (outgoing, _request, socket) => {
      const patience = setTimeout(() => outgoing.destroy(), SILENCE_MS);
      outgoing.once("close", () => clearTimeout(patience));
      outgoing.once("upgrade", (_answer, upstream) => socket.once("close", () => upstream.destroy()));
      socket.once("close", () => outgoing.destroy());
    });
  }

  request(request: IncomingMessage, response: ServerResponse, origin: string): void {
    this.#origins.set(request, origin);
    request.headers = inward(request.headers, this.port);
    this.#proxy.web(request, response, {}, (error) =>
      response.headersSent ? response.destroy() : refuse(response, this.#down(error)),
    );
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer, { maySend }: { maySend: boolean }): void {
    request.headers = inward(request.headers, this.port);
    const written = (socket as Socket).bytesWritten;
    const failed = (error: Error): void => {
      if ((socket as Socket).bytesWritten === written) refuseUpgrade(socket, this.#down(error));
      else socket.destroy();
    };
    try {
      if (maySend) this.#proxy.ws(request, socket, head, {}, failed);
      else listenOnly(request, socket, head, failed);
    } catch {
      // A handshake with a malformed address or subprotocol.
      refuseUpgrade(socket, new Refusal(400));
    }
  }

  #down(error: Error): Refusal {
    const what = systemCode(error) === "ECONNREFUSED" ? "is not running" : "gave no answer";
    return new Refusal(
      502,
      `The dev server on port ${this.port} ${what}. Ask the owner to start it, then reload this page.`,
    );
  }
}
