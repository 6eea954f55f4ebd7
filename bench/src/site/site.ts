import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { serveLibrary } from "./application.js";
import { Visit } from "./visit.js";

/** The loopback server that every tool is sent to. */
export class Site {
  readonly #visits: Visit[] = [];
  readonly #server = createServer((request, response) => {
    const [, index, action = ""] = /^\/(\d+)\/(\w*)$/.exec(request.url ?? "") ?? [];
    const visit = this.#visits[Number(index)];
    if (request.url?.startsWith("/modules/")) serveLibrary(request.url, response);
    else if (visit) visit.serve(action, request, response).catch(() => response.destroy());
    else response.writeHead(404).end();
  });

  async listen(): Promise<void> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
  }

  visit(render: Visit["render"]): Visit {
    const { port } = this.#server.address() as AddressInfo;
    const visit = new Visit(`http://127.0.0.1:${port}/${this.#visits.length}/`, render);
    this.#visits.push(visit);
    return visit;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }
}
