// The loopback site: the soak's witness of what the browser did, which owes nothing to the daemon's word.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";
import { desk, FILED } from "./pages.js";

/** Every so many writes are answered late, so that kills fall between a write and its answer. */
const SLOW = { every: 10, ms: 150 };

export class Site {
  /** How often each write's id arrived. */
  readonly writes = new Map<string, number>();
  /** The most pages that were shown to be alive at one instant. */
  mostPages = 0;
  readonly #server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    this.#answer(request, response).catch(() => response.destroy());
  });
  readonly #sockets = new WebSocketServer({ server: this.#server });
  readonly #answers: number[] = [];

  /**
   * Each new page sets off a roll call. Counting sockets would not do, as a dead page's may close late; but pages that
   * were connected before a call and answer it were all alive when it was made.
   */
  constructor() {
    this.#sockets.on("connection", (socket) => {
      socket.on("error", () => socket.terminate());
      socket.on("message", (data) => {
        const call = Number(String(data));
        this.#answers[call] = (this.#answers[call] ?? 0) + 1;
        this.mostPages = Math.max(this.mostPages, this.#answers[call]);
      });
      const call = this.#answers.push(0) - 1;
      for (const page of this.#sockets.clients) page.send(String(call));
    });
  }

  /** Gives its origin. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  close(): void {
    for (const page of this.#sockets.clients) page.terminate();
    this.#server.close().closeAllConnections();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === "POST") {
      const id = new URLSearchParams(await text(request)).get("id") ?? "";
      this.writes.set(id, (this.writes.get(id) ?? 0) + 1);
      if (this.writes.size % SLOW.every === 0) await sleep(SLOW.ms);
    }
    const visit = /^\/desk\/([\w.]+)$/.exec(request.url ?? "")?.[1];
    const body = request.url === "/filed" ? FILED : visit ? desk(visit) : "";
    response.writeHead(200, { "content-type": "text/html", "cache-control": "no-store" }).end(body);
  }
}
