import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import mime from "mime";

/**
 * A site on loopback. `url` and `crossUrl` reach the same server as two different sites, so a frame from the
 * second runs in a process of its own.
 */
export async function startSite() {
  const routes = new Map();
  const folders = new Map();
  const received = [];
  let pages = 0;

  const server = createServer(async (request, response) => {
    const chunks = [];
    for await (const chunk of request) chunks.push(chunk);
    const { pathname, search } = new URL(request.url, "http://site");
    const entry = {
      method: request.method,
      path: pathname,
      search,
      headers: request.headers,
      body: Buffer.concat(chunks).toString(),
    };
    received.push(entry);
    const route = routes.get(pathname);
    if (route) return route(entry, response);
    const [prefix, folder] = [...folders].find(([start]) => pathname.startsWith(start)) ?? [];
    try {
      const data = readFileSync(join(folder, decodeURIComponent(pathname.slice(prefix.length))));
      response.writeHead(200, { "content-type": mime.getType(pathname) ?? "application/octet-stream" }).end(data);
    } catch {
      response.writeHead(404, { "content-type": "text/plain" }).end("no such page");
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();

  const site = {
    port,
    url: (path) => `http://127.0.0.1:${port}${path}`,
    crossUrl: (path) => `http://localhost:${port}${path}`,
    /** The requests that reached a path. */
    received: (path) => received.filter((entry) => entry.path === path),
    /** Serves a path with `(request, response) => …`, and returns its address. */
    route(path, handler) {
      routes.set(path, handler);
      return site.url(path);
    },
    /** Serves some HTML, and returns its address. */
    page(html, path = `/page-${++pages}`) {
      return site.route(path, (_, response) =>
        response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(`<!doctype html>${html}`),
      );
    },
    crossPage: (html) => site.page(html).replace("127.0.0.1", "localhost"),
    folder: (prefix, folder) => folders.set(prefix, folder),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  return site;
}
