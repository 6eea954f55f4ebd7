import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { layout } from "./layout.js";
import { catalogue, FEATURED, JOIN, NOTICE, RESERVED } from "./pages.js";

export interface Submission {
  path: string;
  fields: Record<string, string>;
  cookie: string;
}

export interface Site {
  url: string;
  /** New in each run, so that only an agent that read the page can know it. */
  wantedDrawer: string;
  /** What was posted to a path, in order. */
  received(path: string): Submission[];
  /** The paths that were asked for, in order. */
  visited: string[];
  close(): void;
}

const THANKS: Record<string, string> = {
  "/join": "Welcome to the library",
  "/postage": "The postage is paid",
  "/fetch": "The drawer is on its way",
};

export async function startSite(): Promise<Site> {
  const wantedDrawer = `D-${randomInt(3000, 10_000)}`;
  const submissions: Submission[] = [];
  const visited: string[] = [];
  const received = (path: string): Submission[] => submissions.filter((submission) => submission.path === path);
  const pages: Record<string, string> = {
    "/join": JOIN,
    "/notice": NOTICE,
    "/featured": FEATURED,
    "/catalogue": catalogue(wantedDrawer),
  };

  async function answer(request: IncomingMessage): Promise<[status: number, body: string]> {
    const path = request.url ?? "/";
    if (request.method !== "POST") return pages[path] ? [200, pages[path]] : [404, layout("No such page", "")];
    const fields = Object.fromEntries(new URLSearchParams(await text(request)));
    submissions.push({ path, fields, cookie: request.headers.cookie ?? "" });
    // The first save fails on purpose, to show how a failure is reported.
    if (path === "/api/notice") return received(path).length === 1 ? [500, "the database is busy"] : [200, "saved"];
    if (path === "/reserve") return [200, RESERVED];
    return THANKS[path] ? [200, layout(THANKS[path], "<p>Thank you.</p>")] : [404, layout("No such page", "")];
  }

  const server = createServer((request, response) => {
    visited.push(request.url ?? "/");
    if (request.url === "/partner")
      return void response.writeHead(302, { location: `http://localhost:${request.socket.localPort}/offer` }).end();
    answer(request).then(
      ([status, body]) => response.writeHead(status, { "content-type": "text/html; charset=utf-8" }).end(body),
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    wantedDrawer,
    received,
    visited,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
